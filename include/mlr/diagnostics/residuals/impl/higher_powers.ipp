#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/number_format.hpp>
#include <mlr/core/text.hpp>
#include <mlr/diagnostics/residuals/higher_powers.hpp>
#include <mlr/formula/deparse.hpp>

namespace mlr::detail {

inline bool is_call_to(const Expression& expression, std::string_view function) {
  return expression.kind == Expression::Kind::call && expression.text == function;
}

MLR_DECL const Expression& strip_identity(const Expression& expression) {
  const Expression* inner = &expression;
  while (inner->kind == Expression::Kind::parentheses || is_call_to(*inner, "I")) {
    inner = &inner->arguments.front();
  }
  return *inner;
}

/// A dense column that is `base` to the power `exponent`.
struct PowerColumn {
  const Expression* base = nullptr;
  double exponent = 1;
  std::size_t column = 0;
  std::string label{};  ///< Of its term.
};

inline PowerColumn parse_power(const Variable& variable, std::size_t column) {
  const Expression& inner = strip_identity(variable.expression);
  if (!is_power(inner) || inner.arguments.back().kind != Expression::Kind::number) {
    return {&inner, 1, column, variable.name};
  }
  return {&strip_identity(inner.arguments.front()), inner.arguments.back().number, column,
          variable.name};
}

/// The product of the lowest and the highest of a model's powers of one base.
inline HigherPower multiply_powers(const std::vector<PowerColumn>& powers) {
  const PowerColumn& lowest = *std::ranges::min_element(powers, {}, &PowerColumn::exponent);
  const PowerColumn& highest = *std::ranges::max_element(powers, {}, &PowerColumn::exponent);
  const std::string base = deparse(*lowest.base);
  const std::string term = concat({"I(", is_operation(*lowest.base) ? '(' + base + ')' : base, "^",
                                   format_number(lowest.exponent + highest.exponent, 15), ")"});
  const bool alone = powers.size() == 1;
  return {.left_column = lowest.column,
          .right_column = highest.column,
          .predictor = alone ? lowest.label : base,
          .test_name = alone ? "Square of " + lowest.label : "Higher power of " + base,
          .remedy = "add " + term};
}

MLR_DECL std::vector<HigherPower> find_higher_powers(const Terms& terms,
                                                     const DesignLayout& layout) {
  std::vector<HigherPower> result;
  std::map<std::string, std::size_t> index_of_base;
  std::vector<std::vector<PowerColumn>> powers_of_base;
  for (std::size_t t = 0; t < terms.terms.size(); ++t) {
    if (terms.terms[t].variables.size() != 1 || layout.terms[t].cells != 1) continue;
    const Variable& variable = terms.variables[terms.terms[t].variables.front()];
    const std::size_t first = layout.terms[t].first_column;
    const std::size_t last = first + layout.terms[t].products - 1;
    const std::string test_name = "Higher power in " + variable.name;
    const Expression& inner = strip_identity(variable.expression);
    if (is_call_to(inner, "poly")) {
      result.push_back(
          {first, last, variable.name, test_name, "raise the degree of " + variable.name});
    } else if (is_call_to(inner, "ns") || is_call_to(inner, "bs")) {
      // The supports of the first and the last B-spline need not overlap.
      result.push_back(
          {last, last, variable.name, test_name, "give " + variable.name + " more knots"});
    } else {
      const PowerColumn power = parse_power(variable, first);
      const auto [entry, inserted] =
          index_of_base.try_emplace(deparse(*power.base), powers_of_base.size());
      if (inserted) powers_of_base.emplace_back();
      powers_of_base[entry->second].push_back(power);
    }
  }
  for (const std::vector<PowerColumn>& powers : powers_of_base) {
    result.push_back(multiply_powers(powers));
  }
  return result;
}

}  // namespace mlr::detail
