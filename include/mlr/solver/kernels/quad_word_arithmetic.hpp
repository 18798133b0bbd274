#pragma once

#include <array>
#include <cstddef>

#include <mlr/solver/kernels/exact.hpp>
#include <mlr/solver/kernels/lanes.hpp>

// Sums in four times the working precision, by cascaded two-sums: each word passes its rounding
// error to the next, and only the last one rounds (Ogita, Rump and Oishi 2005, "Accurate sum and
// dot product", algorithm SumK).

namespace mlr::detail {

inline constexpr std::size_t quad_word_count = 4;

template <SimdPolicy Simd>
using QuadWordVecs = Vecs<Simd, quad_word_count>;

/// Replaces `value` by the rounding error of adding it to `sum`.
template <SimdPolicy Simd>
MLR_INLINE void add_with_carry(Vec<Simd>& sum, Vec<Simd>& value) {
  Vec<Simd> carry{};
  two_sum<Simd>(sum, carry, value);
  Simd::fence(carry);
  value = carry;
}

/// Adds a value of the order of magnitude of word `level`.
template <SimdPolicy Simd>
MLR_INLINE void add_to_words(QuadWordVecs<Simd>& words, std::size_t level, const Vec<Simd>& value) {
  Vec<Simd> carry = value;
  MLR_UNROLL
  for (std::size_t k = 0; k + 1 < quad_word_count; ++k) {
    if (k >= level) add_with_carry<Simd>(words[k], carry);
  }
  words[quad_word_count - 1] += carry;
}

/// Adds a product a * b of the order of magnitude of word `level`.
template <SimdPolicy Simd>
MLR_INLINE void add_product_to_words(QuadWordVecs<Simd>& words, std::size_t level,
                                     const Vec<Simd>& a, const Vec<Simd>& b) {
  if (level + 1 >= quad_word_count) return Simd::multiply_add(words[quad_word_count - 1], a, b);
  const ExactProduct<Simd> product(a, b);
  add_to_words<Simd>(words, level, product.hi);
  add_to_words<Simd>(words, level + 1, product.lo);
}

/// Adds the product of a quad-word scalar and the double-word `hi + lo`.
template <SimdPolicy Simd>
MLR_INLINE void add_product_to_words(QuadWordVecs<Simd>& words,
                                     const QuadWordVecs<Portable<typename Simd::Real>>& scalar,
                                     const Vec<Simd>& hi, const Vec<Simd>& lo) {
  MLR_UNROLL
  for (std::size_t k = 0; k < quad_word_count; ++k) {
    const Packet<Simd> word(scalar[k]);
    add_product_to_words<Simd>(words, k, word, hi);
    add_product_to_words<Simd>(words, k + 1, word, lo);
  }
}

/// Redistributes the sum, without changing it, so that the first two words are its double-word
/// value even after cancellation.
template <SimdPolicy Simd>
MLR_INLINE void normalize_words(QuadWordVecs<Simd>& words) {
  for (std::size_t sweep = 1; sweep < quad_word_count; ++sweep) {
    MLR_UNROLL
    for (std::size_t k = 1; k < quad_word_count; ++k) {
      add_with_carry<Simd>(words[quad_word_count - 1 - k], words[quad_word_count - k]);
    }
  }
}

}  // namespace mlr::detail
