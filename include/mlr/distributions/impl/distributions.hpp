#pragma once

#include <cmath>

#include <boost/math/policies/policy.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include <mlr/distributions/distributions.hpp>

namespace mlr::detail {

namespace policies = boost::math::policies;

/// Boost's default promotes to long double, which is six times slower and gains nothing here.
using MathPolicy = policies::policy<
    policies::promote_double<false>, policies::domain_error<policies::ignore_error>,
    policies::pole_error<policies::ignore_error>, policies::overflow_error<policies::ignore_error>,
    policies::rounding_error<policies::ignore_error>,
    policies::evaluation_error<policies::ignore_error>>;

template <Scalar Real>
Real f_upper_tail(Real f, Real df1, Real df2) {
  if (is_missing(f) || !is_positive(df1) || !is_positive(df2)) return missing<Real>;
  if (f <= 0) return 1;
  const Real ratio = f * (df1 / df2);
  if (!is_finite(ratio)) return 0;
  // Of the argument and its complement, pass the smaller: the larger has lost digits.
  return ratio > 1 ? boost::math::ibeta(df2 / 2, df1 / 2, 1 / (1 + ratio), MathPolicy())
                   : boost::math::ibetac(df1 / 2, df2 / 2, ratio / (1 + ratio), MathPolicy());
}

template <Scalar Real>
Real t_critical_value(Real alpha, Real df) {
  if (!is_positive(df) || !is_positive(alpha) || alpha > 1) return missing<Real>;
  Real complement = 0;
  const Real x = boost::math::ibeta_inv(df / 2, Real{0.5}, alpha, &complement, MathPolicy());
  return std::sqrt(df * complement / x);
}

template <Scalar Real>
Real chi_squared_upper_tail(Real statistic, Real df) {
  if (is_missing(statistic) || !is_positive(df)) return missing<Real>;
  if (statistic <= 0) return 1;
  return is_finite(statistic) ? boost::math::gamma_q(df / 2, statistic / 2, MathPolicy()) : 0;
}

template <Scalar Real>
Real normal_quantile(Real probability) {
  if (!is_positive(probability) || probability >= 1) return missing<Real>;
  return -std::sqrt(Real{2}) * boost::math::erfc_inv(2 * probability, MathPolicy());
}

}  // namespace mlr::detail
