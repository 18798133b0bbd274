#pragma once

#include <cmath>
#include <cstddef>
#include <span>

#include <mlr/core/matrix.hpp>
#include <mlr/solver/factorization/solution.hpp>
#include <mlr/solver/limits.hpp>

namespace mlr {

/// How standard errors are estimated. `hc0` to `hc3` are the heteroskedasticity-consistent
/// estimators of MacKinnon and White (1985), and `newey_west` that of Newey and West (1987).
enum class Covariance { classical, hc0, hc1, hc2, hc3, newey_west };

namespace detail {

/// These columns of F = D^(-1/2) W; see CovarianceOperator. F has one row for each column of X that
/// is not aliased.
template <Scalar Real, std::size_t Size>
Matrix<Real> get_coefficient_directions(const Solution<Real, Size>& solution,
                                        std::span<const Index> coefficients) {
  require_cells(solution.rank, coefficients.size());
  Matrix<Real> directions(to_index(solution.rank), std::ssize(coefficients));
  Index row = 0;
  for (std::size_t j = 0; j < solution.size; ++j) {
    if (solution.columns[j].aliased()) continue;
    const Real scale = std::sqrt(solution.columns[j].inverse_pivot);
    for (std::size_t c = 0; c < coefficients.size(); ++c) {
      const std::size_t k = to_size(coefficients[c]);
      directions(row, to_index(c)) = solution.unshifted_inverse_factor_at(j, k) * scale;
    }
    ++row;
  }
  return directions;
}

/// RSS / (n - rank) in scaled units, or NaN without residual degrees of freedom.
template <Scalar Real, std::size_t Size>
Real compute_residual_variance(const Solution<Real, Size>& solution) {
  if (solution.residual_df() == 0) return missing<Real>;
  return solution.rss / static_cast<Real>(solution.residual_df());
}

/// Converts a `sum_of_squares` from the scaled units of `solution` to those of the data. The square
/// of the unit alone could overflow.
template <Scalar T, Scalar Real, std::size_t Size>
T unscale_sum_of_squares(const Solution<Real, Size>& solution, Real sum_of_squares) {
  const Real unit = solution.residual_unit();
  return static_cast<T>(opaque(sum_of_squares * unit) * unit);
}

}  // namespace detail
}  // namespace mlr
