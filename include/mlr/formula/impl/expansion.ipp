#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/indices.hpp>
#include <mlr/core/text.hpp>
#include <mlr/core/tree.hpp>
#include <mlr/formula/deparse.hpp>
#include <mlr/formula/expansion.hpp>
#include <mlr/formula/expression.hpp>
#include <mlr/formula/position.hpp>
#include <mlr/formula/term_algebra.hpp>
#include <mlr/formula/term_key.hpp>
#include <mlr/formula/terms.hpp>
#include <mlr/formula/variable_table.hpp>

namespace mlr::detail {

/// The position of the first variable on the right that is spelt like the response.
MLR_COLD inline std::size_t find_response_on_right(const Expression& side,
                                                   std::string_view response) {
  const auto is_variable = [](const Expression& node) {
    return node.kind == Expression::Kind::name || node.kind == Expression::Kind::call;
  };
  std::size_t position = std::string::npos;
  const auto match = [&](const Expression& node) {
    if (is_variable(node) && equal_ignoring_case(deparse(node), response))
      position = (std::min)(position, node.position);
  };
  for_each_node(side, match, is_variable);
  return position;
}

/// Copies to `terms` the response and the variables that `keys` use; the others occur only in
/// removed terms. Returns the new index of each variable of `table` that is copied.
MLR_COLD inline std::vector<std::size_t> copy_used_variables(const VariableTable& table,
                                                             const TermKeys& keys, Terms& terms) {
  std::vector<std::size_t> indices(table.size());
  if (terms.response) indices[*terms.response] = 1;
  for (const TermKey& key : keys) {
    for (std::size_t k = 0; k < get_degree(key); ++k) indices[get_variable(key, k)] = 1;
  }
  terms.variables.reserve(table.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (std::exchange(indices[i], terms.variables.size()) != 0)
      terms.variables.push_back({table.expression(i), table.name(i)});
  }
  return indices;
}

/// Writes the label of `term` from its variables. If one is an offset, adds that to `terms`
/// instead, and returns false. As in R, `(a + offset(z)) * b` keeps the offset and does not cross
/// it. One that occurs only in an interaction would be lost. Terms come by degree, so those that
/// stand alone are known by then.
inline bool write_label(const ParsedFormula& formula, Term& term, Terms& terms) {
  if (term.variables[0] == terms.response) {
    const std::string& response = terms.variables[*terms.response].name;
    throw_formula_error(
        formula.text, find_response_on_right(formula.predictors, response),
        {"the response ", Quoted{response}, " is also a predictor; remove it from the right side"});
  }
  for (const std::size_t v : term.variables) {
    if (is_offset(terms.variables[v].expression)) {
      if (term.variables.size() == 1) terms.offsets.push_back(v);
      if (std::ranges::count(terms.offsets, v) > 0) return false;
      throw_formula_error(formula.text, terms.variables[v].expression.position,
                          "an offset cannot be part of an interaction; add it by itself with +");
    }
    if (!term.label.empty()) append_text(term.label, ":");
    append_text(term.label, terms.variables[v].name);
  }
  return true;
}

MLR_NOINLINE MLR_DECL Terms expand_terms(const ParsedFormula& formula, FormulaColumns columns) {
  VariableTable table(formula, columns);
  TermAlgebra algebra(formula, table);
  const TermKeys keys = algebra.expand(formula.predictors);

  Terms terms{.intercept = algebra.intercept()};
  terms.terms.reserve(keys.size());
  if (formula.response) terms.response = 0;
  const std::vector<std::size_t> indices = copy_used_variables(table, keys, terms);
  std::vector<std::size_t> order = make_indices(keys.size());
  const auto precedes = [&](std::size_t a, std::size_t b) {
    return std::pair(get_degree(keys[a]), a) < std::pair(get_degree(keys[b]), b);
  };
  if (!std::ranges::is_sorted(order, precedes)) sort_indices(order, precedes);
  for (const std::size_t i : order) {
    Term term{std::vector<std::size_t>(get_degree(keys[i]))};
    for (std::size_t k = 0; k < term.variables.size(); ++k)
      term.variables[k] = indices[get_variable(keys[i], k)];
    if (!write_label(formula, term, terms)) continue;
    algebra.add_work(term.label.size(), formula.predictors);
    terms.terms.push_back(std::move(term));
  }
  return terms;
}

}  // namespace mlr::detail
