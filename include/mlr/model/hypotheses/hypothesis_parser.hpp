#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fast_float/fast_float.h>

#include <mlr/core/number_format.hpp>
#include <mlr/core/text.hpp>
#include <mlr/formula/lexer.hpp>
#include <mlr/formula/position.hpp>

namespace mlr {

/// The maximum nesting depth of parentheses in a hypothesis.
inline constexpr std::size_t max_hypothesis_depth = 100;

namespace detail {

/// The equation c'b = r in the coefficients b.
template <Scalar Real>
struct LinearEquation {
  std::vector<Real> weights{};
  Real value = 0;
};

/// As car writes it: "wt - 2 hp = 0".
template <Scalar Real>
std::string format_equation(const LinearEquation<Real>& equation,
                            std::span<const std::string> names) {
  const auto size = [](Real x) { return format_number(std::abs(static_cast<double>(x)), 15); };
  std::string text;
  for (std::size_t j = 0; j < names.size(); ++j) {
    const Real weight = equation.weights[j];
    if (weight == 0) continue;
    if (!text.empty()) text += weight < 0 ? " " : " + ";
    if (weight < 0) text += "- ";
    text += std::abs(weight) == 1 ? names[j] : size(weight) + ' ' + names[j];
  }
  return (text.empty() ? "0" : text) + (equation.value < 0 ? " = - " : " = ") +
         size(equation.value);
}

/// Reads equations such as "wt = 2 * hp, qsec = 0". A coefficient's name may hold any character, so
/// the longest name that fits is tried first wherever an operand is expected. The grammar is
///
///   text = equation {("," | ";") equation}     product = operand {["*" | "/"] operand}
///   equation = sum {"=" sum}                   operand = {"+" | "-"} (name | number | "(" sum ")")
///   sum = product {("+" | "-") product}
template <Scalar Real>
class HypothesisParser {
 public:
  HypothesisParser(std::string_view text, std::span<const std::string> names)
      : text_(text), names_(names) {}

  std::vector<LinearEquation<Real>> parse() && {
    std::vector<LinearEquation<Real>> equations;
    do {
      const std::size_t start = skip_spaces();
      Sum left = parse_sum();
      if (peek() != '=') equations.push_back(make_equation(left, make_constant(0), start));
      while (accept('=')) {
        accept('=');
        Sum right = parse_sum();
        equations.push_back(make_equation(left, right, start));
        left = std::move(right);
      }
    } while (accept(',') || accept(';'));
    if (skip_spaces() < text_.size()) fail_unexpected();
    return equations;
  }

 private:
  using Sum = std::vector<Real>;  // A weight for each coefficient, and then a constant.

  Sum make_constant(Real value) const {
    Sum result(names_.size() + 1);
    result.back() = value;
    return result;
  }

  static bool is_constant(const Sum& value) {
    return std::all_of(value.begin(), value.end() - 1, [](Real weight) { return weight == 0; });
  }

  /// Weights that cancel but for rounding, as in 0.1 x + 0.2 x - 0.3 x, must leave no coefficient.
  static void add(Sum& total, const Sum& term, Real sign) {
    for (std::size_t j = 0; j < total.size(); ++j) {
      total[j] += sign * term[j];
      if (std::abs(total[j]) < 4 * epsilon<double> * std::abs(term[j])) total[j] = 0;
    }
  }

  LinearEquation<Real> make_equation(Sum left, const Sum& right, std::size_t start) const {
    add(left, right, -1);
    if (!std::ranges::all_of(left, is_finite<Real>)) fail(start, "a number here is too large");
    const Real value = -left.back();
    left.pop_back();
    return {std::move(left), value};
  }

  Sum parse_sum() {
    Sum total = parse_product();
    while (peek() == '+' || peek() == '-') add(total, parse_product(), 1);
    return total;
  }

  Sum parse_product() {
    Sum result = parse_operand();
    while (true) {
      const std::size_t offset = skip_spaces();
      const bool divides = accept('/');
      // As in car, a number may stand before a name without a star.
      if (!divides && !accept('*') && !(is_constant(result) && match_name())) return result;
      Sum other = parse_operand();
      if (!divides && is_constant(result)) result.swap(other);
      if (!is_constant(other)) {
        fail(offset, divides
                         ? "dividing by a coefficient is not linear; write a / b = 2 as a = 2 * b"
                         : "a product of coefficients is not linear; an interaction is named a:b");
      }
      if (divides && other.back() == 0) fail(offset, "this divides by zero");
      for (Real& weight : result) weight = divides ? weight / other.back() : weight * other.back();
    }
  }

  Sum parse_operand() {
    Real sign = 1;
    while (peek() == '+' || peek() == '-') sign *= text_[next_++] == '-' ? Real{-1} : Real{1};
    Sum result = parse_unsigned_operand();
    for (Real& weight : result) weight *= sign;
    return result;
  }

  Sum parse_unsigned_operand() {
    const std::size_t start = skip_spaces();
    if (start == text_.size())
      fail(start, "the text ends where a coefficient or a number should follow");
    if (const std::optional<Match> name = match_name()) {
      Sum result = make_constant(0);
      result[name->coefficient] = 1;
      next_ = name->end;
      return result;
    }
    if (starts_number(text_.substr(start))) {
      double value = 0;
      const char* const first = text_.data();
      next_ = static_cast<std::size_t>(
          fast_float::from_chars(first + start, first + text_.size(), value).ptr - first);
      return make_constant(value);
    }
    if (!accept('(')) fail_unexpected();
    if (++depth_ > max_hypothesis_depth) {
      fail(start, concat({"the nesting depth of parentheses ", depth_,
                          " exceeds max_hypothesis_depth (", max_hypothesis_depth, ")"}));
    }
    Sum inner = parse_sum();
    --depth_;
    if (skip_spaces() == text_.size()) fail(start, "this ( is never closed");
    if (!accept(')')) fail_unexpected();
    return inner;
  }

  struct Match {
    std::size_t coefficient = 0;
    std::size_t end = 0;
  };

  static bool continues_name(char c) { return is_name_character(c) || is_one_of(c, ":(`"); }

  /// The offset of the end of `name` if the text has it next, or else 0. Spaces within its
  /// parentheses do not count.
  std::size_t find_name_end(const std::string& name) const {
    std::size_t offset = next_;
    int depth = 0;
    for (const char c : name) {
      if (depth > 0 && c == ' ') continue;
      while (depth > 0 && offset < text_.size() && text_[offset] == ' ') ++offset;
      if (offset == text_.size() || text_[offset] != c) return 0;
      ++offset;
      depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    }
    return offset < text_.size() && continues_name(text_[offset]) ? 0 : offset;
  }

  std::optional<Match> match_name() {
    const std::size_t start = skip_spaces();
    Match best;
    bool tied = false;
    for (std::size_t j = 0; j < names_.size(); ++j) {
      const std::size_t end = find_name_end(names_[j]);
      if (end >= best.end) tied = end == best.end;
      if (end > best.end) best = {j, end};
    }
    if (best.end == 0) return std::nullopt;
    if (!tied) return best;
    fail(start, "several coefficients have this name; rename a column or a level, or use a matrix");
  }

  [[noreturn]] void fail_unexpected() {
    const std::size_t start = skip_spaces();
    const std::string_view rest = text_.substr(start);
    if (rest[0] == '^') fail(start, "a power is not linear; a squared term is named I(x^2)");
    if (is_one_of(rest[0], "<>!")) fail(start, "only equalities can be tested; write =");
    if (match_lookalike(rest) > 0)
      fail(start, "this is a typographic character; type the plain one");
    if (match_name() || starts_number(rest) || rest[0] == '(') {
      fail(start, "an operator, = or a comma is missing before this");
    }
    std::size_t length = 0;
    for (int depth = 0; length < rest.size() && (depth > 0 || continues_name(rest[length]));
         ++length) {
      depth += static_cast<int>(rest[length] == '(') - static_cast<int>(rest[length] == ')');
    }
    if (length == 0) fail(start, quote_text(rest.substr(0, 1)) + " is not expected here");
    const std::string_view name = rest.substr(0, length);
    fail(start, "there is no coefficient " + quote_text(name) + suggest_name(name, names_));
  }

  [[noreturn]] void fail(std::size_t offset, const std::string& problem) const {
    throw_formula_error(text_, offset, problem);
  }

  /// Returns the offset of the next character that is not a space.
  std::size_t skip_spaces() {
    return next_ = (std::min)(text_.find_first_not_of(" \t\r\n", next_), text_.size());
  }

  char peek() { return skip_spaces() < text_.size() ? text_[next_] : '\0'; }

  bool accept(char symbol) {
    if (peek() != symbol) return false;
    ++next_;
    return true;
  }

  std::string_view text_;
  std::span<const std::string> names_;
  std::size_t next_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace detail
}  // namespace mlr
