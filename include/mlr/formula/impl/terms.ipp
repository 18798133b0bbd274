#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/text.hpp>
#include <mlr/formula/expression.hpp>
#include <mlr/formula/terms.hpp>

namespace mlr {

MLR_DECL bool contains(const Term& outer, const Term& inner) {
  return std::ranges::includes(outer.variables, inner.variables);
}

MLR_NOINLINE MLR_DECL std::string formula_text(const Terms& terms,
                                               std::span<const std::size_t> kept) {
  std::string right;
  const auto append = [&](const char* separator, std::size_t index) {
    const Variable& variable = terms.variables[index];
    const bool needs_parentheses = detail::is_operation(variable.expression);
    // A label shows `x > 3` bare, but among other terms it would capture its neighbours.
    right += detail::concat({right.empty() ? "" : separator, needs_parentheses ? "(" : "",
                             variable.name, needs_parentheses ? ")" : ""});
  };
  for (const std::size_t term : kept) {
    const std::vector<std::size_t>& variables = terms.terms.at(term).variables;
    for (const std::size_t index : variables) append(index == variables[0] ? " + " : ":", index);
  }
  for (const std::size_t offset : terms.offsets) append(" + ", offset);
  const std::string_view left =
      terms.response ? std::string_view(terms.variables[*terms.response].name) : "";
  return detail::concat({left, terms.response ? " ~ " : "~", right, right.empty() ? "1" : "",
                         terms.intercept ? "" : " - 1"});
}

}  // namespace mlr
