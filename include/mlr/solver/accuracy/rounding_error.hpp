#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include <mlr/solver/factorization/solution.hpp>
#include <mlr/solver/tuning.hpp>

namespace mlr::detail {

/// Whether a fit is perfect, and would be as perfect if this estimate were zero. Its t statistic is
/// then 0 / 0, whatever the rounding error in the estimate.
template <Scalar Real>
bool is_negligible_estimate(const SolutionTotals<Real>& solution, Real estimate,
                            Real unit_variance) {
  return solution.rss == 0 && estimate * estimate <= solution.negligible_rss * unit_variance;
}

/// The sum over k of |W_jk| |x_k|: the norm of row j of W X' if none of its terms cancelled.
template <Scalar Real, std::size_t Size>
Real sum_term_norms(const Solution<Real, Size>& solution, std::size_t row) {
  const ColumnRange support = solution.support(row);
  Real sum = 0;
  for (std::size_t k = support.first; k < support.end(); ++k) {
    sum += std::abs(solution.inverse_factor_at(row, k)) * root(solution.columns[k].sum_of_squares);
  }
  return sum;
}

/// The standard error that rounding alone can give to a whitened estimate whose scores sum to zero.
/// With u the unit roundoff, m = `rows_per_score` and e the residuals, its parts are
///
///   u kappa sqrt(m max_variance)  from whitening, which cancels by kappa = max_j t_j / sqrt(D_j),
///   u m |e|                       from the recursive summation of each score,
///   u t_y                         from the coefficients, unless they are in extended precision,
///
/// where t_j is `sum_term_norms`. Normal equations in working precision lose another factor of
/// kappa in the first and the last. `max_variance` is the largest of a whitened estimate.
template <Scalar Real, std::size_t Size>
Real estimate_rounding_error(const Solution<Real, Size>& solution, Real rows_per_score,
                             Real max_variance) {
  constexpr Real safety_factor = 8;
  const Arithmetic arithmetic = solution.arithmetic;
  const bool in_working_precision =
      arithmetic == Arithmetic::working || arithmetic == Arithmetic::refined;
  Real kappa = 1;
  for (std::size_t j = 0; j < solution.size; ++j) {
    kappa =
        (std::max)(kappa, sum_term_norms(solution, j) * root(solution.columns[j].inverse_pivot));
  }
  // Beyond this, `compute_exact_whitening` whitens the rows exactly.
  kappa = (std::min)(kappa, max_reported_error<Real> / epsilon<Real>);
  Real error = kappa * root(rows_per_score * max_variance);
  if (in_working_precision || arithmetic == Arithmetic::householder) {
    error += sum_term_norms(solution, solution.size);
  }
  if (in_working_precision) error *= kappa;
  error += rows_per_score * root(solution.rss);
  return safety_factor * epsilon<Real> * error;
}

}  // namespace mlr::detail
