#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <mlr/core/matrix.hpp>
#include <mlr/core/warning.hpp>
#include <mlr/data/data_frame.hpp>
#include <mlr/inference/coefficient_estimates.hpp>

namespace mlr {

/// What R's summary says of the residuals. They are multiplied by their root weights.
template <Scalar T>
struct ResidualSummary {
  bool weighted = false;         ///< Whether the weights differ.
  std::array<T, 5> quartiles{};  ///< The minimum, the three quartiles and the maximum.
  /// Every residual under its row's name, if there are at most five degrees of freedom.
  std::vector<T> values{};
  std::vector<std::string> names{};
};

/// R's summary of a linear model, as data. Print it, or pass it to `to_string` with a Format. A
/// statistic that the estimator lacks is NaN.
template <Scalar T>
struct BasicSummary {
  std::string formula{};
  std::string weights{};                          ///< The column's name; empty if there is none.
  std::string covariance{};                       ///< Empty for the classical one.
  std::optional<ResidualSummary<T>> residuals{};  ///< Absent for a fit that keeps no rows.
  std::vector<std::string> names{};
  std::vector<BasicCoefficient<T>> coefficients{};
  T sigma = missing<T>;
  T r_squared = missing<T>;
  T adjusted_r_squared = missing<T>;
  BasicFTest<T> f_test{};
  Index nobs = 0;
  Index df_residual = 0;
  std::size_t dropped_as_missing = 0;
  std::vector<Warning> warnings{};

  /// One row for each coefficient.
  BasicDataFrame<T> to_frame() const;
};

using Summary = BasicSummary<double>;

}  // namespace mlr

#include <mlr/model/impl/summary.hpp>
