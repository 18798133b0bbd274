#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/number_format.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/data/data_frame.hpp>
#include <mlr/report/markup/document.hpp>

namespace mlr {

/// The number of rows that `to_string(frame)` and `operator<<` print.
inline constexpr std::size_t default_printed_rows = 10;

namespace detail {

inline constexpr int printed_cell_digits = 7;

/// True if the first `values` of `column` are all integers, and R's format would round one of them.
template <Scalar T>
bool has_rounded_integers(const BasicColumn<T>& column, std::span<const double> values) {
  if (choose_common_format(values, printed_cell_digits).notation == std::chars_format::fixed)
    return false;
  bool is_rounded = false;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (is_missing(values[row]) || values[row] == 0) continue;
    const T value = column.values()[row];
    const bool is_spelled = !Access::spelling(column, row).empty();
    const bool is_exact =
        is_finite(value) && std::abs(value) * epsilon<T> < 2 && get_integer_magnitude(value) != 0;
    if (!is_spelled && !is_exact) return false;
    const std::string digits = column.text(row).substr(value < 0 ? 1 : 0);
    is_rounded =
        is_rounded || digits.find_first_not_of('0', printed_cell_digits) != std::string::npos;
  }
  return is_rounded;
}

/// The first `row_count` cells as R prints them, except that times and identifiers are in full.
template <Scalar T>
std::vector<std::string> format_cells(const BasicColumn<T>& column, std::size_t row_count) {
  std::vector<std::string> cells(row_count);
  if (!column.is_numeric()) {
    for (std::size_t row = 0; row < row_count; ++row) {
      // The brackets distinguish a missing label from the label "NA".
      const bool bracketed = column.type() == ColumnType::factor && column.is_missing(row);
      cells[row] = bracketed ? "<NA>" : column.label(row);
    }
    return cells;
  }
  const std::span<const T> first = column.values().first(row_count);
  const std::vector<double> values(first.begin(), first.end());
  const bool in_full = column.time_unit() != TimeUnit::none || has_rounded_integers(column, values);
  cells = format_numbers(values, printed_cell_digits);
  for (std::size_t row = 0; row < row_count; ++row) {
    if (in_full || !Access::spelling(column, row).empty()) cells[row] = column.text(row);
  }
  return cells;
}

template <Scalar T>
void write_result(Document& out, const BasicDataFrame<T>& frame,
                  std::size_t max_rows = default_printed_rows) {
  const std::size_t row_count = (std::min)(max_rows, frame.rows());
  TextTable table;
  for (std::size_t row = 0; row < row_count; ++row) table.row_names.push_back(frame.row_name(row));
  for (std::size_t i = 0; i < frame.cols(); ++i) {
    if (i == frame.row_name_column()) continue;
    table.columns.push_back({frame.names()[i], format_cells(frame.columns()[i], row_count)});
  }
  out.add_table(table);
  if (frame.rows() == 0) out.add_paragraph({"<0 rows>"});
  const std::size_t omitted = frame.rows() - row_count;
  if (omitted > 0) out.add_paragraph({"... ", omitted, omitted == 1 ? " more row" : " more rows"});
}

MLR_INSTANTIATE(REPORT, void write_result(Document&, const DataFrame&, std::size_t));

}  // namespace detail

/// The first `max_rows` rows of `frame` as R prints them, and then a line that counts the others.
template <Scalar T>
std::string to_string(const BasicDataFrame<T>& frame, Format format, std::size_t max_rows) {
  return detail::Document::build(
      format, [&](detail::Document& out) { write_result(out, frame, max_rows); });
}

}  // namespace mlr
