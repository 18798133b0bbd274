#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/transforms/time_functions.hpp>

namespace mlr::detail {

MLR_COLD MLR_DECL std::string format_date_fields(long long year, long long month, long long day) {
  NumberBuffer buffer;
  char* const out = write_field(write_field(buffer.data(), '\0', year, 4), '-', month, 2);
  return {buffer.data(), write_field(out, '-', day, 2)};
}

/// The date that arithmetic such as 2020-01-03, 3/1/2020 or `d - 2020-01-03` spells, or else empty.
MLR_COLD MLR_DECL std::string find_unquoted_date(const Expression& expression) {
  using Kind = Expression::Kind;
  const std::string& separator = expression.text;
  if (expression.kind != Kind::binary || !contains_word("- /", separator)) return "";
  std::array<double, 3> parts{};  // From the right.
  std::size_t count = 0;
  const Expression* rest = &expression;
  while (rest != nullptr && count < parts.size()) {
    const bool is_binary = rest->kind == Kind::binary;
    const Expression& part = is_binary ? rest->arguments.back() : *rest;
    if (part.kind != Kind::number || part.number != std::floor(part.number)) return "";
    if (is_binary && count < 2 && rest->text != separator) return "";
    parts[count++] = part.number;
    rest = is_binary ? &rest->arguments.front() : nullptr;
  }
  const auto is_year = [](double part) { return part >= 1000 && part <= 9999; };
  const auto is_day = [](double part) { return part >= 1 && part <= 31; };
  if (count == 2) parts = {1, parts[0], separator == "-" && parts[0] <= 12 ? parts[1] : 0};
  if (is_year(parts[0])) std::swap(parts[0], parts[2]);
  if (!is_year(parts[2]) || !is_day(parts[1]) || !is_day(parts[0])) return "";
  if (parts[1] > 12) std::swap(parts[0], parts[1]);
  return format_date_fields(std::llround(parts[2]), std::llround(parts[1]), std::llround(parts[0]));
}

MLR_COLD MLR_DECL void reject_unquoted_dates(std::string_view text, const Expression& call) {
  std::vector<const Expression*> pending{&call};
  while (!pending.empty()) {
    const Expression& expression = *pending.back();
    pending.pop_back();
    if (const std::string date = find_unquoted_date(expression); !date.empty()) {
      throw_formula_error(text, expression.position,
                          concat({Quoted{deparse(expression)},
                                  " is arithmetic; write a date in quotes, as \"", date, "\""}));
    }
    if (&expression == &call || expression.kind == Expression::Kind::parentheses ||
        (expression.kind == Expression::Kind::call && expression.text == "c")) {
      for (const Expression& argument : expression.arguments) pending.push_back(&argument);
    }
  }
}

}  // namespace mlr::detail
