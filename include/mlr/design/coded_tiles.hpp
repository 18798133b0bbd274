#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/design/design_rows.hpp>
#include <mlr/design/transforms/evaluator.hpp>
#include <mlr/solver/rows/tile.hpp>

namespace mlr::detail {

/// Reads a design's tiles with their contrasts multiplied out: one column for each coefficient, and
/// then the response. A column that needs no arithmetic is not copied, and none is null.
template <Scalar T>
class CodedTiles {
 public:
  using Real = Working<T>;

  /// The rows must outlive this.
  explicit CodedTiles(const DesignRows<T>& rows);

  Tile<Real> read(std::size_t first, std::size_t count);

 private:
  struct Contribution {
    std::size_t column;
    Real weight;
  };

  Real* ones() const { return sums_[columns_.size()]; }

  /// Adds a tile column to the coded ones that use raw column `raw`, or `raw` + `codes[i]` in row
  /// i.
  void accumulate(const Real* values, std::size_t raw, const std::int32_t* codes,
                  std::size_t count) {
    if (codes == nullptr && contributions_[raw].empty()) return;
    for (std::size_t i = 0; i < count; ++i) {
      const Real value = values != nullptr ? values[i] : 1;
      for (const Contribution& target :
           contributions_[raw + (codes != nullptr ? static_cast<std::size_t>(codes[i]) : 0)]) {
        sums_[target.column][i] += target.weight * value;
      }
    }
  }

  const TileLayout* layout_;
  std::unique_ptr<TileReader<Real>> reader_;
  std::vector<std::vector<Contribution>> contributions_;     ///< By raw column.
  std::vector<std::pair<std::size_t, std::size_t>> direct_;  ///< A coded column and its raw column.
  std::vector<std::size_t> summed_;
  std::vector<const Real*> columns_;
  Scratch<Real> sums_;
};

template <Scalar T>
CodedTiles<T>::CodedTiles(const DesignRows<T>& rows)
    : layout_(&rows.layout()),
      reader_(rows.make_reader()),
      contributions_(layout_->raw_columns()),
      columns_(Access::column_map(rows.spec().coding()).size()),
      sums_(columns_.size() + 1, rows.rows()) {
  std::fill_n(ones(), sums_.stride(), Real{1});
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    const auto entries = Access::column_map(rows.spec().coding())[j];
    if (entries.size() == 1 && entries[0].weight == 1 && entries[0].source < layout_->dense) {
      direct_.emplace_back(j, entries[0].source);
      continue;
    }
    summed_.push_back(j);
    columns_[j] = sums_[j];
    for (const auto& entry : entries) contributions_[entry.source].push_back({j, entry.weight});
  }
}

template <Scalar T>
auto CodedTiles<T>::read(std::size_t first, std::size_t count) -> Tile<Real> {
  const Tile<Real> raw = reader_->read(first, count);
  for (const auto& [j, source] : direct_) {
    const Real* const values = raw.columns[source];
    columns_[j] = values != nullptr ? values : ones();
  }
  for (const std::size_t j : summed_) std::fill_n(sums_[j], count, Real{0});
  std::size_t column = 0;
  for (; column < layout_->dense; ++column) accumulate(raw.columns[column], column, nullptr, count);
  std::size_t first_level = layout_->dense;
  for (const IndicatorBlock& block : layout_->indicator_blocks) {
    accumulate(raw.columns[column++], first_level, raw.codes[block.grouping], count);
    first_level += block.levels;
  }
  return {count, columns_, {}, raw.weights, raw.response, raw.offsets, raw.missing_rows};
}

MLR_INSTANTIATE(DESIGN, class CodedTiles<double>);

}  // namespace mlr::detail
