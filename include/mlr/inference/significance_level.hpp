#pragma once

#include <cstddef>

#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/distributions/distributions.hpp>

namespace mlr::detail {

/// Throws FitError unless the confidence `level` is in (0, 1).
void check_level(double level);

/// Throws FitError unless the significance level `alpha` is in (0, 1).
void check_alpha(double alpha);

/// The half-width of an interval of confidence `level`, in standard errors.
template <Scalar Real>
Real compute_interval_multiplier(double level, std::size_t df) {
  check_level(level);
  return t_critical_value(1 - static_cast<Real>(level), static_cast<Real>(df));
}

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/inference/impl/significance_level.ipp>
#endif
