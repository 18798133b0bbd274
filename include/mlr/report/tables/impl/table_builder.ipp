#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/number_format.hpp>
#include <mlr/report/tables/statistic_format.hpp>
#include <mlr/report/tables/table_builder.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL TextColumn& add_column(TextTable& table, std::string_view header,
                                             std::span<const double> values,
                                             const ColumnStyle& style) {
  using Rounding = ColumnStyle::Rounding;
  std::vector<double> rounded;
  if (style.rounding == Rounding::to_decimals) rounded = round_to_decimals(values, style.decimals);
  if (style.rounding == Rounding::to_largest) rounded = round_to_largest(values);
  TextColumn& column = table.columns.emplace_back();
  column.header = header;
  column.cells = style.rounding == Rounding::p_value
                     ? format_p_values(values, style.digits)
                     : format_numbers(rounded.empty() ? values : rounded, style.digits);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (is_missing(values[i])) column.cells[i] = style.missing_text;
  }
  return column;
}

MLR_DECL void add_significance_codes(TextTable& table, std::span<const double> p_values) {
  bool any_significant = false;
  std::size_t width = 0;
  for (const double p : p_values) {
    any_significant = any_significant || (!is_missing(p) && p < 0.1);
    width = (std::max)(width, get_significance_code(p).size());
  }
  if (!any_significant) return;
  std::vector<std::string> cells(p_values.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    append_cell(cells[i], get_significance_code(p_values[i]), width, Align::left);
  }
  table.columns.emplace_back().cells.swap(cells);
  table.legend = significance_legend;
}

MLR_DECL void mark_best(TextColumn& column, std::optional<std::size_t> best) {
  column.header += ' ';
  for (std::size_t i = 0; i < column.cells.size(); ++i) column.cells[i] += i == best ? '*' : ' ';
}

}  // namespace mlr::detail
