#include <array>
#include <string>
#include <vector>

#include <mlr/formula/formula.hpp>

#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("a formula keeps its text and prints as R does") {
  const Formula formula = "y~a+b*log( c )";
  CHECK(formula.text() == "y~a+b*log( c )");
  CHECK(printed(formula) == "y ~ a + b * log(c)");
  CHECK(formula.has_response());
  CHECK(!Formula(std::string("~ a")).has_response());
  CHECK(Formula(std::string_view("~ a")).to_string() == "~a");
}

TEST_CASE("a formula is built from names, whatever they hold") {
  CHECK(Formula("y", {"a", "b c"}).text() == "y ~ a + `b c`");
  CHECK(Formula("my y", {"2x", "a`b", "NA"}).to_string() == "`my y` ~ `2x` + `a\\`b` + `NA`");
  CHECK(Formula("y", std::vector<std::string>()).text() == "y ~ 1");
}

TEST_CASE("a formula carries the user's functions through updates") {
  BasicFormula<float> formula = "y ~ twice(a)";
  const BasicFormula<float> before = formula;
  formula.define("twice", [](float x) { return x; })
      .define("mix", [](auto a, auto b, auto c) { return a - b * c; })
      .define("twice", [](float x) { return 2 * x; });
  const BasicFormula<float> updated = formula.update(". ~ . + b");
  CHECK(before.function("twice") == nullptr);
  CHECK(updated.function_names() == std::vector<std::string>{"mix", "twice"});
  CHECK(updated.function("mix")->arity == 3);
  CHECK(updated.function("mix")->call(std::array{1.0F, 2.0F, 3.0F}) == -5);
  CHECK(updated.function("twice")->call(std::array{4.0F}) == 8);
  CHECK(BasicFormula<long double>("y ~ a").function_names().empty());
}

}  // namespace mlr::test
