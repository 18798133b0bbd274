#pragma once

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "accuracy/route_runner.hpp"
#include "support/nist.hpp"

namespace mlr::test::accuracy {

/// The numbers go to R in hexadecimal, so that it fits the very same doubles.
inline FitResult fit_by_r(const std::string& formula, const DataFrame& frame) {
  {
    std::ofstream out("problem.txt");
    for (const std::string& name : frame.names()) out << name << ' ';
    for (Index i = 0; i < detail::to_index(frame.rows()); ++i) {
      out << std::hexfloat << '\n';
      for (const std::string& name : frame.names()) out << frame.numbers(name)[i] << ' ';
    }
    out << '\n';
  }
  const std::string command =
      "Rscript '" MLR_SOURCE_DIR "/tests/accuracy/lm.R' '" + formula + "' problem.txt answer.txt";
  if (std::system(command.c_str()) != 0) throw Error("this failed: " + command);  // NOLINT
  std::ifstream in("answer.txt");
  FitResult result;
  in >> result.sigma;
  for (long double estimate = 0, error = 0; in >> estimate >> error;) {
    result.coefficients.push_back(estimate);
    result.errors.push_back(error);
  }
  return result;
}

inline void print_cell(const FitResult& result, const FitResult& expected) {
  for (const long double estimate : result.coefficients) {
    if (estimate != 0 && !is_missing(estimate)) continue;
    std::printf(" drops a column |");
    return;
  }
  const Digits digits = count_correct_digits(result, expected);
  std::printf(" %.1f, %.1f, %.1f |", digits.coefficients, digits.errors, digits.sigma);
}

inline void print_row(const char* label, double ProblemSpec::* severity, double value) {
  ProblemSpec spec{{1000, 5}};
  spec.*severity = value;
  const Problem<double> problem(spec);
  const FitResult expected = compute_exact_result(problem);
  const LinearModel model = fit_by_lm(problem, {.tolerance = 0});
  std::printf("| %s %.0e |", label, value);
  print_cell(extract_result(model), expected);
  print_cell(extract_result(fit_by_ols(problem)), expected);
  print_cell(fit_by_eigen_qr(problem), expected);
  DataFrame frame;
  frame.add("y", problem.y);
  for (Index j = 1; j < problem.x.cols(); ++j) {
    frame.add('x' + std::to_string(j), Vector<double>(problem.x.col(j)));
  }
  print_cell(fit_by_r("y ~ .", frame), expected);
  std::printf("\n");
}

inline void print_tables() {
  std::printf("| Problem | `lm` | `ols` | Eigen's QR | R |\n|---|---|---|---|---|\n");
  for (const double value : {1e0, 1e2, 1e4, 1e6, 1e9, 1e12, 1e14, 1e15}) {
    print_row("Condition", &ProblemSpec::condition, value);
  }
  for (const double value : {1e100, 1e200}) print_row("Scales", &ProblemSpec::scale, value);
  for (const double value : {1e3, 1e6, 1e12}) print_row("Mean", &ProblemSpec::mean, value);
  for (const double value : {1e-4, 1e-8, 1e-14, 1e6})
    print_row("Noise", &ProblemSpec::noise, value);
  std::printf("\n| NIST set | `lm` | `Method::qr` | R |\n|---|---|---|---|\n");
  for (const NistProblem& problem : nist_problems) {
    const NistSet nist(MLR_SOURCE_DIR "/../shared/data/nist", problem.name);
    const FitResult expected{nist.estimates, nist.errors, nist.sigma};
    std::printf("| %s |", problem.name);
    print_cell(extract_result(lm(problem.formula, nist.data)), expected);
    print_cell(extract_result(lm(problem.formula, nist.data, {.method = Method::qr})), expected);
    print_cell(fit_by_r(problem.formula, nist.data), expected);
    std::printf("\n");
  }
}

}  // namespace mlr::test::accuracy
