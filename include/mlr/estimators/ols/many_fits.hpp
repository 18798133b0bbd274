#pragma once

#include <utility>
#include <vector>

#include <mlr/core/matrix.hpp>
#include <mlr/solver/fit_status.hpp>

namespace mlr {

/// Fits of several responses to one design: a column, or an entry, for each response.
template <Scalar T>
struct BasicManyFits {
  Matrix<T> coefficients{};
  Matrix<T> std_errors{};
  Vector<T> sigma{};
  Vector<T> r_squared{};
  std::vector<FitStatus> status{};  ///< A response that is not finite affects only its own results.
  Index df_residual = 0;
  /// The (coefficient, response) entries that a perfect fit does not need. Their t is 0 / 0.
  std::vector<std::pair<Index, Index>> negligible{};

  Matrix<T> t_values() const;

  /// Two-sided, with `df_residual` degrees of freedom.
  Matrix<T> p_values() const;
};

using ManyFits = BasicManyFits<double>;

}  // namespace mlr

#include <mlr/estimators/ols/impl/many_fits.hpp>
