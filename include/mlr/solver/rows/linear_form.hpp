#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include <mlr/solver/kernels/apply.hpp>
#include <mlr/solver/numbers/buffer.hpp>
#include <mlr/solver/rows/tile.hpp>

namespace mlr::detail {

/// A linear combination of unshifted and unscaled raw columns, such as fitted values or residuals.
template <Scalar Real>
struct LinearForm {
  NumberArray<DoubleWord<Real>> factors;
  Real unit = 1;  ///< A power of two that multiplies the sum. It keeps the factors in range.

  /// Roughly the multiplications that a row takes, as `Chunks` counts them.
  static std::size_t cost(const TileLayout& layout) {
    return 16 * (layout.dense + 4 * layout.indicator_blocks.size());
  }

  /// Writes one value for each row of the tile. Weights play no part.
  template <Scalar T>
  void apply(const TileLayout& layout, const Tile<Real>& tile, InstructionSet set, T* out) const {
    alignas(cache_line) std::array<Real, tile_rows> hi;
    alignas(cache_line) std::array<Real, tile_rows> lo;
    if constexpr (std::same_as<T, Real>) {
      if (layout.indicator_blocks.empty()) {
        return sum_dense(layout, tile, set, {hi.data(), lo.data()}, out);
      }
    }
    sum(layout, tile, set, {hi.data(), lo.data()});
    const Real scale = unit;
    const std::size_t rows = tile.rows;
    for (std::size_t i = 0; i < rows; ++i) out[i] = static_cast<T>((hi[i] + lo[i]) * scale);
  }

  /// The same without `unit`, as unnormalized double-words.
  void sum(const TileLayout& layout, const Tile<Real>& tile, InstructionSet set,
           SplitPointer<Real> parts) const {
    const auto [hi, lo] = parts;
    const std::size_t rows = tile.rows;
    sum_dense(layout, tile, set, parts);
    SplitPointer<const Real> levels = factors.data() + layout.dense;
    for (std::size_t s = 0; s < layout.indicator_blocks.size(); ++s) {
      const std::int32_t* const codes = tile.codes[layout.indicator_blocks[s].grouping];
      const Real* const values = tile.columns[layout.dense + s];
      for (std::size_t i = 0; i < rows; ++i) {
        Real product = levels.hi[codes[i]];
        Real error = levels.lo[codes[i]];
        if (values != nullptr) {
          lo[i] += error * values[i];
          two_product<Portable<Real>>(product, error, levels.hi[codes[i]], values[i]);
        }
        two_sum<Portable<Real>>(hi[i], error, product);
        lo[i] += error;
      }
      levels = levels + layout.indicator_blocks[s].levels;
    }
  }

 private:
  void sum_dense(const TileLayout& layout, const Tile<Real>& tile, InstructionSet set,
                 SplitPointer<Real> sums, Real* rounded = nullptr) const {
    // Fitted values give the response no weight.
    const std::size_t count = layout.dense - (factors[layout.response()].hi == 0 ? 1 : 0);
    dispatch(set, ApplyKernel<Real>{tile.columns.data(), count, tile.rows, factors.data(), sums,
                                    rounded, unit});
  }
};

}  // namespace mlr::detail
