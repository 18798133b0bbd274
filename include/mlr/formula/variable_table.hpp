#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/ordered_set.hpp>
#include <mlr/core/text.hpp>
#include <mlr/core/tree.hpp>
#include <mlr/formula/column_finder.hpp>
#include <mlr/formula/deparse.hpp>
#include <mlr/formula/expression.hpp>
#include <mlr/formula/position.hpp>
#include <mlr/formula/terms.hpp>

namespace mlr::detail {

/// Indexes the variables of a formula in order of appearance, starting with the response. Spellings
/// that mean the same columns are one variable.
class VariableTable {
 public:
  MLR_NOINLINE VariableTable(const ParsedFormula& formula, FormulaColumns columns)
      : formula_(formula), columns_(columns), finder_(columns.names) {
    names_.reserve(8);
    expressions_.reserve(8);
    if (formula.response) add(*formula.response);
  }

  /// The index of the variable `expression`, which must outlive the table.
  MLR_NOINLINE std::size_t add(const Expression& expression) {
    const std::string name = deparse(expression);
    const std::size_t index =
        has_case_mismatch(expression) ? insert_canonical_key(expression) : keys_.insert(name);
    if (index == size()) {
      append_item(names_, name);
      expressions_.push_back(&expression);
    }
    return index;
  }

  /// The variables that the `.` at `position` stands for.
  MLR_COLD const std::vector<std::size_t>& add_dot(std::size_t position) {
    if (!dot_columns_.empty()) return dot_variables_;
    std::vector<Expression>(columns_.names.size()).swap(dot_columns_);
    std::vector<char> is_excluded(dot_columns_.size());
    const auto exclude = [&](const Expression& node) {
      if (const std::optional<std::size_t> column = find_column(node)) is_excluded[*column] = 1;
    };
    if (formula_.response) for_each_node(*formula_.response, exclude);
    for (std::size_t i = 0; i < dot_columns_.size(); ++i) {
      if (is_excluded[i] != 0 || i == columns_.row_names) continue;
      dot_columns_[i] = {
          .kind = Expression::Kind::name, .text = columns_.names[i], .position = position};
      dot_variables_.push_back(add(dot_columns_[i]));
    }
    return dot_variables_;
  }

  /// Throws FormulaError for an unknown `name`, which would go unnoticed if it is only removed.
  MLR_COLD void require_column(const Expression& name) {
    if (columns_.names.empty() || finder_.find(name.text)) return;
    throw_formula_error(formula_.text, name.position,
                        {"there is no column ", Quoted{name.text}, " to remove",
                         suggest_name(name.text, columns_.names)});
  }

  std::size_t size() const { return names_.size(); }
  const Expression& expression(std::size_t index) const { return *expressions_[index]; }
  const std::string& name(std::size_t index) const { return names_[index]; }

 private:
  std::optional<std::size_t> find_column(const Expression& node) {
    return node.kind == Expression::Kind::name ? finder_.find(node.text) : std::nullopt;
  }

  MLR_NOINLINE bool has_case_mismatch(const Expression& root) {
    return has_node(root, [&](const Expression& node) {
      const std::optional<std::size_t> column = find_column(node);
      return column && columns_.names[*column] != node.text;
    });
  }

  MLR_COLD std::size_t insert_canonical_key(const Expression& expression) {
    Expression canonical = expression;
    for_each_node(canonical, [&](Expression& node) {
      if (const auto column = find_column(node)) node.text = columns_.names[*column];
    });
    return keys_.insert(deparse(canonical));
  }

  const ParsedFormula& formula_;
  FormulaColumns columns_;
  ColumnFinder finder_;
  OrderedSet keys_;
  std::vector<std::string> names_;
  std::vector<const Expression*> expressions_;  ///< In `formula_` or `dot_columns_`.
  std::vector<Expression> dot_columns_;
  std::vector<std::size_t> dot_variables_;
};

}  // namespace mlr::detail
