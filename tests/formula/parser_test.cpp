#include <string>
#include <string_view>

#include <mlr/formula/deparse.hpp>
#include <mlr/formula/parser.hpp>

#include "support/checks.hpp"
#include "support/formulas.hpp"

namespace mlr::test {
namespace {

std::string format_bracketed_tree(const Expression& node) {
  if (!detail::is_operation(node)) return deparse(node);
  const std::string left =
      node.arguments.size() == 2 ? format_bracketed_tree(node.arguments[0]) : "";
  return '[' + left + node.text + format_bracketed_tree(node.arguments.back()) + ']';
}

std::string parse_and_bracket(std::string_view text) {
  return format_bracketed_tree(detail::parse_expression(text));
}

}  // namespace

TEST_CASE("operators group as in R") {
  CHECK(parse_and_bracket("a - b + c") == "[[a-b]+c]");
  CHECK(parse_and_bracket("a^b**c") == "[a^[b^c]]");
  CHECK(parse_and_bracket("-a^2") == "[-[a^2]]");
  CHECK(parse_and_bracket("a^-b*c") == "[[a^[-b]]*c]");
  CHECK(parse_and_bracket("-a:b") == "[[-a]:b]");
  CHECK(parse_and_bracket("a * b %% c:d") == "[a*[b%%[c:d]]]");
  CHECK(parse_and_bracket("!a == b & c | d && e") == "[[[![a==b]]&c]|[d&&e]]");
  CHECK(parse_and_bracket("a + 1 <= b / 2") == "[[a+1]<=[b/2]]");
}

TEST_CASE("constants, names and calls are parsed with their positions") {
  using Kind = Expression::Kind;
  const Expression call =
      detail::parse_expression(" splines::bs(größe_2.x, df = 2L, 1e-3, 'it\\'s', TRUE, NA, `NA`)");
  CHECK(call.kind == Kind::call);
  CHECK(call.text == "bs");
  CHECK(call.package == "splines");
  CHECK(call.position == 1);
  REQUIRE(call.arguments.size() == 7);
  CHECK(call.arguments[0].text == "größe_2.x");
  CHECK(call.arguments[1].argument_name == "df");
  CHECK(call.arguments[1].number == 2);
  CHECK(call.arguments[2].number == 0.001);
  CHECK(call.arguments[3].text == "it's");
  CHECK(call.arguments[4].kind == Kind::logical);
  CHECK(call.arguments[5].kind == Kind::missing);
  CHECK(call.arguments[6].kind == Kind::name);
}

TEST_CASE("a syntax error names the likely fix") {
  check_bad_formula("", {"needs a ~"});
  check_bad_formula("y = a", {"needs a ~", "position 3"});
  check_bad_formula("y ~ a +", {"ends where"});
  check_bad_formula("y ~ a + * b", {"before '*'", "position 9"});
  check_bad_formula("y ~ log(a", {"never closed", "position 8"});
  check_bad_formula("y ~ a)", {"no ( before it"});
  check_bad_formula("y ~ `a", {"never closed"});
  check_bad_formula("y ~ ``", {"cannot be empty"});
  check_bad_formula("y ~ car weight", {"unexpected 'weight'", "backticks"});
  check_bad_formula("y ~ 2nd", {"'2nd' is not a number", "backticks"});
  check_bad_formula("y ~ a, b", {"join terms with +"});
  check_bad_formula("y ~ a ~ b", {"only one ~"});
  check_bad_formula("y ~ d$a", {"column alone"});
  check_bad_formula("y ~ I(1 < a < 2)", {"cannot be chained"});
  check_bad_formula("y ~ I(a == '\\q')", {"unknown escape"});
  check_bad_formula("y ~ a − 1", {"typographic", "position 7"});
}

TEST_CASE("the caret counts characters, and a long formula is cut around it") {
  check_bad_formula("größe ~\ta b", {"at position 11:\n  größe ~ a b\n            ^"});
  const std::string name(200, 'a');
  check_bad_formula("y ~ " + name + " ? " + name,
                    {"position 206:\n  ...aaa", "aaa...\n" + std::string(65, ' ') + '^'});
}

TEST_CASE("length, nesting and depth are limited") {
  const auto nested = [](std::size_t depth) {
    return "y ~ " + std::string(depth, '(') + 'a' + std::string(depth, ')');
  };
  CHECK(Formula(nested(max_formula_nesting)).to_string() == nested(max_formula_nesting));
  check_bad_formula(nested(max_formula_nesting + 1), {"nest at most 100"});
  check_bad_formula("y ~ " + std::string(50'000, '-') + 'a', {"nest at most"});
  check_bad_formula("y ~ " + std::string(max_formula_length, 'a'), {"1000000 bytes"});

  const std::string longest = detail::join(numbered_columns(max_expression_depth + 1), ":");
  CHECK(joined_labels(Formula("y ~ " + longest).terms({})) == longest);
  check_bad_formula("y ~ " + longest + ":a", {"chain at most 1000"});
  check_bad_formula("y ~ I(" + detail::join(numbered_columns(5'000), "+") + ')', {"chain at most"});
}

}  // namespace mlr::test
