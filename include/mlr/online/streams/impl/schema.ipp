#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include <mlr/online/streams/schema.hpp>

namespace mlr::detail {

/// Sorted levels stay sorted. A declared order is kept, with any other levels after it.
MLR_DECL std::vector<std::string> unite_levels(const ColumnSchema& a, const ColumnSchema& b) {
  const auto is_sorted = [](const ColumnSchema& column) {
    return !column.ordered && std::ranges::is_sorted(column.levels, level_less);
  };
  std::vector<std::string> levels;
  if (is_sorted(a) && is_sorted(b)) {
    std::ranges::set_union(a.levels, b.levels, std::back_inserter(levels), level_less);
    return levels;
  }
  const bool is_b_first = is_sorted(a) || (b.ordered && !a.ordered);
  levels = (is_b_first ? b : a).levels;
  return add_labels(levels, (is_b_first ? a : b).levels);
}

/// Dates and timestamps are converted to one unit, but plain numbers must be on its scale already.
MLR_DECL void merge_time_unit(ColumnSchema& column, const ColumnSchema& other) {
  if (!column.has_values && (other.has_values || other.time_unit != TimeUnit::none)) {
    column.time_unit = other.time_unit;
    column.first_value = other.first_value;
  }
  const bool is_plain = column.time_unit == TimeUnit::none;
  if (!other.has_values || is_plain == (other.time_unit == TimeUnit::none)) return;
  const ColumnSchema& times = is_plain ? other : column;
  require_same_time_scale(column.name, times.first_value, times.time_unit,
                          (is_plain ? column : other).first_value);
}

MLR_DECL const char* describe_cells(ColumnType type) {
  if (type == ColumnType::numeric) return "numbers";
  return type == ColumnType::logical ? "true and false" : "labels";
}

MLR_DECL void merge_column(ColumnSchema& column, const ColumnSchema& other) {
  if (column.type != other.type || column.ordered != other.ordered) {
    const bool is_replaced =
        !column.has_values && (other.has_values || column.type == ColumnType::numeric);
    const ColumnSchema discarded = is_replaced ? std::exchange(column, other) : other;
    // Missing markers are labels once the column turns out to hold text.
    if (!discarded.has_values && discarded.type == ColumnType::numeric &&
        column.type == ColumnType::factor && !column.ordered) {
      column.levels = unite_levels(column, discarded);
    }
    if (is_replaced || !other.has_values) return;
  }
  if (column.type != other.type) {
    throw_error<DataError>({"column ", Quoted{column.name}, " holds ", describe_cells(other.type),
                            " here, but ", describe_cells(column.type),
                            " in earlier rows; give it one type throughout",
                            other.doubt.empty() ? "" : ": ", other.doubt});
  }
  if (column.ordered && other.ordered && column.levels != other.levels) {
    throw_error<DataError>({"column ", Quoted{column.name},
                            " is ordered, but its levels differ from those of earlier rows; list "
                            "all of them every time"});
  }
  if (column.levels != other.levels) column.levels = unite_levels(column, other);
  merge_time_unit(column, other);
  column.has_values = column.has_values || other.has_values;
  if (column.has_values && column.type == ColumnType::numeric) column.levels.clear();
  column.ordered = column.ordered || other.ordered;
  if (column.doubt.empty()) column.doubt = other.doubt;
  if (column.levels.size() <= max_design_columns) return;
  throw_error<TooManyLevels>({"column ", Quoted{column.name}, " has more than ", max_design_columns,
                              " levels, the limit (max_design_columns)",
                              column.doubt.empty() ? "; is it an identifier?" : ": ",
                              column.doubt});
}

MLR_DECL void merge_schema(Schema& schema, const Schema& other) {
  if (schema.empty()) schema = other;
  if (other.empty()) return;
  schema.ignores_spellings |= other.ignores_spellings;
  const auto list_names = [](const Schema& source) {
    return extract_field(source.columns, &ColumnSchema::name);
  };
  const std::vector<double> indices =
      find_label_indices<double>(list_names(schema), list_names(other), -1);
  if (indices.size() != other.columns.size() || std::ranges::count(indices, -1) > 0) {
    throw_error<DataError>({"the formula reads the columns ", join(list_names(other), ", "),
                            " here, but ", join(list_names(schema), ", "), " in earlier rows"});
  }
  for (std::size_t i = 0; i < indices.size(); ++i) {
    merge_column(schema.columns[i], other.columns[static_cast<std::size_t>(indices[i])]);
  }
}

}  // namespace mlr::detail
