#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <mlr/solver/features.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/kernels/quad_word.hpp>
#include <mlr/solver/numbers/quad_word.hpp>
#include <mlr/solver/rows/packed_tile.hpp>

// Accumulates X'WX in quad-words. No input is rounded: shifts are exact, and a weight multiplies
// one factor of each product exactly, where the other precisions use its square root.

namespace mlr::detail {

/// The exact products of a packed column with the weights of its rows.
template <Scalar Real>
class WeightedColumn {
 public:
  /// Null `weights` are all 1.
  MLR_NOINLINE WeightedColumn(const Real* values, std::size_t rows, const Real* weights,
                              Real weight_scale)
      : values_(values), is_weighted_(weights != nullptr) {
    if (!is_weighted_) return;
    hi_.fill(0);
    lo_.fill(0);
    for (std::size_t i = 0; i < rows; ++i) {
      // The square of weight_scale may be out of range.
      const Real weight = opaque(opaque(weights[i] * weight_scale) * weight_scale);
      two_product<Portable<Real>>(hi_[i], lo_[i], weight, values[i]);
    }
  }

  SplitPointer<const Real> data() const {
    return is_weighted_ ? SplitPointer<const Real>{hi_.data(), lo_.data()}
                        : SplitPointer<const Real>{values_};
  }

  DoubleWord<Real> operator[](std::size_t i) const {
    return is_weighted_ ? DoubleWord<Real>(hi_[i], lo_[i]) : DoubleWord<Real>(values_[i]);
  }

 private:
  const Real* values_;
  bool is_weighted_;
  std::array<Real, tile_rows> hi_;
  std::array<Real, tile_rows> lo_;
};

/// Adds the products of each indicator block with the dense columns, earlier blocks and itself.
template <Scalar Real>
void add_quad_word_indicator_sums(const PackedTile<Real>& tile, const Real* weights,
                                  Real weight_scale, GramMatrix<Real>& gram) {
  const TileLayout& layout = tile.layout();
  std::size_t first_column = layout.dense;
  for (std::size_t s = 0; s < layout.indicator_blocks.size();
       first_column += layout.indicator_blocks[s++].levels) {
    const WeightedColumn<Real> weighted(tile.block_values(s), tile.rows(), weights, weight_scale);
    for (std::size_t i = 0; i < tile.rows(); ++i) {
      const std::size_t column = first_column + static_cast<std::size_t>(tile.block_codes(s)[i]);
      const auto add_product = [&, left = weighted[i]](std::size_t other, Real value) {
        QuadWord<Real> sum = gram.get_quad_word(other, column);
        sum.add_product(left, value);
        gram.set_quad_word(other, column, sum);
      };
      for (std::size_t j = 0; j < layout.dense; ++j) add_product(j, tile.column(j)[i]);
      for (std::size_t t = 0, first = layout.dense; t <= s;
           first += layout.indicator_blocks[t++].levels) {
        add_product(first + static_cast<std::size_t>(tile.block_codes(t)[i]),
                    tile.block_values(t)[i]);
      }
    }
  }
}

/// Adds the rows of `tile`, which was loaded without its `weights`, to `gram`.
template <SolverFeatures Features, Scalar Real>
MLR_NOINLINE void add_quad_word_sums(const PackedTile<Real>& tile, const Real* weights,
                                     Real weight_scale, InstructionSet set,
                                     GramMatrix<Real>& gram) {
  for (std::size_t j = 0; j < tile.layout().dense; ++j) {
    const WeightedColumn<Real> weighted(tile.column(j), tile.rows(), weights, weight_scale);
    for (std::size_t i = 0; i <= j; ++i) {
      QuadWord<Real> sum = gram.get_quad_word(i, j);
      dispatch<Features.options>(
          set, QuadWordDotKernel<Real>{weighted.data(), tile.column(i), tile.padded_rows(), &sum});
      gram.set_quad_word(i, j, sum);
    }
  }
  if constexpr (Features.formulas) add_quad_word_indicator_sums(tile, weights, weight_scale, gram);
}

}  // namespace mlr::detail
