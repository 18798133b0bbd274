#pragma once

#include <cmath>

#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>

// Tails and quantiles, for double and long double. Upper tails are computed directly, so tiny
// p-values keep their digits. An undefined statistic, or no degrees of freedom, gives NaN; nothing
// throws.
namespace mlr::detail {

/// P(F > f) = I_x(df2 / 2, df1 / 2) with x = df2 / (df2 + df1 f), where I is the regularized
/// incomplete beta function (Abramowitz and Stegun, section 26.6).
template <Scalar Real>
Real f_upper_tail(Real f, Real df1, Real df2);

/// P(|T| > |t|).
template <Scalar Real>
Real t_two_sided_tail(Real t, Real df) {
  return f_upper_tail(t * t, Real{1}, df);
}

/// The t for which P(|T| > t) = `alpha`.
template <Scalar Real>
Real t_critical_value(Real alpha, Real df);

/// P(X > statistic) = Q(df / 2, statistic / 2), the regularized upper incomplete gamma function.
template <Scalar Real>
Real chi_squared_upper_tail(Real statistic, Real df);

/// P(Z > z).
template <Scalar Real>
Real normal_upper_tail(Real z) {
  return std::erfc(z / std::sqrt(Real{2})) / 2;
}

/// The z for which P(Z < z) = `probability`.
template <Scalar Real>
Real normal_quantile(Real probability);

}  // namespace mlr::detail

// mlr::compiled holds both working types, so that its users do not parse Boost.
#if !defined(MLR_COMPILED) || defined(MLR_UNIT_DISTRIBUTIONS)
#include <mlr/distributions/impl/distributions.hpp>
#endif

namespace mlr::detail {

MLR_INSTANTIATE(DISTRIBUTIONS, double f_upper_tail(double, double, double));
MLR_INSTANTIATE(DISTRIBUTIONS, double t_critical_value(double, double));
MLR_INSTANTIATE(DISTRIBUTIONS, double chi_squared_upper_tail(double, double));
MLR_INSTANTIATE(DISTRIBUTIONS, double normal_quantile(double));
MLR_INSTANTIATE(DISTRIBUTIONS, long double f_upper_tail(long double, long double, long double));
MLR_INSTANTIATE(DISTRIBUTIONS, long double t_critical_value(long double, long double));
MLR_INSTANTIATE(DISTRIBUTIONS, long double chi_squared_upper_tail(long double, long double));
MLR_INSTANTIATE(DISTRIBUTIONS, long double normal_quantile(long double));

}  // namespace mlr::detail
