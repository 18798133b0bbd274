// How far does a car go on a gallon? Compares three models and predicts from the best.
//
// Usage: cars [path to mtcars.csv]. It writes diagnostics.svg, fit.svg and cars.html here.

#include <exception>
#include <fstream>
#include <iomanip>
#include <iostream>

#include <mlr/plot.hpp>
#include <mlr/selection.hpp>

int main(int argc, char** argv) try {
  // 32 cars from Motor Trend, 1974: miles per gallon, weight in 1000 lb, horsepower and more.
  const mlr::DataFrame cars = mlr::read_csv(argc > 1 ? argv[1] : "mtcars.csv");
  std::cout << std::fixed << std::setprecision(1);

  std::cout << "1. Three models, each an extension of the one before\n\n";
  const mlr::LinearModel weight = mlr::lm("mpg ~ wt", cars);
  const mlr::LinearModel additive = mlr::lm("mpg ~ wt + hp", cars);
  const mlr::LinearModel interacting = mlr::lm("mpg ~ wt * hp", cars);
  // R-squared cannot fall when a term is added. The other measures penalise it, and PRESS predicts
  // each car from a fit that excludes it.
  std::cout << mlr::compare(weight, additive, interacting);

  std::cout << "\n2. Is the interaction more than chance?\n\n" << mlr::anova(additive, interacting);
  // The additive model's residuals are U-shaped: it underpredicts at both ends.
  std::ofstream("diagnostics.svg") << mlr::diagnostic_plots(additive);

  std::cout << "\n3. What the interaction means\n\n" << interacting.equation();
  for (const int hp : {100, 200}) {
    const double slope =
        interacting.coefficient("wt").estimate + hp * interacting.coefficient("wt:hp").estimate;
    std::cout << "At " << hp << " hp, 1000 lb more goes with " << -slope << " mpg less.\n";
  }

  std::cout << "\n4. Two new cars, with 95% prediction intervals\n\n";
  mlr::DataFrame new_cars;
  new_cars.add("wt", {3.0, 0.9}).add("hp", {150.0, 60.0});
  // The second is lighter than any car in the data. Its status is outside_range.
  const mlr::Prediction mpg =
      interacting.predict(new_cars, {.interval = mlr::Interval::prediction});
  std::cout << mpg;

  std::cout << "\nConclusion: weight and power together account for "
            << 100 * interacting.r_squared()
            << "% of the variation in mpg.\nA 1974 car of 3000 lb and 150 hp should do about "
            << mpg.fit[0] << " mpg, most likely " << mpg.lower[0] << " to " << mpg.upper[0]
            << ".\n";

  std::ofstream("fit.svg") << mlr::fit_plot(mlr::lm("mpg ~ wt * factor(cyl)", cars), "wt");
  std::ofstream("cars.html") << mlr::html_report(interacting);
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
