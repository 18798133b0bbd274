// What sets the price of a video game at auction? Interprets a model and selects its terms.
//
// The auctions are simulated, so the answer can be checked. It writes selection.svg here.

#include <exception>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

#include <mlr/plot.hpp>
#include <mlr/selection.hpp>

#include "random_generator.hpp"

namespace {

// The true coefficients, in dollars. Those of days, photo and seller_rating are 0.
constexpr double controller_effect = 7;
constexpr double used_effect = -5;

mlr::DataFrame simulate_auctions(int count) {
  RandomGenerator random(2);
  std::vector<double> price;
  std::vector<std::string> condition;
  std::vector<double> controllers;
  std::vector<double> days;
  std::vector<bool> photo;
  std::vector<double> seller_rating;
  for (int i = 0; i < count; ++i) {
    const bool used = random.bernoulli(0.6);
    condition.emplace_back(used ? "used" : "new");
    controllers.push_back(used ? random.uniform_integer(0, 2) : random.uniform_integer(1, 3));
    days.push_back(random.uniform_integer(1, 10));
    photo.push_back(random.bernoulli(0.7));
    seller_rating.push_back(random.uniform_integer(80, 100));
    price.push_back(42 + controller_effect * controllers.back() + (used ? used_effect : 0) +
                    random.normal(4));
  }
  mlr::DataFrame auctions;
  auctions.add("price", price).add("condition", condition).add("controllers", controllers);
  return auctions.add("days", days).add("photo", photo).add("seller_rating", seller_rating);
}

void print_estimate(const mlr::LinearModel& model, const std::string& name, double true_value) {
  const mlr::Index j = model.coefficient_index(name);
  const auto limits = model.confint(0.95);
  std::cout << "  " << name << ": " << model.coefficients()[j] << " (95% interval " << limits(j, 0)
            << " to " << limits(j, 1) << "); the truth is " << true_value << '\n';
}

}  // namespace

int main() try {
  const mlr::DataFrame auctions = simulate_auctions(150);
  std::cout << std::fixed << std::setprecision(2);

  // Omitted-variable bias: used games also come with fewer controllers.
  std::cout << "1. Condition alone\n\n";
  const mlr::LinearModel naive = mlr::lm("price ~ condition", auctions);
  print_estimate(naive, "conditionused", used_effect);

  // Now each coefficient compares auctions that are alike in all the other columns.
  std::cout << "\n2. Every column\n" << mlr::lm("price ~ .", auctions).summary();

  std::cout << "3. Drop terms for as long as BIC improves\n\n";
  const auto chosen = mlr::step("price ~ .", auctions, {.criterion = mlr::Criterion::bic});
  std::cout << chosen.steps;
  std::ofstream("selection.svg") << mlr::selection_plot(chosen);

  std::cout << "\n4. The chosen model in words\n\n"
            << chosen.model.equation() << '\n'
            << chosen.model.interpret();

  // Intervals after selection are somewhat too narrow: the same rows chose the model and fit it.
  std::cout << "\nConclusion: the price depends on the controllers and the condition.\n";
  print_estimate(chosen.model, "controllers", controller_effect);
  print_estimate(chosen.model, "conditionused", used_effect);
  std::cout << "Leaving out the controllers made wear look "
            << naive.coefficient("conditionused").estimate /
                   chosen.model.coefficient("conditionused").estimate
            << " times as costly.\n";
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
