#include <mlr/formula/formula.hpp>

#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("an update replaces each dot and simplifies") {
  CHECK(Formula("y ~ a * b").update(". ~ . - a:b").text() == "y ~ a + b");
  CHECK(Formula("y/n ~ a + b").update("log(.) ~ .^2").text() == "log(y/n) ~ a + b + a:b");
  CHECK(Formula("y - z ~ a").update("2 * . ~ .").text() == "2 * (y - z) ~ a");
  CHECK(Formula("y ~ a").update(". ~ . - a - 1").text() == "y ~ 1 - 1");
  CHECK(Formula("y ~ a + offset(z)").update("~ . - offset(z)").text() == "y ~ a");
  CHECK(Formula("~ a").update("z ~ . + b").text() == "z ~ a + b");
}

TEST_CASE("an update keeps a dot that stands for the columns of the data") {
  CHECK(Formula("y ~ . - a").update(". ~ . - b").text() == "y ~ . - a - b");
}

TEST_CASE("an update rejects the removal of an unknown name") {
  check_throws<FormulaError>([] { return Formula("y ~ weight + b").update(". ~ . - wieght"); },
                             {"no 'wieght'", "did you mean 'weight'?", "position 9"});
}

}  // namespace mlr::test
