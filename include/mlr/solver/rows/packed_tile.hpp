#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <mlr/solver/gram/scaling.hpp>
#include <mlr/solver/gram/weight_totals.hpp>
#include <mlr/solver/kernels/combine.hpp>
#include <mlr/solver/kernels/cross.hpp>
#include <mlr/solver/kernels/pack.hpp>
#include <mlr/solver/kernels/rounding_errors.hpp>
#include <mlr/solver/numbers/buffer.hpp>
#include <mlr/solver/rows/tile.hpp>

namespace mlr::detail {

/// One thread's copy of a tile, scaled, shifted and weighted (see Scaling). Its columns are
/// `tile_stride` apart, and padded with zeros to whole vectors and whole panels.
template <Scalar Real>
class PackedTile {
 public:
  void use_arena(Arena& arena) { arena.attach(numbers_); }

  /// The arguments must outlive the use of this tile. `width` columns are reserved before the
  /// blocks' values: the dense ones, or all raw ones if `expand_indicators` will be called.
  MLR_NOINLINE void prepare(const TileLayout& layout, const Scaling<Real>& scaling,
                            InstructionSet set, std::size_t width) {
    layout_ = &layout;
    scaling_ = &scaling;
    set_ = set;
    padded_width_ = round_up(width, layout.indicator_blocks.empty() ? block_side : widest_vector);
    numbers_.resize((padded_width_ + layout.indicator_blocks.size()) * tile_stride);
    std::fill(column(width), column(padded_width_), Real{0});
  }

  /// Rows are multiplied by their root weights if the tile has any.
  MLR_NOINLINE WeightTotals<Real> load(const Tile<Real>& tile) {
    assert(tile.rows <= tile_rows &&
           tile.columns.size() >= layout_->dense + layout_->indicator_blocks.size());
    tile_ = tile;
    if (tile.weights != nullptr) compute_root_weights();
    for_each_column_group(tile.weights != nullptr ? root_weights_.data() : nullptr,
                          [&](const PackKernel<Real>& kernel) { dispatch(set_, kernel); });
    return sum_row_weights(tile.weights, tile.rows);
  }

  /// Loads the rounding errors of another tile's weighted values. The error in the square root of
  /// a weight is counted `root_error_count` times.
  void load_rounding_errors(const PackedTile& weighted, Real root_error_count) {
    tile_ = weighted.tile_;
    for_each_column_group(weighted.root_weights_.data(), [&](const PackKernel<Real>& kernel) {
      dispatch(set_, PackErrorKernel<Real>{kernel, tile_.weights, scaling_->weight_scale,
                                           root_error_count});
    });
  }

  const TileLayout& layout() const { return *layout_; }
  const Tile<Real>& origin() const { return tile_; }
  std::size_t rows() const { return tile_.rows; }
  std::size_t padded_rows() const { return round_up(tile_.rows, widest_vector); }
  Real* column(std::size_t j) { return numbers_.data() + j * tile_stride; }
  const Real* column(std::size_t j) const { return numbers_.data() + j * tile_stride; }
  const Real* block_values(std::size_t block) const { return column(padded_width_ + block); }

  const std::int32_t* block_codes(std::size_t block) const {
    return tile_.codes[layout_->indicator_blocks[block].grouping];
  }

  /// Calls `visit(row, raw_column, value)` for each entry of each indicator block.
  template <std::invocable<std::size_t, std::size_t, Real> Visit>
  void for_each_indicator_entry(Visit visit) const {
    std::size_t first = layout_->dense;
    for (std::size_t s = 0; s < layout_->indicator_blocks.size(); ++s) {
      const std::int32_t* const codes = block_codes(s);
      const Real* const values = block_values(s);
      for (std::size_t i = 0; i < tile_.rows; ++i) {
        visit(i, first + static_cast<std::size_t>(codes[i]), values[i]);
      }
      first += layout_->indicator_blocks[s].levels;
    }
  }

  /// Writes the indicator blocks as dense columns, for methods that cannot use their zeros.
  void expand_indicators() {
    std::fill(column(layout_->dense), column(layout_->raw_columns()), Real{0});
    for_each_indicator_entry(
        [&](std::size_t i, std::size_t raw, Real value) { column(raw)[i] = value; });
  }

  /// Replaces column j by `values`, which are scaled but not yet weighted.
  void replace(std::size_t j, const Real* values) {
    Real* const out = column(j);
    for (std::size_t i = 0; i < tile_.rows; ++i) {
      out[i] = tile_.weights != nullptr ? values[i] * root_weights_[i] : values[i];
    }
  }

  /// Applies `count` rows of factors, one factor for each raw column, to every row of the tile. The
  /// results are columns, `tile_stride` apart.
  void project(const Real* factors, std::size_t count, Real* out) const {
    const std::size_t raw_columns = layout_->raw_columns();
    std::fill_n(out, count * tile_stride, Real{0});
    dispatch(set_, CombineKernel<Real>{{out},
                                       count,
                                       {column(0)},
                                       layout_->dense,
                                       tile_stride,
                                       padded_rows(),
                                       {factors},
                                       raw_columns});
    for (std::size_t t = 0; t < count; ++t) {
      for_each_indicator_entry([&](std::size_t i, std::size_t raw, Real value) {
        out[t * tile_stride + i] += factors[t * raw_columns + raw] * value;
      });
    }
  }

 private:
  /// Describes the packing of the dense columns, and then of the blocks' values.
  template <std::invocable<const PackKernel<Real>&> Pack>
  void for_each_column_group(const Real* roots, Pack pack) {
    const auto pack_group = [&](std::size_t first, std::size_t count, Real* out) {
      pack({tile_.columns.data() + first, count, tile_.rows, scaling_->scales.data() + first,
            scaling_->shifts.data() + first, roots, out});
    };
    pack_group(0, layout_->dense, column(0));
    if (layout_->indicator_blocks.empty()) return;
    pack_group(layout_->dense, layout_->indicator_blocks.size(), column(padded_width_));
  }

  /// A negative weight is detected through WeightTotals.
  void compute_root_weights() {
    const Real* const weights = tile_.weights;
    const Real scale = scaling_->weight_scale;
    for (std::size_t i = 0; i < tile_.rows; ++i) root_weights_[i] = root(weights[i]) * scale;
  }

  const TileLayout* layout_ = nullptr;
  const Scaling<Real>* scaling_ = nullptr;
  InstructionSet set_ = InstructionSet::portable;
  std::size_t padded_width_ = 0;
  Tile<Real> tile_;
  Buffer<Real, tile_rows> root_weights_;
  Buffer<Real> numbers_;
};

}  // namespace mlr::detail
