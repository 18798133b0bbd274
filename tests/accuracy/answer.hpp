#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <ostream>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/scalar.hpp>

namespace mlr::test::accuracy {

/// The statistics of a fit. An aliased coefficient is NaN.
struct FitResult {
  std::vector<long double> coefficients{};
  std::vector<long double> errors{};
  long double sigma = 0;
  long double r_squared = 0;
  long double f_statistic = 0;
  /// The sequential sum of squares of each column. Empty where a route has none.
  std::vector<long double> sequential_sum_of_squares{};

  std::vector<bool> get_aliased() const {
    std::vector<bool> aliased;
    aliased.reserve(coefficients.size());
    for (const long double coefficient : coefficients) aliased.push_back(is_missing(coefficient));
    return aliased;
  }

  /// Replaces the sums of squares from `first_column` on by their total, as that of one term.
  void pool_sequential_sums(std::size_t first_column) {
    for (; sequential_sum_of_squares.size() > first_column + 1;
         sequential_sum_of_squares.pop_back()) {
      sequential_sum_of_squares[first_column] += sequential_sum_of_squares.back();
    }
  }
};

template <class Fit>
FitResult extract_result(const Fit& fit) {
  const auto& coefficients = fit.coefficients();
  const auto& errors = fit.std_errors();
  FitResult result{{coefficients.begin(), coefficients.end()},
                   {errors.begin(), errors.end()},
                   fit.sigma(),
                   fit.r_squared(),
                   fit.f_test().statistic};
  if constexpr (requires { detail::Access::solution(fit); }) {
    const long double unit = detail::Access::solution(fit).residual_unit();
    for (std::size_t j = 0; j < detail::Access::solution(fit).size; ++j) {
      result.sequential_sum_of_squares.push_back(
          detail::Access::solution(fit).columns[j].sequential_sum_of_squares() * unit * unit);
    }
  }
  return result;
}

/// The correct digits of the worst value of each kind.
struct Digits {
  double coefficients = 15;
  double relative_to_errors =
      15;  ///< Of a coefficient or of its standard error, whichever is larger.
  double errors = 15;
  double sigma = 15;
  double r_squared = 15;
  double f_statistic = 15;
  double sequential_sum_of_squares =
      15;  ///< Of a sum of squares or of sigma^2, whichever is larger.

  static constexpr std::array kinds = {&Digits::coefficients,
                                       &Digits::relative_to_errors,
                                       &Digits::errors,
                                       &Digits::sigma,
                                       &Digits::r_squared,
                                       &Digits::f_statistic,
                                       &Digits::sequential_sum_of_squares};

  double get_min() const {
    double digits = 15;
    for (const auto kind : kinds) digits = std::min(digits, this->*kind);
    return digits;
  }

  friend std::ostream& operator<<(std::ostream& out, const Digits& digits) {
    for (const auto kind : kinds) out << (kind == kinds[0] ? "" : " ") << digits.*kind;
    return out;
  }
};

/// The log relative error, or the absolute one where the expected value is zero.
inline double count_correct_digits(long double value, long double expected, long double floor = 0) {
  if (!detail::is_finite(value)) return is_missing(value) && is_missing(expected) ? 15 : 0;
  const long double size = std::max(std::abs(expected), floor);
  const long double error = std::abs(value - expected) / (size == 0 ? 1 : size);
  return static_cast<double>(-std::log10(std::clamp(error, 1e-15L, 1.0L))) + 0.0;
}

/// A zero has no digits, so a coefficient or a root of F counts as at least this fraction of its
/// standard error.
inline constexpr long double min_relative_size = 1e-11L;

inline Digits count_correct_digits(const FitResult& result, const FitResult& expected) {
  const long double min_f = min_relative_size * min_relative_size;
  Digits digits{
      .sigma = count_correct_digits(result.sigma, expected.sigma),
      .r_squared = count_correct_digits(result.r_squared, expected.r_squared, min_f),
      .f_statistic = count_correct_digits(result.f_statistic, expected.f_statistic, min_f)};
  const auto update = [](double& worst, double found) { worst = std::min(worst, found); };
  for (std::size_t j = 0; j < expected.coefficients.size(); ++j) {
    if (is_missing(expected.coefficients[j])) continue;
    const long double error = expected.errors[j];
    update(digits.coefficients,
           count_correct_digits(result.coefficients[j], expected.coefficients[j],
                                min_relative_size * error));
    update(digits.relative_to_errors,
           count_correct_digits(result.coefficients[j], expected.coefficients[j], error));
    update(digits.errors, count_correct_digits(result.errors[j], error));
  }
  // The constant's sum of squares depends on the shift of the response, and is never reported.
  const std::size_t count =
      std::min(result.sequential_sum_of_squares.size(), expected.sequential_sum_of_squares.size());
  for (std::size_t j = 1; j < count; ++j) {
    update(digits.sequential_sum_of_squares,
           count_correct_digits(result.sequential_sum_of_squares[j],
                                expected.sequential_sum_of_squares[j],
                                expected.sigma * expected.sigma));
  }
  return digits;
}

}  // namespace mlr::test::accuracy
