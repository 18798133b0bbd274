#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/ordered_set.hpp>
#include <mlr/core/text.hpp>
#include <mlr/core/tree.hpp>
#include <mlr/formula/deparse.hpp>
#include <mlr/formula/expansion.hpp>
#include <mlr/formula/expression.hpp>
#include <mlr/formula/limits.hpp>
#include <mlr/formula/parser.hpp>
#include <mlr/formula/position.hpp>
#include <mlr/formula/terms.hpp>
#include <mlr/formula/update.hpp>

namespace mlr::detail {

/// One `side` of `change` as text, with `old_side` in place of each dot.
inline std::string replace_dots(const ParsedFormula& change, Expression side,
                                const Expression& old_side) {
  const std::size_t old_size = deparse(old_side).size();
  std::size_t inserted_bytes = 0;
  const auto replace = [&](Expression& node, bool is_operand) {
    if (!is_dot(node)) return;
    inserted_bytes += old_size;
    if (inserted_bytes > max_formula_length) {
      throw_formula_error(change.text, node.position,
                          {"the updated formula would be too long: length ", inserted_bytes,
                           " exceeds max_formula_length (", max_formula_length, " bytes)"});
    }
    std::string argument_name = std::move(node.argument_name);
    node = is_operand && is_operation(old_side)
               ? Expression{.kind = Expression::Kind::parentheses, .arguments = {old_side}}
               : old_side;
    node.argument_name = std::move(argument_name);
  };
  for_each_node(side, [&](Expression& node) {
    for (Expression& argument : node.arguments) {
      const bool starts_sum = is_sum(node) && &argument == &node.arguments.front();
      replace(argument, is_operation(node) && !(starts_sum && is_sum(old_side)));
    }
  });
  replace(side, false);
  return deparse(side);
}

inline void collect_names(const Expression& root, OrderedSet& names) {
  for_each_node(root, [&](const Expression& node) {
    if (node.kind == Expression::Kind::name) names.insert(node.text);
  });
}

/// Throws FormulaError if `change` removes an unknown name, which would leave the intended term in
/// the model.
inline void check_removed_names(const ParsedFormula& old, const ParsedFormula& change) {
  const Expression& sum = change.predictors;
  if (!is_sum(sum) || has_dot(old.predictors)) return;
  OrderedSet names;
  collect_names(old.predictors, names);
  for (std::size_t i = 0; i < sum.arguments.size(); ++i) {
    const Expression& part = sum.arguments[i];
    if (is_dot(part)) continue;
    if (i == 0 || sum.text[i - 1] == '+') {
      collect_names(part, names);
    } else if (part.kind == Expression::Kind::name && !names.find(part.text)) {
      const std::vector<std::string> known = std::move(names).keys();
      throw_formula_error(
          change.text, part.position,
          {"the formula has no ", Quoted{part.text}, " to remove", suggest_name(part.text, known)});
    }
  }
}

MLR_DECL std::string apply_update(const ParsedFormula& old, std::string_view change_text) {
  const ParsedFormula change = parse_formula(change_text);
  check_removed_names(old, change);
  std::string text;
  if (old.response) {
    text = change.response ? replace_dots(change, *change.response, *old.response)
                           : deparse(*old.response);
  } else if (change.response && !is_dot(*change.response)) {
    text = deparse(*change.response);
  }
  text += text.empty() ? "~" : " ~ ";
  text += replace_dots(change, change.predictors, old.predictors);

  const ParsedFormula updated = parse_formula(text);
  if (has_dot(updated.predictors)) return text;  // Its terms depend on the data.
  const Terms terms = expand_terms(updated, {});
  return formula_text(terms, list_term_indices(terms));
}

}  // namespace mlr::detail
