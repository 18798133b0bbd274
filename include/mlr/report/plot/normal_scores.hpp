#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>

#include <mlr/distributions/distributions.hpp>

namespace mlr::detail::plot {

inline double normal_density(double z) {
  return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
}

/// The normal quantile of (rank + 1 - a) / (n + 1 - 2a), with `rank` from 0. As in R's qqnorm, a is
/// 3/8 for n <= 10 (Blom 1958, Statistical Estimates and Transformed Beta-Variables), and else 1/2.
inline double normal_score(std::size_t rank, std::size_t n) {
  const double a = n <= 10 ? 0.375 : 0.5;
  return normal_quantile((static_cast<double>(rank + 1) - a) /
                         (static_cast<double>(n + 1) - 2 * a));
}

}  // namespace mlr::detail::plot
