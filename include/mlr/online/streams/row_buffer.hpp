#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/data/data_frame.hpp>
#include <mlr/online/streams/cell.hpp>
#include <mlr/online/streams/schema.hpp>

namespace mlr::detail {

/// Collects single rows that have the same cells in the same order, until they make a frame.
template <Scalar T>
class RowBuffer {
 public:
  using Row = std::span<const BasicCell<T>>;

  RowBuffer() = default;

  /// For rows like `row`, keeping these of its columns.
  RowBuffer(Row row, const std::vector<ColumnSchema>& columns, std::size_t capacity)
      : capacity_(capacity) {
    for (const BasicCell<T>& cell : row) names_.emplace_back(cell.name);
    const BasicDataFrame<T> header(names_, std::vector<BasicColumn<T>>(names_.size()));
    for (const ColumnSchema& column : columns) {
      const std::size_t cell = header.position(column.name);
      slots_.push_back({cell, column.type, row[cell].time_unit, std::vector<T>(capacity)});
    }
  }

  /// A frame of this one row.
  static BasicDataFrame<T> make_frame(Row row) {
    RowBuffer buffer(row, {}, 1);
    for (std::size_t i = 0; i < row.size(); ++i)
      buffer.slots_.push_back({i, row[i].type, row[i].time_unit, {0}});
    buffer.push(row);
    return buffer.to_frame();
  }

  std::size_t rows() const { return rows_; }
  bool is_full() const { return rows_ == capacity_; }

  /// Whether `row` has the names, types and time units of the buffer.
  bool matches(Row row) const {
    if (capacity_ == 0 || !std::ranges::equal(row, names_, {}, &BasicCell<T>::name)) return false;
    return std::ranges::all_of(slots_, [&](const Slot& slot) {
      const BasicCell<T>& cell = row[slot.cell];
      return (cell.type == slot.type && cell.time_unit == slot.time_unit) ||
             is_missing(cell.number);
    });
  }

  void push(Row row) {
    for (Slot& slot : slots_) {
      const BasicCell<T>& cell = row[slot.cell];
      slot.values[rows_] = cell.number;
      if (slot.time_unit != TimeUnit::none) {
        slot.times.resize(capacity_);
        slot.times[rows_] = Access::exact_time(cell);
      }
      if (Access::exact_magnitude(cell) != 0) slot.magnitudes.resize(capacity_);
      if (!slot.magnitudes.empty()) slot.magnitudes[rows_] = Access::exact_magnitude(cell);
      if (slot.type != ColumnType::factor || is_missing(cell.number)) continue;
      key_ = cell.label;
      slot.values[rows_] =
          slot.code_by_label.try_emplace(key_, static_cast<T>(slot.code_by_label.size()))
              .first->second;
    }
    ++rows_;
  }

  BasicDataFrame<T> to_frame() const {
    std::vector<std::string> names;
    std::vector<BasicColumn<T>> columns;
    for (const Slot& slot : slots_) {
      names.push_back(names_[slot.cell]);
      columns.push_back(make_column(slot));
    }
    return {std::move(names), std::move(columns)};
  }

  void clear() {
    rows_ = 0;
    for (Slot& slot : slots_) slot.code_by_label.clear();
  }

 private:
  struct Slot {
    std::size_t cell = 0;
    ColumnType type = ColumnType::numeric;
    TimeUnit time_unit = TimeUnit::none;
    std::vector<T> values{};  ///< Numbers, or codes, which are too few to be rounded.
    std::vector<std::uint64_t> magnitudes{};  ///< Empty until a cell has an `exact_magnitude`.
    std::vector<Working<T>> times{};          ///< Empty unless it has a `time_unit`.
    std::unordered_map<std::string, T> code_by_label{};
  };

  BasicColumn<T> make_column(const Slot& slot) const {
    if (slot.time_unit != TimeUnit::none)
      return make_time_column<T>({slot.times.data(), slot.times.data() + rows_}, slot.time_unit);
    if (slot.type == ColumnType::numeric) {
      CellSpellings spellings;
      for (std::size_t i = 0; i < rows_ && !slot.magnitudes.empty(); ++i) {
        if (slot.magnitudes[i] != 0)
          spellings.add_integer(i, slot.values[i] < 0, slot.magnitudes[i]);
      }
      return Access::with_spellings(
          BasicColumn<T>::numeric({slot.values.data(), slot.values.data() + rows_}),
          std::move(spellings));
    }
    std::vector<LevelCode> codes = convert_to_codes<T>({slot.values.data(), rows_});
    if (slot.type == ColumnType::logical) return BasicColumn<T>::logical(std::move(codes));
    std::vector<std::string> levels(slot.code_by_label.size());
    for (const auto& [label, code] : slot.code_by_label)
      levels[static_cast<std::size_t>(code)] = label;
    // A push that threw may have left a label that no row has.
    LabelSet labels;
    for (const std::string& label : levels) labels.add(label);
    levels = labels.make_sorted_levels(codes);
    return BasicColumn<T>::factor(std::move(codes), std::move(levels));
  }

  std::vector<std::string> names_;
  std::vector<Slot> slots_;
  std::size_t capacity_ = 0;
  std::size_t rows_ = 0;
  std::string key_;  // Kept, so that looking up a long label does not allocate.
};

}  // namespace mlr::detail
