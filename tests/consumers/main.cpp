// A program outside mlr's build, which fits mtcars and checks a coefficient against R's.

#include <cmath>
#include <exception>
#include <iostream>

#include <mlr/lm.hpp>

int main() try {
  const mlr::DataFrame cars = mlr::read_csv("mtcars.csv");
  const mlr::LinearModel model = mlr::lm("mpg ~ wt + hp + as.factor(cyl)", cars);
  std::cout << model.summary();
  return std::abs(model.coefficient("wt").estimate + 3.1814040466796163) < 1e-12 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
