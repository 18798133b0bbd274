#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <mlr/core/level_code.hpp>
#include <mlr/core/result_limit.hpp>
#include <mlr/solver/rows/tile.hpp>

namespace mlr::detail {

/// A design's tiles, evaluated once and stored in row-major order for random access. Factors are
/// stored as level codes.
template <Scalar Real>
struct StoredRows {
  TileLayout layout;
  std::vector<std::size_t> columns;  ///< The tile columns that are not all ones.
  std::size_t width = 0;             ///< Values per row: those columns, then any weight.
  std::size_t groupings = 0;         ///< Codes per row.
  std::vector<Real> values;
  std::vector<LevelCode> codes;

  explicit StoredRows(const RowSource<Real>& source) : layout(source.layout()) {
    const auto reader = source.make_reader();
    for (std::size_t first = 0; first < source.rows(); first += tile_rows) {
      const Tile<Real> tile = reader->read(first, (std::min)(tile_rows, source.rows() - first));
      if (first == 0) allocate(tile, source.rows());
      for (std::size_t k = 0; k < width; ++k) {
        const Real* const from = k < columns.size() ? tile.columns[columns[k]] : tile.weights;
        for (std::size_t i = 0; i < tile.rows; ++i) values[(first + i) * width + k] = from[i];
      }
      for (std::size_t g = 0; g < groupings; ++g) {
        for (std::size_t i = 0; i < tile.rows; ++i)
          codes[(first + i) * groupings + g] = tile.codes[g][i];
      }
    }
  }

 private:
  void allocate(const Tile<Real>& tile, std::size_t rows) {
    for (std::size_t j = 0; j < tile.columns.size(); ++j) {
      if (tile.columns[j] != nullptr) columns.push_back(j);
    }
    width = columns.size() + (layout.weighted ? 1 : 0);
    groupings = tile.codes.size();
    require_result_cells(rows, width + groupings);
    values.resize(rows * width);
    codes.resize(rows * groupings);
  }
};

/// The stored rows at `indices`, in any order and with repeats, and a reader of them.
template <Scalar Real>
class SelectedRows final : public RowSource<Real>, public TileReader<Real> {
 public:
  /// The arguments must outlive their use.
  explicit SelectedRows(const StoredRows<Real>& stored, std::span<const std::size_t> selected = {})
      : indices(selected),
        stored_(stored),
        columns_(stored.layout.dense + stored.layout.indicator_blocks.size()),
        groupings_(stored.groupings),
        values_(stored.width * stride),
        codes_(stored.groupings * stride) {}

  std::span<const std::size_t> indices;

  std::size_t rows() const override { return indices.size(); }
  const TileLayout& layout() const override { return stored_.layout; }
  std::unique_ptr<TileReader<Real>> make_reader() const override {
    return std::make_unique<SelectedRows>(stored_, indices);
  }

  Tile<Real> read(std::size_t first, std::size_t count) override {
    gather(stored_.values, stored_.width, indices.subspan(first, count), values_);
    gather(stored_.codes, stored_.groupings, indices.subspan(first, count), codes_);
    const Real* next = values_.data();
    for (const std::size_t j : stored_.columns) columns_[j] = std::exchange(next, next + stride);
    for (std::size_t g = 0; g < groupings_.size(); ++g) groupings_[g] = &codes_[g * stride];
    return {count, columns_, groupings_, stored_.layout.weighted ? next : nullptr};
  }

 private:
  static constexpr std::size_t stride = tile_rows + 8;  // Keeps columns in different cache sets.

  template <std::copyable Value>
  static void gather(const std::vector<Value>& from, std::size_t width,
                     std::span<const std::size_t> rows, std::vector<Value>& to) {
    for (std::size_t i = 0; width > 0 && i < rows.size(); ++i) {
      for (std::size_t k = 0; k < width; ++k) to[k * stride + i] = from[rows[i] * width + k];
    }
  }

  const StoredRows<Real>& stored_;
  std::vector<const Real*> columns_;
  std::vector<const LevelCode*> groupings_;
  std::vector<Real> values_;
  std::vector<LevelCode> codes_;
};

}  // namespace mlr::detail
