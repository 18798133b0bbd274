#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/scalar.hpp>

namespace mlr::detail {

/// Consecutive columns.
struct ColumnRange {
  std::size_t first = 0;
  std::size_t count = 0;

  std::size_t end() const { return first + count; }
  bool holds(std::size_t column) const { return column - first < count; }

  /// The index of a column that is not in the range, among those that are not.
  std::size_t index_outside(std::size_t column) const {
    return column < first ? column : column - count;
  }
};

/// New columns as sparse combinations of old ones: the C of C'GC. It applies contrasts to raw
/// columns, and picks or reorders the columns of a model.
template <Scalar Real>
class ColumnMap {
 public:
  struct Entry {
    std::size_t source = 0;
    Real weight = 1;
  };

  /// Appends a new column.
  MLR_NOINLINE void add(std::span<const Entry> combination) {
    entries_.insert(entries_.end(), combination.begin(), combination.end());
    ends_.push_back(entries_.size());
  }

  /// Appends an old column as it is.
  void add(std::size_t source) {
    const Entry entry{source, 1};
    add({&entry, 1});
  }

  std::size_t size() const { return ends_.size(); }

  std::span<const Entry> operator[](std::size_t column) const {
    const std::size_t begin = column == 0 ? 0 : ends_[column - 1];
    return {entries_.data() + begin, ends_[column] - begin};
  }

  /// Whether this leaves `columns` old columns exactly as they are.
  bool is_identity(std::size_t columns) const {
    if (size() != columns || entries_.size() != columns) return false;
    for (std::size_t j = 0; j < columns; ++j) {
      if (ends_[j] != j + 1 || entries_[j].source != j || entries_[j].weight != 1) return false;
    }
    return true;
  }

 private:
  std::vector<Entry> entries_;
  std::vector<std::size_t> ends_;
};

}  // namespace mlr::detail
