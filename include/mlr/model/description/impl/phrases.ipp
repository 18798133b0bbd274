#pragma once

#include <cmath>
#include <numbers>

#include <mlr/core/number_format.hpp>
#include <mlr/core/text.hpp>
#include <mlr/model/description/phrases.hpp>

namespace mlr::detail {

MLR_DECL std::string format_for_prose(double value) { return format_number(value, 4); }

MLR_DECL std::string format_list(std::span<const std::string> items) {
  if (items.size() < 2) return join(items, "");
  return concat({join(items.first(items.size() - 1), ", "), " and ", items.back()});
}

MLR_DECL std::string format_short_list(std::vector<std::string> items) {
  constexpr std::size_t max_items = 6;
  if (items.size() <= max_items) return format_list(items);
  items[max_items - 1] = concat({items.size() - max_items + 1, " more"});
  return format_list({items.data(), max_items});
}

MLR_DECL bool is_unary_call(const Expression& expression, std::string_view function) {
  return expression.kind == Expression::Kind::call && expression.text == function &&
         expression.arguments.size() == 1;
}

/// Whether `call` has the same labels as its first argument.
MLR_DECL bool preserves_labels(const Expression& call) {
  for (const char* function : {"factor", "as.factor", "ordered", "as.ordered"}) {
    if (is_unary_call(call, function)) return true;
  }
  return call.kind == Expression::Kind::call && (call.text == "C" || call.text == "relevel") &&
         call.arguments.front().argument_name.empty();
}

MLR_DECL std::string format_factor_name(const Expression& expression) {
  const Expression* inner = &expression;
  while (preserves_labels(*inner)) inner = &inner->arguments.front();
  return is_operation(*inner) ? concat({"(", deparse(*inner), ")"}) : deparse(*inner);
}

MLR_DECL double get_exponent(const Expression& expression, const Expression& column) {
  if (!is_unary_call(expression, "I") || column.kind != Expression::Kind::name) return 0;
  const Expression& power = expression.arguments[0];
  const bool matches = is_power(power) && power.arguments[0].kind == Expression::Kind::name &&
                       power.arguments[0].text == column.text &&
                       power.arguments[1].kind == Expression::Kind::number;
  return matches ? power.arguments[1].number : 0;
}

MLR_DECL std::optional<Logarithm> match_logarithm(const Expression& expression) {
  if (expression.arguments.size() != 1 || expression.arguments[0].kind != Expression::Kind::name) {
    return std::nullopt;
  }
  const std::string& column = expression.arguments[0].text;
  if (is_unary_call(expression, "log")) return Logarithm{column, 1};
  if (is_unary_call(expression, "log2")) return Logarithm{column, std::numbers::ln2};
  if (is_unary_call(expression, "log10")) return Logarithm{column, std::numbers::ln10};
  return std::nullopt;
}

MLR_DECL std::string describe_change(double amount) {
  return concat(
      {amount < 0 ? "a decrease of " : "an increase of ", format_for_prose(std::abs(amount))});
}

MLR_DECL std::string describe_percent_change(const Logarithm& response, double amount) {
  const double log_ratio = amount * response.log_of_base;
  const bool as_ratio = std::abs(log_ratio) > 1;
  const double value = as_ratio ? std::exp(log_ratio) : 100 * std::abs(std::expm1(log_ratio));
  return concat({"the geometric mean of ", response.column, " is ", format_for_prose(value),
                 as_ratio ? " times as large" : (amount < 0 ? "% lower" : "% higher")});
}

MLR_DECL std::string get_trend_name(std::size_t degree) {
  if (degree > 3) return concat({"trend of degree ", degree});
  if (degree == 3) return "cubic trend";
  return degree == 1 ? "linear trend" : "quadratic trend";
}

MLR_DECL std::string describe_significance(bool significant, double p, double alpha) {
  // The rounded p-value must differ from the rounded alpha.
  int digits = 3;
  while (digits < 17 && format_number(p, digits) == format_number(alpha, digits)) ++digits;
  return concat({"the coefficient is ", significant ? "" : "not ",
                 "significantly different from 0 at the ", format_general(100 * alpha),
                 "% level (p ", p < 1e-15 ? "< 1e-15" : concat({"= ", format_number(p, digits)}),
                 ")"});
}

MLR_DECL std::string CoefficientComparison::format_phrase(const std::string& quantity) const {
  if (kind == Kind::step) return concat({"the change in ", quantity, " per unit of ", from});
  if (kind == Kind::trend) return concat({"the ", from, " in ", quantity, " ", against});
  return concat({"the difference in ", quantity, " (its value ", from, " minus ",
                 against.starts_with("for ") ? "that " : "", against, ")"});
}

MLR_DECL std::string CoefficientComparison::format_clause(const std::string& quantity,
                                                          double amount) const {
  if (kind == Kind::trend)
    return concat({format_phrase(quantity), " is ", format_for_prose(amount)});
  if (kind == Kind::step) {
    return concat({"each increase of 1 in ", from, " is associated with ", describe_change(amount),
                   " in ", quantity});
  }
  return concat({quantity, " is ", format_for_prose(std::abs(amount)),
                 amount < 0 ? " lower " : " higher ", from, " than ", against});
}

}  // namespace mlr::detail
