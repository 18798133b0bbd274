#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <mlr/core/config.hpp>
#include <mlr/core/tree.hpp>

namespace mlr {

/// A node of a formula's parse tree.
struct Expression {
  enum class Kind {
    number,       ///< `number` holds the value, and `text` the digits of a long integer.
    text,         ///< A quoted string: `text` holds its contents.
    logical,      ///< TRUE or FALSE: `number` is 1 or 0.
    missing,      ///< NA.
    name,         ///< `text` holds it, without backticks.
    unary,        ///< `text` is the operator; one argument.
    binary,       ///< `text` is the operator; two arguments.
    parentheses,  ///< One argument. Kept because coefficient names show them.
    call,         ///< `text` is the function, without any `package::` prefix.
  };

  Kind kind = Kind::missing;
  std::string text{};
  double number = 0;
  detail::Subtrees<Expression> arguments{};
  std::string argument_name{};  ///< For an argument written as `name = value`.
  std::size_t position = 0;     ///< The byte of the formula's text that an error points to.
  std::string package{};        ///< For a call written as `package::function()`.
};

namespace detail {

template <>
Expression copy_without_arguments(const Expression& node);

MLR_INSTANTIATE(FORMULA, class Subtrees<Expression>);

/// The text of a formula, and its two sides.
struct ParsedFormula {
  std::string text{};
  std::optional<Expression> response{};
  Expression predictors{};
};

inline bool is_operation(const Expression& expression) {
  return expression.kind == Expression::Kind::unary || expression.kind == Expression::Kind::binary;
}

/// Whether this is a `+` or `-` between operands. Among a formula's terms a whole sequence of them
/// is one node, in which `text[i]` follows `arguments[i]`, so that thousands of terms make no deep
/// tree. Such a node never occurs within a variable.
inline bool is_sum(const Expression& expression) {
  return expression.kind == Expression::Kind::binary &&
         (expression.text.front() == '+' || expression.text.front() == '-');
}

inline bool is_power(const Expression& expression) {
  return expression.kind == Expression::Kind::binary && expression.text == "^";
}

inline bool is_dot(const Expression& expression) {
  return expression.kind == Expression::Kind::name && expression.text == ".";
}

bool has_dot(const Expression& expression);

}  // namespace detail

}  // namespace mlr

#if !defined(MLR_COMPILED)
#include <mlr/formula/impl/expression.ipp>
#endif
