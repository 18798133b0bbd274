#pragma once

#include <cmath>
#include <cstddef>
#include <type_traits>

#include <mlr/solver/factorization/solution.hpp>

namespace mlr::detail {

/// n log(RSS / n) + penalty x rank, as R's drop1, add1 and step print it. It differs from `aic()`
/// or `bic()` by a constant. `rss` is in the scaled units of `solution`.
template <Scalar Real>
Real compute_information_criterion(const Solution<Real>& solution, std::size_t rank, Real rss,
                                   std::type_identity_t<Real> penalty) {
  const auto n = static_cast<Real>(solution.weight_totals.rows);
  const Real log_variance = std::log(rss / n) + 2 * std::log(solution.residual_unit());
  return n * log_variance + penalty * static_cast<Real>(rank);
}

/// What to add to AIC (k = 2) or BIC (k = log n) when the errors are correlated.
///
/// RSS understates the error of predicting new rows by 2 C, where C = sum_i cov(fitted_i, y_i) is
/// the covariance penalty (Efron 2004, "The estimation of prediction error"). C is the trace of the
/// whitened coefficients' covariance. That is sigma^2 rank for independent errors, but a predictor
/// that is constant in clusters of m rows adds up to m sigma^2. So n log(RSS / n) + k rank becomes
/// n log((RSS + k C) / n), which is the same to first order if the errors are independent.
template <Scalar Real>
Real get_criterion_adjustment(std::size_t row_count, std::size_t rank, Real rss,
                              std::type_identity_t<Real> k, Real covariance_penalty) {
  if (rss == 0) return 0;
  return static_cast<Real>(row_count) * std::log1p(k * covariance_penalty / rss) -
         k * static_cast<Real>(rank);
}

template <Scalar Real>
Real get_criterion_adjustment(const Solution<Real>& solution, std::type_identity_t<Real> k,
                              Real covariance_penalty) {
  return get_criterion_adjustment(solution.weight_totals.rows, solution.rank, solution.rss, k,
                                  covariance_penalty);
}

}  // namespace mlr::detail
