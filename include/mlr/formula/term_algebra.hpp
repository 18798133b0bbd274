#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <forward_list>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include <mlr/core/attributes.hpp>
#include <mlr/core/ordered_set.hpp>
#include <mlr/core/text.hpp>
#include <mlr/core/tree.hpp>
#include <mlr/formula/deparse.hpp>
#include <mlr/formula/expression.hpp>
#include <mlr/formula/limits.hpp>
#include <mlr/formula/position.hpp>
#include <mlr/formula/term_key.hpp>
#include <mlr/formula/variable_table.hpp>

namespace mlr::detail {

inline bool is_offset(const Expression& expression) {
  return expression.kind == Expression::Kind::call && expression.text == "offset";
}

/// The term that has the variables of both.
MLR_NOINLINE inline TermKey make_interaction(const TermKey& a, const TermKey& b) {
  constexpr std::size_t none = ~std::size_t{0};
  TermKey both;
  for (std::size_t i = 0, j = 0; i < get_degree(a) || j < get_degree(b);) {
    const std::size_t next_of_a = i < get_degree(a) ? get_variable(a, i) : none;
    const std::size_t next_of_b = j < get_degree(b) ? get_variable(b, j) : none;
    append_variable(both, (std::min)(next_of_a, next_of_b));
    if (next_of_a <= next_of_b) ++i;
    if (next_of_b <= next_of_a) ++j;
  }
  return both;
}

/// Evaluates the operators between a formula's terms.
class TermAlgebra {
 public:
  TermAlgebra(const ParsedFormula& formula, VariableTable& variables)
      : formula_(formula), variables_(variables) {}

  /// The distinct terms of `root`, in order of appearance.
  MLR_COLD TermKeys expand(const Expression& root) {
    push(root, {});
    while (true) {
      Frame& frame = stack_.front();
      if (frame.next_operand < count_operands(*frame.node)) {
        start_operand(frame);
        continue;
      }
      TermKeys terms = std::move(frame.terms).keys();
      std::erase_if(terms, [](const TermKey& key) { return key.empty(); });  // Removed terms.
      stack_.pop_front();
      if (stack_.empty()) return terms;
      apply_operand(stack_.front(), terms);
    }
  }

  bool intercept() const { return intercept_; }

  /// Adds `work` that is done for `node`. Throws FormulaError once it exceeds `max_expansion_work`.
  void add_work(std::size_t work, const Expression& node) {
    work_ += work;
    if (work_ > max_expansion_work) {
      throw_at(node,
               {"the formula is too large to expand: work ", work_, " exceeds max_expansion_work (",
                max_expansion_work, "); use fewer variables or a lower power"});
    }
  }

 private:
  using Kind = Expression::Kind;

  struct Context {
    bool is_removed = false;                ///< Under an odd number of minus signs.
    const Expression* operation = nullptr;  ///< The nearest product or power around it.
  };

  /// A node whose operands are being expanded. `a:b:c:...` is too deep for recursion.
  struct Frame {
    const Expression* node = nullptr;
    Context context{};
    std::size_t next_operand = 0;
    OrderedSet terms{};
    TermKeys left{};  ///< Of a product.
  };

  /// Zero for a variable, a dot or a number.
  static std::size_t count_operands(const Expression& node) {
    if (is_sum(node) || is_product(node)) return node.arguments.size();
    const bool is_sign = node.kind == Kind::unary && node.text != "!";
    return is_sign || is_power(node) || node.kind == Kind::parentheses ? 1 : 0;
  }

  static bool is_subtracted(const Expression& node, std::size_t operand) {
    if (node.kind == Kind::unary) return node.text == "-";
    return is_sum(node) && operand > 0 && node.text[operand - 1] == '-';
  }

  MLR_NOINLINE void push(const Expression& node, Context context) {
    stack_.push_front({&node, context});
    if (count_operands(node) == 0) add_leaf(node, context, stack_.front().terms);
  }

  void start_operand(Frame& frame) {
    const Expression& node = *frame.node;
    const bool subtracts = is_subtracted(node, frame.next_operand);
    const Expression& operand = node.arguments[frame.next_operand++];
    if (is_sum(node) && !subtracts && count_operands(operand) == 0)
      return add_leaf(operand, frame.context, frame.terms);
    push(operand, {frame.context.is_removed != subtracts,
                   is_product(node) || is_power(node) ? &node : frame.context.operation});
  }

  /// Applies the terms of the operand that was started last. A minus acts only within its own sum:
  /// `a + (b - a)` keeps a.
  MLR_COLD void apply_operand(Frame& frame, TermKeys& terms) {
    const Expression& node = *frame.node;
    const std::size_t index = frame.next_operand - 1;
    if (is_subtracted(node, index)) {
      for (const TermKey& term : terms) frame.terms.erase(term);
      return;
    }
    if (!is_product(node) && !is_power(node)) return insert_all(terms, node, frame.terms);
    if (terms.empty()) require_dot(node, node.arguments[index]);
    if (is_power(node)) {
      insert_all(raise_to_power(terms, node), node, frame.terms);
    } else if (index == 0) {
      frame.left.swap(terms);
    } else {
      add_product(frame.left, terms, node, frame.terms);
    }
  }

  MLR_NOINLINE void add_leaf(const Expression& node, Context context, OrderedSet& terms) {
    if (node.kind == Kind::number || node.kind == Kind::logical)
      return set_intercept(node, context);
    const auto insert_variable = [&](std::size_t index) {
      TermKey key;
      append_variable(key, index);
      insert(key, node, terms);
    };
    if (!is_dot(node)) return insert_variable(add_variable(node, context.is_removed));
    for (const std::size_t index : variables_.add_dot(node.position)) insert_variable(index);
  }

  MLR_NOINLINE static bool is_product(const Expression& node) {
    return node.kind == Kind::binary &&
           (node.text == ":" || node.text == "*" || node.text == "/" || node.text == "%in%");
  }

  MLR_COLD void add_product(TermKeys& left, TermKeys& right, const Expression& node,
                            OrderedSet& terms) {
    const std::string_view symbol = node.text;
    if (symbol == "*" || symbol == "/") insert_all(left, node, terms);
    if (symbol == "*") insert_all(right, node, terms);
    if (symbol == "/") cross_all(left, node);
    if (symbol == "%in%") cross_all(right, node);
    add_interactions(left, right, node, terms);
  }

  MLR_COLD TermKeys raise_to_power(const TermKeys& base, const Expression& node) {
    const Expression& exponent = node.arguments[1];
    if (base.size() == 1 && !has_dot(node)) {
      throw_with_arithmetic_hint(
          node, {"^ crosses terms, so on one term it does nothing; for a power"}, node);
    }
    if (exponent.kind != Kind::number || exponent.number < 1 ||
        std::floor(exponent.number) < exponent.number) {
      throw_with_arithmetic_hint(
          exponent, {"terms can be crossed only a whole number of times; for a power"}, node);
    }
    TermKeys result = base;
    for (std::size_t degree = 1; static_cast<double>(degree) < exponent.number; ++degree) {
      OrderedSet crossed;
      add_interactions(base, result, node, crossed);
      TermKeys next = std::move(crossed).keys();
      if (next == result) break;
      result.swap(next);
    }
    return result;
  }

  /// An operand may be without terms only if it has a dot, which may stand for no column.
  MLR_COLD void require_dot(const Expression& operation, const Expression& operand) const {
    if (has_dot(operand)) return;
    throw_with_arithmetic_hint(operation,
                               {operation.text, " combines terms, and ", Quoted{deparse(operand)},
                                " has none; for arithmetic"},
                               operation);
  }

  MLR_NOINLINE void add_interactions(const TermKeys& left, const TermKeys& right,
                                     const Expression& node, OrderedSet& terms) {
    for (const TermKey& first : left) {
      for (const TermKey& second : right) insert(make_interaction(first, second), node, terms);
    }
  }

  /// Leaves the one term that has all of their variables.
  MLR_COLD void cross_all(TermKeys& terms, const Expression& node) {
    TermKey all;
    for (const TermKey& term : terms) {
      all = make_interaction(all, term);
      add_work(get_degree(all), node);
    }
    terms.clear();
    append_item(terms, all);
  }

  MLR_NOINLINE void insert(const TermKey& term, const Expression& node, OrderedSet& terms) {
    constexpr std::size_t lookup_work = 8;
    add_work(lookup_work + get_degree(term), node);
    if (terms.insert(term) >= max_formula_terms) {
      throw_at(node, {"the formula expands to more than ", max_formula_terms,
                      " terms (max_formula_terms); use fewer variables or a lower power"});
    }
  }

  MLR_NOINLINE void insert_all(const TermKeys& keys, const Expression& node, OrderedSet& terms) {
    for (const TermKey& key : keys) insert(key, node, terms);
  }

  MLR_COLD void set_intercept(const Expression& constant, Context context) {
    if (constant.number != 0 && constant.number != 1) {
      constexpr std::string_view rule =
          "the only numbers among terms are 1 and 0, for the intercept; ";
      if (context.operation == nullptr) throw_at(constant, {rule, "put arithmetic inside I()"});
      throw_with_arithmetic_hint(constant, {rule, "for arithmetic"}, *context.operation);
    }
    intercept_ = (constant.number == 1) != context.is_removed;
  }

  MLR_COLD std::size_t add_variable(const Expression& node, bool is_removed) {
    if (node.kind == Kind::text || node.kind == Kind::missing) {
      throw_at(node, {"a constant is not a term; to name a column write ",
                      deparse_name(node.kind == Kind::text ? node.text : "NA")});
    }
    if (node.kind == Kind::binary && node.text.front() == '|') {
      throw_with_arithmetic_hint(
          node,
          {"random effects and conditioning with | are not supported; add the group as a term with "
           "+ or *, or for a logical 'or'"},
          node);
    }
    const auto is_call = [](const Expression& part) { return part.kind == Kind::call; };
    if (has_node(node, is_sum, is_call)) {
      throw_at(node,
               {node.text, " takes in the terms around it; put what it applies to inside I()"});
    }
    if (node.kind == Kind::name && is_removed) variables_.require_column(node);
    const std::size_t old_size = variables_.size();
    const std::size_t index = variables_.add(node);
    if (is_offset(node) && is_removed && index == old_size) {
      throw_at(node, {"there is no such offset to remove; to subtract z write offset(-z)"});
    }
    return index;
  }

  /// Ends the message with how to write `operation` as arithmetic.
  [[noreturn]] MLR_COLD void throw_with_arithmetic_hint(const Expression& node,
                                                        std::initializer_list<TextPart> problem,
                                                        const Expression& operation) const {
    const std::string arithmetic = concat({"I(", deparse(operation), ")"});
    throw_at(node, {concat(problem), " write ", Quoted{arithmetic}});
  }

  [[noreturn]] MLR_COLD void throw_at(const Expression& node,
                                      std::initializer_list<TextPart> problem) const {
    throw_formula_error(formula_.text, node.position, problem);
  }

  const ParsedFormula& formula_;
  VariableTable& variables_;
  std::forward_list<Frame> stack_;
  bool intercept_ = true;
  std::size_t work_ = 0;
};

}  // namespace mlr::detail
