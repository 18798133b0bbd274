#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/number_format.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/option_expression.hpp>
#include <mlr/formula/deparse.hpp>
#include <mlr/formula/parser.hpp>
#include <mlr/report/tables/statistic_format.hpp>
#include <mlr/report/tables/summary_blocks.hpp>
#include <mlr/report/tables/table_builder.hpp>

namespace mlr::detail {

MLR_DECL std::string wrap_formula(std::string_view formula, std::string_view prefix) {
  constexpr std::size_t cutoff = 60;
  return deparse_formula(parse_formula(formula), prefix, cutoff);
}

MLR_COLD MLR_DECL std::string format_weights_argument(std::string_view weights) {
  const std::optional<Expression> expression = try_parse_expression(weights);
  return concat({", weights = ", expression ? deparse(*expression) : deparse_name(weights)});
}

MLR_DECL std::string format_call(std::string_view formula, std::string_view weights) {
  return concat({wrap_formula(formula, "lm(formula = "),
                 weights.empty() ? std::string() : format_weights_argument(weights), ")"});
}

MLR_DECL std::string format_named_values(std::span<const std::string> names,
                                         std::span<const double> values) {
  assert(names.size() == values.size());
  const std::vector<std::string> cells = format_numbers(values, 4);
  const std::size_t width = (std::max)(get_max_width(names), get_max_width(cells));
  const std::size_t per_line = (std::max)(std::size_t{1}, line_width / (width + 1));
  std::string out;
  for (std::size_t first = 0; first < cells.size(); first += per_line) {
    const std::size_t count = (std::min)(per_line, cells.size() - first);
    for (const std::span<const std::string> line : {names, std::span(cells)}) {
      for (const std::string& cell : line.subspan(first, count)) {
        append_cell(out, cell, width, Align::right);
        append_text(out, " ");
      }
      append_text(out, "\n");
    }
  }
  return out;
}

MLR_DECL std::string format_quartiles(std::span<const double> quartiles) {
  const std::array<std::string, 5> names = {"Min", "1Q", "Median", "3Q", "Max"};
  return format_named_values(names, round_to_largest(quartiles));
}

MLR_DECL TextTable make_coefficient_table(const std::vector<std::string>& names,
                                          std::vector<double> values) {
  constexpr int digits = 4;
  constexpr std::array<const char*, 4> headers = {"Estimate", "Std. Error", "t value", "Pr(>|t|)"};
  const std::size_t count = names.size();
  assert(values.size() == headers.size() * count);
  for (std::size_t i = count; i < values.size(); ++i) {
    if (is_missing(values[i % count])) values[i] = missing<double>;
  }
  const std::span<const double> estimates_and_errors(values.data(), 2 * count);
  const std::span<const double> t_values(values.data() + 2 * count, count);
  const std::span<const double> p_values(values.data() + 3 * count, count);
  // Estimates and errors share the decimals that give the smallest four digits, and at least one.
  double smallest = 100;
  for (const double value : estimates_and_errors) {
    if (is_finite(value) && value != 0) smallest = (std::min)(smallest, std::abs(value));
  }
  const int decimals = digits - 1 - static_cast<int>(std::floor(std::log10(smallest)));
  std::array<std::vector<std::string>, 3> cells = {
      format_numbers(round_to_decimals(estimates_and_errors, decimals), digits),
      format_numbers(round_to_decimals(t_values, digits - 1), digits),
      format_p_values(p_values, digits - 1)};
  TextTable table{names, std::vector<TextColumn>(headers.size())};
  for (std::size_t c = 0; c < headers.size(); ++c) {
    TextColumn& column = table.columns[c];
    std::string* const source = c < 2 ? cells[0].data() + c * count : cells[c - 1].data();
    column.header = headers[c];
    column.cells = std::vector<std::string>(count);
    for (std::size_t i = 0; i < count; ++i) {
      column.cells[i].swap(source[i]);
      // Only an aliased coefficient is NA.
      if (is_missing(values[c * count + i]) && !is_missing(values[i])) column.cells[i] = "NaN";
    }
  }
  add_significance_codes(table, p_values);
  return table;
}

}  // namespace mlr::detail
