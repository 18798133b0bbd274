// The README's example.

#include <iostream>

#include <mlr/lm.hpp>

int main() {
  const mlr::DataFrame cars = mlr::read_csv("mtcars.csv");
  const mlr::LinearModel model = mlr::lm("mpg ~ wt + hp + as.factor(cyl)", cars);
  std::cout << model.summary();
}
