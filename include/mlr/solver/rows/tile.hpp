#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <mlr/core/scalar.hpp>
#include <mlr/solver/gram/column_map.hpp>
#include <mlr/solver/tuning.hpp>

// How rows reach the solver: a few hundred at a time, so that X is never built.
namespace mlr::detail {

/// Consecutive columns of which each row touches one: the row's level code chooses it. It stands
/// for a factor's indicators, or for their products with one numeric column.
struct IndicatorBlock {
  std::size_t grouping = 0;  ///< Which of the tile's code arrays. Blocks may share one.
  std::size_t levels = 0;
  bool has_values = false;  ///< Otherwise the value is 1.
};

/// What every tile of a source holds. Its *raw columns* are numbered as follows: the dense ones, of
/// which the last is the response, and then each level of each indicator block.
struct TileLayout {
  std::size_t dense = 0;
  std::optional<std::size_t> constant{};  ///< A dense column that is all ones.
  std::vector<IndicatorBlock> indicator_blocks{};
  bool weighted = false;

  std::size_t response() const { return dense - 1; }

  std::size_t raw_columns() const {
    std::size_t count = dense;
    for (const IndicatorBlock& block : indicator_blocks) count += block.levels;
    return count;
  }

  /// Calls `visit(tile_column, its_raw_columns)` for the dense columns and then the blocks.
  template <std::invocable<std::size_t, ColumnRange> Visit>
  void for_each_column(Visit visit) const {
    ColumnRange raw;
    for (std::size_t j = 0; j < dense + indicator_blocks.size(); ++j) {
      raw = {raw.end(), j < dense ? 1 : indicator_blocks[j - dense].levels};
      visit(j, raw);
    }
  }
};

/// A view of up to `tile_rows` rows, valid until its reader is next used.
template <Scalar Real>
struct Tile {
  std::size_t rows = 0;
  /// The dense columns, then one entry for each indicator block. A null entry means a column of
  /// ones.
  std::span<const Real* const> columns{};
  /// One array for each grouping. Every code is a valid level.
  std::span<const std::int32_t* const> codes{};
  const Real* weights = nullptr;  ///< Null unless the layout is weighted.

  // The solver ignores the rest, which only the rows of a formula have.
  const Real* response = nullptr;  ///< With the offsets still in it.
  const Real* offsets = nullptr;   ///< Their sum, or null if the formula has none.
  /// In prediction, the rows that lack an input and hold zeros instead. Null if there is none.
  const bool* missing_rows = nullptr;
};

/// One thread's access to the rows of a RowSource.
template <Scalar Real>
class TileReader {
 public:
  virtual ~TileReader() = default;

  /// Rows [first, first + count), where `count` is at most `tile_rows`.
  virtual Tile<Real> read(std::size_t first, std::size_t count) = 0;
};

/// Rows that can be read in any order and more than once. The interface is virtual so that the
/// solver is compiled once for all sources; one call yields up to `tile_rows` rows.
template <Scalar Real>
class RowSource {
 public:
  virtual ~RowSource() = default;

  virtual std::size_t rows() const = 0;
  virtual const TileLayout& layout() const = 0;

  /// A reader for one thread. The source must outlive it, and must not move.
  virtual std::unique_ptr<TileReader<Real>> make_reader() const = 0;
};

}  // namespace mlr::detail
