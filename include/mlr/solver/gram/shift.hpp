#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>

#include <mlr/core/attributes.hpp>
#include <mlr/solver/numbers/double_word.hpp>

// The algebra of shifted columns. With x_0 = 1, scales s and shifts m (m_0 = 0), the solver sums
//
//     G_ij = z_i' z_j,    z_j = s_j x_j - m_j z_0,
//
// because a large mean would otherwise cancel in the factorization (Chan, Golub and LeVeque 1983,
// "Algorithms for computing the sample variance: analysis and recommendations").
namespace mlr::detail {

/// A column that is to become z_j + d_j z_0, where d_j is its old shift minus its new one.
template <class Sum>
struct ShiftChange {
  Sum sum{};  ///< G_0j, before the change.
  DoubleWord<typename Sum::Real>
      step{};  ///< d_j. The difference of two shifts is exact in a double-word.
};

/// G_ij + d_i G_0j + d_j (G_0i + d_i G_00): the product of two columns after their shifts change.
/// `Sum` is a DoubleWord or a QuadWord.
template <class Sum>
  requires requires(ShiftChange<Sum> change) { change.sum += change.step * change.sum; }
Sum shift_product(Sum product, const ShiftChange<Sum>& i, const ShiftChange<Sum>& j,
                  const Sum& total_weight) {
  if (i.step.hi != 0) product += i.step * j.sum;
  if (j.step.hi != 0) product += j.step * (i.sum + i.step * total_weight);
  return product;
}

/// |s_j x_j|^2 = G_jj + m_j (2 G_0j + m_j G_00): the case i = j, d_j = m_j, in working precision.
template <Scalar Real>
MLR_INLINE Real unshift_sum_of_squares(Real sum_of_squares, Real sum, Real total_weight,
                                       Real shift) {
  return (std::max)(sum_of_squares + shift * (2 * sum + shift * total_weight), Real{0});
}

/// The weight of the constant when a combination of `count` shifted columns is written in the
/// unshifted ones. The other weights do not change:
///
///     sum_k w_k z_k = (w_0 - sum_k w_k m_k) z_0 + sum_{k > 0} w_k s_k x_k.
template <bool Unrolled = false, std::invocable<std::size_t> Weight,
          std::invocable<std::size_t> Shift>
MLR_INLINE auto unshift_constant_weight(std::size_t count, Weight get_weight, Shift get_shift) {
  auto weight = get_weight(0);
  for_range<Unrolled>(1, count, [&](std::size_t k) MLR_INLINE_LAMBDA {
    if (get_shift(k) != 0) weight -= get_weight(k) * get_shift(k);
  });
  return weight;
}

}  // namespace mlr::detail
