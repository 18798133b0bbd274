#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include <mlr/core/matrix.hpp>

// The distribution of Q = sum_k lambda_k z_k^2 for independent standard normal z, by inverting its
// moment generating function (Imhof 1961, "Computing the distribution of quadratic forms in normal
// variables"). For any x < 0 at which every 1 - x lambda_k is positive, and s = x + i y,
//
//   P(Q < 0) = (1 / pi) integral_0^inf Re(prod_k (1 - s lambda_k)^(-1/2) / -s) dy.
//
// At the saddle point nothing cancels, so a tiny probability keeps its relative accuracy (Rice
// 1980, "Distribution of quadratic forms in normal random variables").
namespace mlr::detail {

/// The x < 0 that maximises x^2 prod_k (1 - x lambda_k), by bisection on log(-x). It need not be
/// accurate: every x in the domain gives the same integral.
template <Scalar Real>
Real find_saddle_point(const Vector<Real>& eigenvalues) {
  Real low = -8;
  Real high = 24;
  while (high - low > Real{1e-3}) {
    const Real middle = (low + high) / 2;
    const Real minus_x = std::exp(middle);
    Real slope = 2;
    for (const Real lambda : eigenvalues) {
      // Outside the domain the slope counts as negative.
      slope += minus_x * lambda / (std::max)(1 + minus_x * lambda, epsilon<Real>);
    }
    (slope > 0 ? low : high) = middle;
  }
  return -std::exp(low);
}

/// P(Q < 0), for `eigenvalues` of about unit magnitude. It uses the trapezoidal rule in t, where
/// y = width * sinh(t).
template <Scalar Real>
Real quadratic_form_lower_tail(const Vector<Real>& eigenvalues) {
  constexpr Real step = 0.125;
  constexpr int max_steps = 800;
  const Real x = find_saddle_point(eigenvalues);
  // No singularity is nearer than this, so the trapezoidal rule converges geometrically.
  const Real width = -x / static_cast<Real>(eigenvalues.size() + 3);
  Real peak = 0;  // The logarithm of the product's modulus at y = 0.
  Real sum = 0;
  for (int k = 0; k < max_steps; ++k) {
    const Real y = width * std::sinh(step * static_cast<Real>(k));
    Real log_modulus = 0;
    Real argument = 0;  // Each factor is in the right half plane, so no branch cut is crossed.
    for (const Real lambda : eigenvalues) {
      const Real real = 1 - x * lambda;
      const Real imaginary = -y * lambda;
      log_modulus += std::log(real * real + imaginary * imaginary) / 2;
      argument += std::atan2(imaginary, real);
    }
    if (k == 0) peak = log_modulus;
    const Real modulus =
        std::exp((peak - log_modulus) / 2) * std::hypot(width, y) / std::hypot(x, y);
    const Real term = modulus * std::cos(std::atan(y / x) + argument / 2);
    sum += k == 0 ? term / 2 : term;
    if (modulus < epsilon<Real> * sum) break;
  }
  return (std::min)(sum * step * std::exp(-peak / 2) / std::numbers::pi_v<Real>, Real{1});
}

}  // namespace mlr::detail
