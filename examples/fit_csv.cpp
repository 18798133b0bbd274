// Fits a formula to a CSV file and prints R's summary: fit_csv FILE FORMULA

#include <exception>
#include <iostream>

#include <mlr/lm.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: fit_csv FILE \"y ~ x + z\"\n";
    return 2;
  }
  const mlr::DataFrame data = mlr::read_csv(argv[1]);
  const mlr::LinearModel model = mlr::lm(argv[2], data);
  std::cout << model.summary();
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
