#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include <mlr/selection/stepwise/trace.hpp>

#include "support/case_data.hpp"
#include "support/synthetic_problem.hpp"
#include "support/tab_separated.hpp"

namespace mlr::test {

/// The moves as "-a;+b".
template <Scalar T>
std::string format_path(const BasicStepTrace<T>& steps) {
  std::string path;
  for (const BasicStep<T>& move : steps) {
    path.append(path.empty() ? "" : ";").append(move.action == StepAction::add ? "+" : "-");
    path += move.term;
  }
  return path;
}

inline const DataFrame& get_selection_data() {
  static const DataFrame data = read_csv(project_file("tests/fixtures/selection_data.csv"));
  return data;
}

/// A line that tests/fixtures/selection.R wrote.
struct SelectionCase {
  std::vector<std::string> fields;

  explicit SelectionCase(const std::string& line) : fields(split_at(line, '\t')) {}

  const DataFrame& data() const { return fields[0] == "cars" ? mtcars() : get_selection_data(); }
  LmOptions fit() const { return {.weights = fields[1]}; }
  std::vector<std::string> forced() const { return list(2); }
  const std::string& formula() const { return fields[3]; }

  std::vector<std::string> list(std::size_t field) const {
    return fields[field].empty() ? std::vector<std::string>() : split_at(fields[field], ';');
  }

  std::vector<double> numbers(std::size_t field) const {
    std::vector<double> values;
    for (const std::string& text : list(field)) values.push_back(std::stod(text));
    return values;
  }
};

/// Whole numbers x1, x2, ... and y = 5 x2 - 3 x4 + noise.
template <Scalar T = double>
BasicDataFrame<T> make_two_signal_data(std::size_t rows, std::size_t columns, std::uint64_t noise) {
  std::mt19937_64 random(rows + columns);
  BasicDataFrame<T> frame;
  std::vector<double> y(rows);
  for (double& value : y) value = whole_number(random, noise);
  for (std::size_t j = 1; j <= columns; ++j) {
    std::vector<double> x(rows);
    for (std::size_t i = 0; i < rows; ++i) {
      x[i] = whole_number(random, 100);
      y[i] += (j == 2 ? 5 : j == 4 ? -3 : 0) * x[i];
    }
    frame.add("x" + std::to_string(j), x);
  }
  frame.add("y", y);
  return frame;
}

}  // namespace mlr::test
