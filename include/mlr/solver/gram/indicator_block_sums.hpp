#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>

#include <mlr/core/function_ref.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/kernels/scatter.hpp>
#include <mlr/solver/numbers/buffer.hpp>
#include <mlr/solver/rows/packed_tile.hpp>

namespace mlr::detail {

/// The layout of the cross-products that involve indicator blocks, in one flat array: for each
/// block its levels against the dense columns, and for each pair of blocks a contingency table.
/// Blocks that share their codes meet only on the diagonal, so their table is one row.
template <Scalar Real>
class IndicatorBlockSums {
 public:
  /// `layout` must outlive the use of this.
  void reset(const TileLayout& layout) {
    blocks_ = layout.indicator_blocks;
    dense_ = layout.dense;
    constant_ = layout.constant;
    row_length_ = round_up(layout.dense, widest_vector);
    size_ = 0;
    if (blocks_.empty()) return;
    size_ = count_levels(blocks_.size()) * row_length_;
    for_each_table([&](const Table& table) { size_ += table.is_borrowed ? 0 : table.size; });
    size_ = round_up(size_, widest_vector);
  }

  void clear() { *this = {}; }

  std::size_t size() const { return size_; }

  bool has_values() const { return std::ranges::any_of(blocks_, &IndicatorBlock::has_values); }

  /// Each product takes its earlier column from `earlier`, and its later one from `tile`. They are
  /// the same tile, or one of them holds the other's rounding errors.
  MLR_NOINLINE void add(const PackedTile<Real>& earlier, const PackedTile<Real>& tile,
                        InstructionSet set, Buffer<Real>& scratch, SplitPointer<Real> sums) const {
    scratch.resize(tile_rows * row_length_);
    dispatch(set, TransposeKernel<Real>{earlier.column(0), tile.padded_rows(), row_length_,
                                        scratch.data()});
    const auto all_ones = [&](std::size_t s) {
      return !blocks_[s].has_values && tile.origin().weights == nullptr;
    };
    for (std::size_t s = 0; s < blocks_.size(); ++s) {
      dispatch(set,
               ScatterKernel<Real>{scratch.data(), tile.rows(), row_length_, tile.block_codes(s),
                                   all_ones(s) ? nullptr : tile.block_values(s),
                                   sums + count_levels(s) * row_length_});
    }
    for_each_table([&](const Table& table) {
      if (table.is_borrowed) return;
      const bool counts = all_ones(table.first) && all_ones(table.second);
      dispatch(set, TableKernel<Real>{tile.rows(), tile.block_codes(table.first),
                                      tile.block_codes(table.second), table.step,
                                      counts ? nullptr : earlier.block_values(table.first),
                                      tile.block_values(table.second), sums + table.position});
    });
  }

  /// Normalizes the sums, and copies them to `gram`.
  void write(const NumberArray<DoubleWord<Real>>& sums, GramMatrix<Real>& gram) const {
    const auto copy = [&](std::size_t i, std::size_t j, std::size_t index) {
      gram.set(i, j, DoubleWord<Real>(sums[index].hi, sums[index].lo));
    };
    for (std::size_t level = 0; level + dense_ < gram.size(); ++level) {
      for (std::size_t j = 0; j < dense_; ++j) copy(j, dense_ + level, level * row_length_ + j);
    }
    for_each_table([&](const Table& table) {
      const std::size_t first_row = dense_ + count_levels(table.first);
      const std::size_t first_column = dense_ + count_levels(table.second);
      const std::size_t levels = blocks_[table.second].levels;
      for (std::size_t cell = 0; cell < table.size; ++cell) {
        copy(first_row + (table.step == 0 ? cell : cell / levels), first_column + cell % levels,
             table.position + cell * (table.is_borrowed ? row_length_ : 1));
      }
    });
  }

 private:
  struct Table {
    std::size_t first;
    std::size_t second;
    std::size_t step;  ///< From one level of the first block to the next; 0 for a diagonal.
    std::size_t position;
    std::size_t size;
    /// A diagonal against plain indicators is the other block's products with the constant, which
    /// are summed anyway. `position` is then the first of those.
    bool is_borrowed;
  };

  /// The levels of the first `count` blocks.
  std::size_t count_levels(std::size_t count) const {
    std::size_t levels = 0;
    for (const IndicatorBlock& block : blocks_.first(count)) levels += block.levels;
    return levels;
  }

  MLR_NOINLINE void for_each_table(FunctionRef<void(const Table&)> visit) const {
    std::size_t position = count_levels(blocks_.size()) * row_length_;
    for (std::size_t a = 0; a < blocks_.size(); ++a) {
      for (std::size_t b = a; b < blocks_.size(); ++b) {
        const bool diagonal = blocks_[a].grouping == blocks_[b].grouping;
        const std::size_t size = blocks_[b].levels * (diagonal ? 1 : blocks_[a].levels);
        if (diagonal && constant_ && !(blocks_[a].has_values && blocks_[b].has_values)) {
          const std::size_t start = count_levels(blocks_[a].has_values ? a : b) * row_length_;
          visit(Table{a, b, 0, start + *constant_, size, true});
        } else {
          visit(Table{a, b, diagonal ? 0 : blocks_[b].levels, position, size, false});
          position += size;
        }
      }
    }
  }

  std::span<const IndicatorBlock> blocks_;
  std::size_t dense_ = 0;
  std::optional<std::size_t> constant_;
  std::size_t row_length_ = 0;
  std::size_t size_ = 0;
};

}  // namespace mlr::detail
