#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/design/option_expression.hpp>
#include <mlr/design/transforms/argument_matching.hpp>

namespace mlr::detail {

MLR_COLD MLR_DECL std::optional<Expression> try_parse_expression(std::string_view text,
                                                                 std::string* reason) {
  try {
    return parse_expression(text);
  } catch (const FormulaError& error) {
    if (reason != nullptr) *reason = error.what();
    return std::nullopt;
  }
}

/// Among terms, `g + h` and `g:h` list or cross columns. As arithmetic they would merge groups.
MLR_COLD MLR_DECL void reject_term_syntax(const Expression& key, std::string_view text) {
  const auto joins_terms = [](const Expression& node) {
    return node.kind == Expression::Kind::binary && node.text.find_first_of("+*:^/") == 0;
  };
  const Expression* left = &key;
  while (joins_terms(*left) && left->arguments.back().kind == Expression::Kind::name)
    left = &left->arguments.front();
  if (left == &key || left->kind != Expression::Kind::name) return;
  throw_formula_error(text, key.position,
                      "a key is not a formula; write interaction(a, b) to cross columns, "
                      "second_cluster for two-way clusters, or I() around arithmetic");
}

MLR_COLD MLR_DECL std::vector<OptionExpression> split_key_expression(const Expression& key,
                                                                     std::string_view text) {
  using Kind = Expression::Kind;
  reject_term_syntax(key, text);
  std::vector<OptionExpression> parts;
  // Each node with its `is_declared_factor`.
  std::vector<std::pair<const Expression*, bool>> pending{{&key, false}};
  while (!pending.empty()) {
    const auto [node, is_declared_factor] = pending.back();
    pending.pop_back();
    const std::string_view function = node->kind == Kind::call ? node->text : std::string_view();
    const bool is_unary = node->arguments.size() == 1;
    const bool is_factor = is_unary && contains_word("factor as.factor", function);
    const std::size_t pending_count = pending.size();
    if (is_factor || function == "interaction" ||
        (is_unary && (function == "I" || node->kind == Kind::parentheses))) {
      for (std::size_t i = node->arguments.size(); i-- > 0;) {
        if (!contains_word("sep drop", node->arguments[i].argument_name))
          pending.emplace_back(&node->arguments[i], is_factor);
      }
    }
    if (pending.size() > pending_count) continue;
    const bool is_name = node->kind == Kind::name;
    parts.push_back({is_name ? node->text : deparse(*node), {}, {}, is_declared_factor});
    if (!is_name) parts.back().expression = *node;
  }
  return parts;
}

}  // namespace mlr::detail
