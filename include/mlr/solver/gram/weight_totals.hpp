#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include <mlr/core/attributes.hpp>
#include <mlr/core/scalar.hpp>

namespace mlr::detail {

/// The totals of some rows' weights, for the degrees of freedom and the likelihood.
template <Scalar Real>
struct WeightTotals {
  std::size_t rows = 0;  ///< Those of positive weight.
  Real log_weights = 0;  ///< Not finite if a weight is negative or not finite.

  WeightTotals& operator+=(const WeightTotals& other) {
    rows += other.rows;
    log_weights += other.log_weights;
    return *this;
  }
};

/// To save logarithms, weights of moderate size are multiplied, four at a time, until the product
/// nears overflow.
template <Scalar Real>
MLR_NOINLINE WeightTotals<Real> sum_log_weights(const Real* weights, std::size_t count) {
  constexpr Real max_factor = 0x1p100;
  constexpr Real max_product = 0x1p400;
  WeightTotals<Real> weight_totals{count};
  Real product = 1;
  const auto add_one = [&](Real weight) {
    if (is_finite(weight) && weight == 0) {
      --weight_totals.rows;
    } else if (weight > 1 / max_factor && weight < max_factor) {
      product *= weight;
    } else {
      weight_totals.log_weights += std::log(weight);
    }
  };
  for (std::size_t i = 0; i < count; i += 4) {
    const Real* const w = weights + i;
    if (i + 4 <= count &&
        (std::min)((std::min)(w[0], w[1]), (std::min)(w[2], w[3])) > 1 / max_factor &&
        (w[0] + w[1]) + (w[2] + w[3]) < max_factor) {
      product *= (w[0] * w[1]) * (w[2] * w[3]);
    } else {
      std::for_each(w, weights + (std::min)(i + 4, count), add_one);
    }
    if (product > max_product || product < 1 / max_product)
      weight_totals.log_weights += std::log(std::exchange(product, Real{1}));
  }
  weight_totals.log_weights += std::log(product);
  return weight_totals;
}

/// Null `weights` are all 1.
template <Scalar Real>
inline WeightTotals<Real> sum_row_weights(const Real* weights, std::size_t count) {
  return weights != nullptr ? sum_log_weights(weights, count) : WeightTotals<Real>{count};
}

}  // namespace mlr::detail
