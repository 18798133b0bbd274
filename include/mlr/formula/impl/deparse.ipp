#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/number_format.hpp>
#include <mlr/core/text.hpp>
#include <mlr/formula/deparse.hpp>
#include <mlr/formula/expression.hpp>
#include <mlr/formula/lexer.hpp>

namespace mlr {

namespace detail {

MLR_COLD inline std::string quote_and_escape(std::string_view contents, char quote) {
  std::string text(1, quote);
  for (const char c : contents) {
    const std::size_t escape = escaped_characters.find(c);
    if (escape != std::string_view::npos || c == quote) text += '\\';
    text += escape != std::string_view::npos ? escape_letters[escape] : c;
  }
  text += quote;
  return text;
}

MLR_NOINLINE MLR_DECL std::string deparse_name(std::string_view name) {
  static constexpr std::array<std::string_view, 15> reserved_words = {
      "TRUE", "FALSE", "NA",    "NaN",  "Inf",   "NULL",   "if",      "else",
      "for",  "in",    "while", "next", "break", "repeat", "function"};
  const bool is_syntactic = !name.empty() && name.front() != '_' && !starts_number(name) &&
                            measure_word(name) == name.size() &&
                            std::ranges::count(reserved_words, name) == 0;
  return is_syntactic ? std::string(name) : quote_and_escape(name, '`');
}

/// Writes expressions as R does. `cutoff` is as in `deparse_formula`.
class ExpressionWriter {
 public:
  explicit ExpressionWriter(std::size_t cutoff = std::string::npos) : cutoff_(cutoff) {}

  MLR_NOINLINE ExpressionWriter& write(std::string_view text) {
    append_text(out_, text);
    return *this;
  }

  MLR_NOINLINE ExpressionWriter& write(const Expression& expression) {
    if (expression.kind == Kind::binary) return write_chain(expression);
    if (expression.kind == Kind::call) return write_call(expression);
    if (expression.arguments.empty()) return write_leaf(expression);
    const bool is_unary = expression.kind == Kind::unary;
    write(is_unary ? std::string_view(expression.text) : "(").write(expression.arguments.front());
    return is_unary ? *this : write(")");
  }

  MLR_NOINLINE ExpressionWriter& write(const ParsedFormula& formula) {
    if (!formula.response) return write("~").write(formula.predictors);
    write(*formula.response).write(" ~ ").break_long_line(1);
    return write(formula.predictors);
  }

  std::string take() { return std::move(out_); }

 private:
  using Kind = Expression::Kind;

  MLR_NOINLINE ExpressionWriter& write_leaf(const Expression& leaf) {
    if (leaf.kind == Kind::name) return write_name(leaf.text);
    if (leaf.kind == Kind::number) return write_number(leaf);
    if (leaf.kind == Kind::text) return write(quote_and_escape(leaf.text, '"'));
    if (leaf.kind == Kind::logical) return write(leaf.number > 0 ? "TRUE" : "FALSE");
    return write("NA");
  }

  /// To 15 digits, as in R, but an integer keeps all of its own: it may be an identifier.
  MLR_COLD ExpressionWriter& write_number(const Expression& literal) {
    constexpr int digits = 15;
    const double value = literal.number;
    const bool is_long_integer =
        literal.text.empty() && value >= 1e15 && value < 0x1p53 && value == std::floor(value);
    const std::string exact =
        is_long_integer ? format_number(value, NumberFormat()) : concat({literal.text});
    const bool is_longer = exact.find_first_not_of('0', digits) != std::string::npos;
    return is_longer ? write(exact) : write(format_number(value, digits));
  }

  /// Out of line, to keep its temporary out of the recursion's stack frames.
  MLR_NOINLINE ExpressionWriter& write_name(std::string_view name) {
    return write(deparse_name(name));
  }

  /// Writes a left-nested chain of operations iteratively: it may be too deep for recursion.
  MLR_NOINLINE ExpressionWriter& write_chain(const Expression& last) {
    std::vector<const void*> chain;  // The instantiation that core/tree.hpp uses.
    const Expression* node = &last;
    for (; node->kind == Kind::binary; node = &node->arguments.front()) chain.push_back(node);
    const std::size_t level = level_;
    write(*node);
    for (; !chain.empty(); chain.pop_back()) {
      node = static_cast<const Expression*>(chain.back());
      for (std::size_t i = 1; i < node->arguments.size(); ++i) {
        write_operator(*node, i, level);
        write(node->arguments[i]);
        level_ = level;
      }
    }
    return *this;
  }

  /// The operator before argument `i`.
  MLR_NOINLINE void write_operator(const Expression& operation, std::size_t i, std::size_t level) {
    const std::string_view text = operation.text;
    if (text == "/" || text == "^" || text == ":" || text == "%%" || text == "%/%") {
      write(text);
    } else {
      write(" ").write(is_sum(operation) ? text.substr(i - 1, 1) : text).write(" ");
      break_long_line(level + 1);
    }
  }

  ExpressionWriter& write_call(const Expression& call) {
    if (!call.package.empty()) write_name(call.package).write("::");
    write_name(call.text).write("(");
    const std::size_t level = level_;
    for (const Expression& argument : call.arguments) {
      if (&argument != &call.arguments.front()) write(", ").break_long_line(level + 1);
      if (!argument.argument_name.empty()) write_name(argument.argument_name).write(" = ");
      write(argument);
    }
    level_ = level;
    return write(")");
  }

  void break_long_line(std::size_t level) {
    if (out_.size() - line_start_ <= cutoff_) return;
    constexpr std::size_t wide_levels = 4;  // These indent by four spaces, and later ones by two.
    line_start_ = write("\n").out_.size();
    out_.append(2 * (level + (std::min)(level, wide_levels)), ' ');
    level_ = level;
  }

  std::string out_;
  std::size_t cutoff_;
  std::size_t line_start_ = 0;
  std::size_t level_ = 0;
};

MLR_DECL std::string deparse_formula(const ParsedFormula& formula, std::string_view prefix,
                                     std::size_t cutoff) {
  return ExpressionWriter(cutoff).write(prefix).write(formula).take();
}

}  // namespace detail

MLR_NOINLINE MLR_DECL std::string deparse(const Expression& expression) {
  return detail::ExpressionWriter().write(expression).take();
}

}  // namespace mlr
