// Prints the table of verdict rates in docs/diagnostics.md. Usage: verdict_rates [SET_COUNT]
#include <cstddef>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

#include "diagnostics/simulation.hpp"

namespace {

struct Scenario {
  std::string label;
  mlr::test::Violation violation;
  std::vector<std::size_t> row_counts;
};

}  // namespace

int main(int argc, char** argv) {
  const int set_count = argc > 1 ? std::stoi(argv[1]) : 4000;
  const std::vector<Scenario> scenarios{
      {"No violation", {}, {8, 20, 100, 400}},
      {"No violation; log-normal predictors", {.log_normal_predictors = true}, {20, 3000}},
      {"No violation; 3 rows of high leverage", {.outlying_rows = 3}, {3000}},
      {"Those rows lie 3 below the line", {.outlying_rows = 3, .outlying_shift = -3}, {3000}},
      {"The same, with their leverage in z",
       {.outlying_rows = 3, .outlying_in_z = true, .outlying_shift = -3},
       {3000}},
      {"The mean has the term 2 x^2", {.curve = 2}, {8, 20}},
      {"Log-normal errors", {.skew = 1}, {8, 20}},
      {"Standard deviation exp(0.8 x)", {.log_scale_slope = 0.8}, {8, 20}},
      {"Neighbouring errors have correlation 0.7", {.correlation = 0.7}, {8, 20}}};
  std::cout << std::fixed << std::setprecision(1);
  for (const Scenario& scenario : scenarios) {
    for (const std::size_t n : scenario.row_counts) {
      std::cout << "| " << (n == scenario.row_counts.front() ? scenario.label : "") << " | " << n;
      for (const auto& rates : mlr::test::simulate_rates(n, scenario.violation, set_count)) {
        std::cout << " | " << 100 * rates.problem << " / " << 100 * rates.inconclusive;
      }
      std::cout << " |\n";
    }
  }
}
