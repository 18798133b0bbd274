#pragma once

#include <cstdint>
#include <limits>

#include <mlr/solver/kernels/lanes.hpp>

// Error-free transformations: sums and products that also return their rounding error (Ogita, Rump
// and Oishi 2005, "Accurate sum and dot product"). Every step is fenced, because each error is
// algebraically zero and -ffast-math would simplify it away.
namespace mlr::detail {

template <SimdPolicy Simd>
MLR_INLINE void rounded_sum(Vec<Simd>& sum, const Vec<Simd>& a, const Vec<Simd>& b) {
  sum = a + b;
  Simd::fence(sum);
}

template <SimdPolicy Simd>
MLR_INLINE void rounded_difference(Vec<Simd>& difference, const Vec<Simd>& a, const Vec<Simd>& b) {
  difference = a - b;
  Simd::fence(difference);
}

/// Knuth's TwoSum. Adds `value` to `hi`, and the rounding error of that sum to `lo`:
///
///     s = fl(a + b),    b' = fl(s - a),    a' = fl(s - b'),    a + b - s = (a - a') + (b - b').
template <SimdPolicy Simd>
MLR_INLINE void two_sum(Vec<Simd>& hi, Vec<Simd>& lo, const Vec<Simd>& value) {
  Vec<Simd> sum;
  Vec<Simd> value_part;
  Vec<Simd> hi_part;
  rounded_sum<Simd>(sum, hi, value);
  rounded_difference<Simd>(value_part, sum, hi);
  rounded_difference<Simd>(hi_part, sum, value_part);
  rounded_difference<Simd>(value_part, value, value_part);
  rounded_difference<Simd>(hi_part, hi, hi_part);
  lo += hi_part + value_part;
  hi = sum;
}

/// Veltkamp's splitting: `upper + lower` is `value`, and each has at most half of its digits, so
/// that their products are exact.
template <SimdPolicy Simd>
MLR_INLINE void veltkamp_split(Vec<Simd>& upper, Vec<Simd>& lower, const Vec<Simd>& value) {
  using Real = typename Simd::Real;
  constexpr int half = (std::numeric_limits<Real>::digits + 1) / 2;
  Simd::broadcast(upper, static_cast<Real>((std::uint64_t{1} << half) + 1));
  upper *= value;
  Simd::fence(upper);
  rounded_difference<Simd>(lower, upper, value);
  rounded_difference<Simd>(upper, upper, lower);
  rounded_difference<Simd>(lower, value, upper);
}

/// TwoProduct: `product + error` is exactly a * b. The error is fma(a, b, -product), or without a
/// fused multiply-add the sum of the four products of the halves (Dekker 1971).
template <SimdPolicy Simd>
MLR_INLINE void two_product(Vec<Simd>& product, Vec<Simd>& error, const Vec<Simd>& a,
                            const Vec<Simd>& b) {
  product = a * b;
  Simd::fence(product);
  error = -product;
  if constexpr (Simd::fused) {
    Simd::multiply_add(error, a, b);
  } else {
    Vecs<Simd, 2> x;
    Vecs<Simd, 2> y;
    veltkamp_split<Simd>(x[0], x[1], a);
    veltkamp_split<Simd>(y[0], y[1], b);
    MLR_UNROLL
    for (std::size_t i = 0; i < 4; ++i) {
      Simd::multiply_add(error, x[i / 2], y[i % 2]);
      Simd::fence(error);
    }
  }
}

/// The result of TwoProduct, to which a kernel may add the products of low words.
template <SimdPolicy Simd>
struct ExactProduct {
  MLR_INLINE ExactProduct(const Vec<Simd>& a, const Vec<Simd>& b) {
    two_product<Simd>(hi, lo, a, b);
  }

  /// One step of Dot2: adds this product to the unnormalized sum `sum_hi + sum_lo`.
  MLR_INLINE void add_to(Vec<Simd>& sum_hi, Vec<Simd>& sum_lo) {
    two_sum<Simd>(sum_hi, lo, hi);
    sum_lo += lo;
  }

  Vec<Simd> hi;
  Vec<Simd> lo;
};

/// Adds the double-word `value + error` to `hi + lo`, and renormalizes: `lo` ends below half an ulp
/// of `hi`, so that the error of a long sum does not build up in it.
template <SimdPolicy Simd>
MLR_INLINE void add_double_word(Vec<Simd>& hi, Vec<Simd>& lo, const Vec<Simd>& value,
                                const Vec<Simd>& error) {
  Vec<Simd> rest = error;
  two_sum<Simd>(hi, rest, value);
  rounded_sum<Simd>(rest, rest, lo);
  lo = Vec<Simd>{};
  two_sum<Simd>(hi, lo, rest);
}

/// One step of a compensated dot product, in four operations where Dot2 needs ten:
///
///     s = fma(a, b, hi),    lo += fma(a, b, hi - s),    hi = s.
///
/// `hi` must have started at a bias that keeps all its values within a factor of two of each other,
/// so that hi - s is exact (Sterbenz's lemma). The bias is as in Rump 2009, "Ultimately fast
/// accurate summation".
template <SimdPolicy Simd>
MLR_INLINE void add_product_to_bias(Vec<Simd>& hi, Vec<Simd>& lo, const Vec<Simd>& a,
                                    const Vec<Simd>& b) {
  Vec<Simd> sum = hi;
  Vec<Simd> residual;
  if constexpr (Simd::fused) {
    Simd::multiply_add(sum, a, b);
    residual = hi - sum;
    Simd::multiply_add(residual, a, b);
  } else {
    const ExactProduct<Simd> product(a, b);
    rounded_sum<Simd>(sum, hi, product.hi);
    rounded_difference<Simd>(residual, hi, sum);
    rounded_sum<Simd>(residual, residual, product.hi);
    residual += product.lo;
  }
  lo += residual;
  hi = sum;
}

}  // namespace mlr::detail
