#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <span>

#include <mlr/core/config.hpp>
#include <mlr/solver/kernels/quad_word_arithmetic.hpp>
#include <mlr/solver/numbers/buffer.hpp>
#include <mlr/solver/numbers/quad_word.hpp>

namespace mlr::detail {

/// Adds the dot product of `left` and `right` to `sum`, in quad-words (DotK with K = 4).
template <Scalar T>
struct QuadWordDotKernel {
  using Real = T;

  SplitPointer<const Real> left;  ///< `lo` may be null.
  const Real* right;
  std::size_t rows;  ///< A multiple of `widest_vector`.
  QuadWord<Real>* sum;

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    assert(rows % widest_vector == 0);
    QuadWordVecs<Simd> words{};
    for (std::size_t row = 0; row < rows; row += Simd::width) {
      const Packet<Simd> b(right + row);
      add_product_to_words<Simd>(words, 0, Packet<Simd>(left.hi + row), b);
      if (left.lo != nullptr) add_product_to_words<Simd>(words, 1, Packet<Simd>(left.lo + row), b);
    }
    std::array<std::array<Real, Simd::width>, quad_word_count> lanes;
    for (std::size_t k = 0; k < quad_word_count; ++k) store<Simd>(lanes[k].data(), words[k]);
    for (std::size_t lane = 0; lane < Simd::width; ++lane) {
      for (std::size_t k = 0; k < quad_word_count; ++k) {
        add_to_words<Portable<Real>>(sum->words, k, lanes[k][lane]);
      }
    }
    normalize_words<Portable<Real>>(sum->words);
  }
};

/// Multiplies a sparse row of quad-words by a matrix of double-words, and rounds the result to
/// double-words.
template <Scalar T>
struct QuadWordCombineKernel {
  using Real = T;
  static constexpr bool is_elementwise = true;

  struct Term {
    QuadWord<Real> factor;
    std::size_t offset;         ///< Of the matrix row that `factor` multiplies.
    std::size_t first_nonzero;  ///< In that row.
  };

  std::span<const Term> terms;
  SplitPointer<const Real> matrix;
  std::size_t begin;  ///< The columns to compute. Both are multiples of `widest_vector`.
  std::size_t end;
  SplitPointer<Real> result;

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    assert(begin % widest_vector == 0 && end % widest_vector == 0);
    for (std::size_t column = begin; column < end; column += Simd::width) {
      QuadWordVecs<Simd> words{};
      for (const Term& term : terms) {
        if (term.first_nonzero >= column + Simd::width) continue;
        const Packet<Simd> hi(matrix.hi + term.offset + column);
        const Packet<Simd> lo(matrix.lo + term.offset + column);
        add_product_to_words<Simd>(words, term.factor.words, hi, lo);
      }
      normalize_words<Simd>(words);
      store<Simd>(result.hi + column, words[0]);
      store<Simd>(result.lo + column, words[1]);
    }
  }
};

MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const QuadWordDotKernel<double>&));
MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const QuadWordCombineKernel<double>&));

}  // namespace mlr::detail
