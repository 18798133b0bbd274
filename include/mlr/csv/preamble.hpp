#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/encoding.hpp>
#include <mlr/csv/errors.hpp>
#include <mlr/csv/layout_sample.hpp>
#include <mlr/csv/scanner.hpp>

// The rows above the header are skipped, so they must not be a table of their own.
namespace mlr::detail::csv {

/// Whether `row` could follow `first` in one table. Comments and `Key:,value` rows cannot.
inline bool continues_table(const SampleRow& first, const SampleRow& row) {
  const std::string_view key = row.cells[0].text;
  return row.cells.size() == first.cells.size() && !key.starts_with('#') && !key.ends_with(':');
}

/// Whether `rows`, which are equally wide, are a header and its data. Preamble rows are single
/// cells or pairs of a key and a value, so data shows in what they lack: three rows of three cells,
/// names that `header` repeats, a value where a key would be, or two values under one name.
MLR_COLD inline bool is_table_start(std::span<const SampleRow> rows, const SampleRow& header) {
  if (rows.size() < 2) return false;
  const SampleRow& names = rows[0];
  const auto is_as_full = [&](const SampleRow& row) {
    return row.filled_count == names.filled_count;
  };
  if (names.filled_count >= 3 && std::ranges::count_if(rows, is_as_full) >= 3) return true;
  const auto is_repeated = [&](const Cell& name) {
    return !name.text.empty() && std::ranges::count(header.cells, name.text, &Cell::text) > 0;
  };
  if (names.filled_count >= 2 && is_as_full(rows[1]) && is_value_cell(rows[1].cells[0]))
    return true;
  constexpr std::size_t max_compared = 64;
  const std::span first_names =
      std::span(names.cells).first((std::min)(names.extent, max_compared));
  if (std::ranges::count_if(first_names, is_repeated) >= 2) return true;
  for (std::size_t column = 0; column < first_names.size(); ++column) {
    if (names.cells[column].text.empty() || is_value_cell(names.cells[column])) continue;
    const auto has_value = [column](const SampleRow& row) {
      return is_value_cell(row.cells[column]);
    };
    const auto value_count = static_cast<std::size_t>(std::ranges::count_if(rows, has_value));
    if (value_count >= 2 && 2 * value_count >= rows.size()) return true;
  }
  return false;
}

inline std::string describe_table(const SampleRow& header) {
  const auto name = [&](std::size_t i) {
    return quote_text(escape_invalid_bytes(header.cells[i].text));
  };
  return join_first_items(header.extent, 4, name);
}

/// Throws DataError if the preamble of `sample`, whose text starts on `first_line`, holds a table.
MLR_COLD inline void check_preamble(const LayoutSample& sample, std::size_t first_line) {
  for (std::span<const SampleRow> preamble = sample.preamble(); !preamble.empty();
       preamble = preamble.subspan(1)) {
    const std::span<const SampleRow> rows(
        preamble.begin(), std::ranges::find_if_not(preamble, [&](const SampleRow& row) {
          return continues_table(preamble[0], row);
        }));
    if (!is_table_start(rows, sample.header())) continue;
    const std::size_t header_line = first_line + sample.header().line;
    throw_at_line(
        first_line + rows[0].line,
        {"a table with the columns ", describe_table(rows[0]), " starts here, and another with ",
         describe_table(sample.header()), " on line ", header_line,
         "; set CsvOptions::last_line to ", first_line + rows.back().next_line - 1,
         " to read the first, or header_line to ", header_line, " to read the second"});
  }
}

}  // namespace mlr::detail::csv
