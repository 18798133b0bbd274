// What does a flat cost to rent? Some rows are incomplete, and the first model fails its
// conditions.
//
// The flats are simulated, so the answer can be checked. It writes rents.html here.

#include <cmath>
#include <exception>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <vector>

#include <mlr/diagnostics.hpp>
#include <mlr/plot.hpp>

#include "random_generator.hpp"

namespace {

// The true model: effects and errors are multiplicative.
constexpr double area_exponent = 0.9;
constexpr double change_per_km = -0.08;

mlr::DataFrame simulate_flats(int count) {
  RandomGenerator random(1);
  std::vector<double> rent;
  std::vector<double> area;      // Square metres.
  std::vector<double> distance;  // Kilometres from the centre.
  for (int i = 0; i < count; ++i) {
    const double size = random.uniform_integer(20, 160);
    distance.push_back(random.uniform(0, 20));
    const double typical =
        40 * std::pow(size, area_exponent) * std::pow(1 + change_per_km, distance.back());
    rent.push_back(std::round(typical * std::exp(random.normal(0.2))));
    area.push_back(random.bernoulli(0.08) ? mlr::missing<> : size);  // Some listings give no area.
  }
  mlr::DataFrame flats;
  return flats.add("rent", rent).add("area", area).add("distance", distance);
}

}  // namespace

int main() try {
  const mlr::DataFrame flats = simulate_flats(300);
  std::cout << std::fixed << std::setprecision(1);

  // Dropping incomplete rows is safe here, because they are missing completely at random. It would
  // bias the fit if, say, overpriced flats were more likely to omit their area.
  const mlr::LinearModel linear = mlr::lm("rent ~ area + distance", flats);
  std::cout << "1. A linear fit of " << linear.nobs() << " flats; " << linear.dropped_as_missing()
            << " more have no area\n\n"
            << linear.equation() << "R-squared is " << 100 * linear.r_squared()
            << "%, yet the lowest fitted rent is " << linear.fitted().minCoeff() << ".\n";

  // Rows keep their numbers in the frame, although some before them were dropped.
  std::cout << "\n2. Its residuals show curvature and growing variance\n\n"
            << mlr::text_residual_plot(linear) << '\n'
            << mlr::check_conditions(linear);

  // Curvature, growing variance and right skew suggest multiplicative effects. Logarithms make
  // them additive. R-squared and AIC cannot choose between the two models, whose responses differ.
  const mlr::LinearModel log_linear = mlr::lm("log(rent) ~ log(area) + distance", flats);
  std::cout << "\n3. The same in logarithms\n\n"
            << mlr::text_residual_plot(log_linear) << '\n'
            << mlr::check_conditions(log_linear);
  std::ofstream("rents.html") << mlr::html_report(log_linear);

  const auto percent = [](double factor) { return 100 * (factor - 1); };
  std::cout << "\nConclusion: at the same distance, twice the area costs "
            << percent(std::pow(2, log_linear.coefficient("log(area)").estimate))
            << "% more (truly " << percent(std::pow(2, area_exponent))
            << "%).\nFor the same area, each kilometre takes "
            << -percent(std::exp(log_linear.coefficient("distance").estimate)) << "% off (truly "
            << -100 * change_per_km << "%).\n";
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
