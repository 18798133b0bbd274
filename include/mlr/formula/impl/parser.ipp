#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include <fast_float/fast_float.h>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/formula/expression.hpp>
#include <mlr/formula/lexer.hpp>
#include <mlr/formula/limits.hpp>
#include <mlr/formula/parser.hpp>
#include <mlr/formula/position.hpp>

namespace mlr::detail {

/// R's operators, from the lowest precedence to the highest.
enum class Precedence {
  none,
  logical_or,
  logical_and,
  logical_not,
  comparison,
  sum,
  product,
  special,
  colon,
  sign,
  power,
};

inline Precedence get_binary_precedence(const Token& token) {
  if (token.kind != Token::Kind::symbol) return Precedence::none;
  const std::string_view text = token.text;
  if (text == "+" || text == "-") return Precedence::sum;
  if (text == "*" || text == "/") return Precedence::product;
  if (text == ":") return Precedence::colon;
  if (text == "^" || text == "**") return Precedence::power;
  if (text == "%%" || text == "%/%" || text == "%in%") return Precedence::special;
  if (is_one_of(text[0], "<>") || text == "==" || text == "!=") return Precedence::comparison;
  if (text[0] == '&') return Precedence::logical_and;
  return text[0] == '|' ? Precedence::logical_or : Precedence::none;
}

/// Parses R's expression syntax by precedence climbing. Each node is built in place, and messages
/// out of line, so that the recursion has small stack frames.
class Parser {
 public:
  MLR_NOINLINE explicit Parser(std::string_view text) : text_(text), lexer_(text) {
    if (text.size() > max_formula_length) {
      throw_at(max_formula_length,
               {"a formula may be at most ", max_formula_length,
                " bytes long (max_formula_length), but this has ", text.size()});
    }
    advance();
  }

  /// Parses the rest of the text into the empty `node`.
  void parse_to_end(Expression& node) {
    parse_operations(node, Precedence::none);
    if (token_.kind != Token::Kind::end) throw_unexpected_token();
  }

  /// `formula` must be empty.
  MLR_COLD void parse_sides(ParsedFormula& formula) {
    if (!token_.is("~") && token_.kind != Token::Kind::end)
      parse_operations(formula.response.emplace(), Precedence::none);
    if (token_.kind == Token::Kind::end || token_.is("=")) {
      throw_at(token_.position, {"a formula needs a ~ after its response, as in y ~ x"});
    }
    if (!accept("~")) throw_unexpected_token();
    in_term_list_ = true;
    parse_to_end(formula.predictors);
    append_text(formula.text, text_);
  }

 private:
  using Kind = Expression::Kind;

  // Out of line, because each moves three strings and a vector.
  MLR_NOINLINE static Expression& add_argument(Expression& parent) {
    return parent.arguments.emplace_back();
  }
  MLR_COLD static void move_node(Expression& to, Expression& from) { to = std::move(from); }

  /// Parses an operand and all the operators that follow it and bind tighter than `above`.
  void parse_operations(Expression& node, Precedence above) {
    if (nesting_++ > max_formula_nesting) throw_nesting_error();
    parse_operand(node);
    Precedence previous = Precedence::none;
    for (Precedence next = get_binary_precedence(token_); next > above;
         previous = std::exchange(next, get_binary_precedence(token_))) {
      read_operator(node, previous, next);
      // A power groups from the right.
      parse_argument(node, next == Precedence::power ? Precedence::sign : next);
    }
    --nesting_;
  }

  /// Replaces `left` by an operation that has it as its first argument, or extends a sum of terms.
  MLR_COLD void read_operator(Expression& left, Precedence previous, Precedence next) {
    if (next == Precedence::comparison && previous == next) {
      throw_at(token_.position, {"comparisons cannot be chained; write a < b & b < c"});
    }
    const Token symbol = advance();
    const bool flat = in_term_list_ && next == Precedence::sum;
    if (!flat || previous != next) {
      Expression operation{.kind = Kind::binary, .position = symbol.position};
      operation.arguments.reserve(flat ? 4 : 2);
      move_node(add_argument(operation), left);
      move_node(left, operation);
      ++depth_;
    }
    append_text(left.text, symbol.is("**") ? "^" : symbol.text);
  }

  MLR_NOINLINE void parse_argument(Expression& parent, Precedence above) {
    const std::size_t parent_depth = depth_;
    parse_operations(add_argument(parent), above);
    depth_ = (std::max)(parent_depth, depth_ + 1);
    if (depth_ > max_expression_depth) throw_depth_error(parent);
  }

  void parse_operand(Expression& node) {
    depth_ = 0;
    read_operand_start(node);
    if (node.kind == Kind::unary) {
      parse_argument(node, node.text[0] == '!' ? Precedence::logical_not : Precedence::sign);
    } else if (node.kind == Kind::parentheses) {
      parse_argument(node, Precedence::none);
      expect_closing_parenthesis(node.position);
    } else if (node.kind == Kind::call) {
      parse_call_arguments(node);
    }
  }

  /// Reads a constant or a name, or else what comes before an operand's arguments.
  MLR_NOINLINE void read_operand_start(Expression& node) {
    const Token token = advance();
    node.position = token.position;
    switch (token.kind) {
      case Token::Kind::number:
        return read_number(token, node);
      case Token::Kind::text:
        node.kind = Kind::text;
        return lexer_.append_contents(token, node.text);
      case Token::Kind::word:
      case Token::Kind::quoted_name:
        return read_name(token, node);
      case Token::Kind::symbol:
        return read_prefix(token, node);
      case Token::Kind::end:
        break;
    }
    throw_at(token.position, {"the text ends where a name or a number should follow"});
  }

  MLR_COLD void read_prefix(const Token& symbol, Expression& node) const {
    if (symbol.is("(")) {
      node.kind = Kind::parentheses;
    } else if (symbol.is("-") || symbol.is("+") || symbol.is("!")) {
      node.kind = Kind::unary;
      append_text(node.text, symbol.text);
    } else {
      throw_at(symbol.position, {"a name or a number should come before ", Quoted{symbol.text}});
    }
  }

  void read_name(const Token& token, Expression& node) {
    node.kind = Kind::name;
    read_name_text(token, node.text);
    if (accept("::")) {
      if (!is_name(token_)) throw_unexpected_token();
      node.package.swap(node.text);
      read_name_text(advance(), node.text);
      if (!token_.is("(")) throw_at(token_.position, {"a function's ( should follow here"});
    }
    if (token_.is("(")) {
      node.kind = Kind::call;
    } else if (token.text == "TRUE" || token.text == "FALSE") {
      node.kind = Kind::logical;
      node.number = token.text == "TRUE" ? 1 : 0;
    } else if (token.text == "Inf") {
      node.kind = Kind::number;
      node.number = infinity<double>;
    } else if (token.text == "NA") {
      node.kind = Kind::missing;
    }
  }

  MLR_COLD void parse_call_arguments(Expression& node) {
    const std::size_t open_position = advance().position;
    if (accept(")")) return;
    const bool outer = std::exchange(in_term_list_, false);
    for (bool more = true; more; more = accept(",")) {
      const Token name = read_argument_name();
      parse_argument(node, Precedence::none);
      if (is_name(name)) read_name_text(name, node.arguments.back().argument_name);
    }
    in_term_list_ = outer;
    expect_closing_parenthesis(open_position);
  }

  /// An `end` token if the argument has no name.
  MLR_COLD Token read_argument_name() {
    if (!is_name(token_) || !Lexer(lexer_).read_token().is("=")) return {};
    const Token name = advance();
    advance();
    return name;
  }

  static bool is_name(const Token& token) {
    return token.kind == Token::Kind::word || token.kind == Token::Kind::quoted_name;
  }

  MLR_NOINLINE void read_name_text(const Token& token, std::string& name) const {
    if (token.kind == Token::Kind::word) return append_text(name, token.text);
    if (token.text == "``") throw_at(token.position, {"a name cannot be empty"});
    lexer_.append_contents(token, name);
  }

  MLR_COLD void read_number(const Token& token, Expression& node) const {
    const char* const first = token.text.data();
    const char* const last = first + token.text.size() - (token.text.back() == 'L' ? 1 : 0);
    double value = 0;
    if (fast_float::from_chars(first, last, value).ptr != last) {
      throw_at(token.position,
               {Quoted{token.text},
                " is not a number; a name that starts with a digit needs backticks around it"});
    }
    const std::string_view digits(first, last);
    if (value >= 0x1p53 && digits.find_first_not_of("0123456789") == std::string_view::npos)
      append_text(node.text, digits.substr(digits.find_first_not_of('0')));
    node.kind = Kind::number;
    node.number = value;
  }

  MLR_NOINLINE Token advance() { return std::exchange(token_, lexer_.read_token()); }

  MLR_NOINLINE bool accept(std::string_view symbol) {
    if (!token_.is(symbol)) return false;
    advance();
    return true;
  }

  void expect_closing_parenthesis(std::size_t open_position) {
    if (token_.kind == Token::Kind::end) throw_at(open_position, {"this ( is never closed"});
    if (!accept(")")) throw_unexpected_token();
  }

  MLR_COLD std::string_view suggest_fix() const {
    if (token_.is(")")) return "it has no ( before it";
    if (token_.is("=")) return "write == to compare";
    if (token_.is("~")) return "only one ~ can stand in a formula, between its sides";
    if (token_.is(",")) return "join terms with +, and write decimals with a point";
    if (token_.is("$") || token_.is("[")) return "write the name of the column alone";
    if (token_.text.starts_with('%')) return "the operators with % are %in%, %% and %/%";
    if (token_.kind == Token::Kind::symbol) return "a name that holds it needs backticks around it";
    return "put an operator such as + before it, or backticks around a name with spaces";
  }

  [[noreturn]] MLR_COLD void throw_nesting_error() const {
    throw_at(token_.position,
             {"a formula may nest at most ", max_formula_nesting,
              " levels deep (max_formula_nesting), but this is level ", nesting_ - 1});
  }

  [[noreturn]] MLR_COLD void throw_depth_error(const Expression& node) const {
    throw_at(node.position, {"an expression may chain at most ", max_expression_depth,
                             " operations (max_expression_depth), but this is operation ", depth_,
                             "; compute it as a column instead"});
  }

  [[noreturn]] MLR_COLD void throw_unexpected_token() const {
    if (token_.kind == Token::Kind::end) throw_at(token_.position, {"the text ends too early"});
    throw_at(token_.position, {"unexpected ", Quoted{token_.text}, "; ", suggest_fix()});
  }

  [[noreturn]] MLR_COLD void throw_at(std::size_t position,
                                      std::initializer_list<TextPart> problem) const {
    throw_formula_error(text_, position, problem);
  }

  std::string_view text_;
  Lexer lexer_;
  Token token_;
  std::size_t nesting_ = 0;
  std::size_t depth_ = 0;  ///< Of the tree that was parsed last.
  bool in_term_list_ = false;
};

MLR_NOINLINE MLR_DECL Expression parse_expression(std::string_view text) {
  Expression expression;
  Parser(text).parse_to_end(expression);
  return expression;
}

MLR_NOINLINE MLR_DECL ParsedFormula parse_formula(std::string_view text) {
  ParsedFormula formula;
  Parser(text).parse_sides(formula);
  return formula;
}

}  // namespace mlr::detail
