#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include <mlr/formula/formula.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/formulas.hpp"
#include "support/tab_separated.hpp"

namespace mlr::test {

TEST_CASE("random formulas print, expand and update as in R") {
  const std::vector<std::string> columns = {"a", "b", "y", "c", "my x", "e"};
  const std::vector<std::string> lines =
      lines_in(file_text(project_file("tests/fixtures/formula_terms.tsv")));
  REQUIRE(lines.size() >= 100);
  for (const std::string& line : lines) {
    CAPTURE(line);
    const std::vector<std::string> r = split_at(line, '\t');
    const Formula formula = r[0];
    const Terms terms = formula.terms(columns);
    CHECK(formula.to_string() == r[1]);
    CHECK(joined_labels(terms) == r[2]);
    CHECK(terms.intercept == (r[3] == "1"));
    CHECK(std::to_string(terms.offsets.size()) == r[4]);
    if (!r[5].empty()) CHECK(formula.update(r[5]).text() == r[6]);
  }
}

TEST_CASE("terms are ordered by degree, and variables by first appearance") {
  const auto labels = [](const Formula& formula) { return joined_labels(formula.terms({})); };
  CHECK(labels("y ~ a:b + c + a") == "c;a;a:b");
  CHECK(labels("y ~ b:a + a + b") == "a;b;b:a");
  CHECK(labels("y ~ (a + b + c + e)^2") == "a;b;c;e;a:b;a:c;a:e;b:c;b:e;c:e");
  CHECK(labels("y ~ (a + b)/c") == "a;b;a:b:c");
  CHECK(labels("y ~ a + (b - a)") == "a;b");
  CHECK(labels("y ~ (a + b)^1e9") == "a;b;a:b");
}

TEST_CASE("only the variables in use remain") {
  const std::vector<std::string> columns = {"", "z", "y", "a", "n"};
  const Terms terms = Formula("log(y/n) ~ . - z + offset(log(n)) + a:b").terms(columns, 0);
  REQUIRE(terms.variables.size() == 4);
  CHECK(terms.variables[terms.response.value_or(1)].name == "log(y/n)");
  CHECK(joined_labels(terms) == "a;a:b");
  CHECK(terms.terms[1].variables == std::vector<std::size_t>{1, 3});
  CHECK(terms.offsets == std::vector<std::size_t>{2});
  CHECK(contains(terms.terms[1], terms.terms[0]));
  CHECK(!contains(terms.terms[0], terms.terms[1]));
  CHECK(!Formula("~ a").terms(columns).response);
}

TEST_CASE("names that match one column are one variable") {
  const std::vector<std::string> columns = {"mpg", "wt", "hp", "x", "X"};
  CHECK(joined_labels(Formula("MPG ~ . - WT").terms(columns)) == "hp;x;X");
  CHECK(joined_labels(Formula("mpg ~ log(WT) + log(wt) + x + X").terms(columns)) == "log(WT);x;X");
}

TEST_CASE("a formula that R would silently misread is rejected, with the fix") {
  check_bad_formula("y ~ a + a^2", {"'I(a^2)'", "position 10"});
  check_bad_formula("y ~ (a + b)^0.5", {"'I((a + b)^0.5)'"});
  check_bad_formula("y ~ 1*a", {"'I(1 * a)'"});
  check_bad_formula("y ~ a/100", {"'I(a/100)'"});
  check_bad_formula("y ~ a + 2", {"1 and 0"});
  check_bad_formula("y ~ a - offset(b)", {"offset(-z)"});
  check_bad_formula("y ~ a:offset(b)", {"part of an interaction"});
  check_bad_formula("y ~ a + (1 | b)", {"random effects", "'I(1 | b)'"});
  check_bad_formula("y ~ a + b > 3", {"takes in the terms around it"});
  check_bad_formula("y ~ a + Y", {"the response 'y'", "position 9"});
  check_bad_formula("y ~ a:y", {"the response 'y'"});
  check_bad_formula("y ~ 'my x'", {"`my x`"});
  check_bad_formula("y ~ . - wieght", {"no column 'wieght'", "did you mean 'weight'?"});
}

TEST_CASE("thousands of terms can be added and removed") {
  const std::vector<std::string> columns = numbered_columns(5'000);
  const Formula sum("y", columns);
  CHECK(sum.to_string() == sum.text());
  CHECK(joined_labels(sum.terms(columns)) == detail::join(columns, ";"));
  CHECK(sum.update(". ~ . * g").terms(columns).terms.size() == 10'001);
  const Formula rest = "y ~ . - " + detail::join(numbered_columns(4'998), " - ") + " - X5000 + x1";
  CHECK(joined_labels(rest.terms(columns)) == "x4999;x1");
}

TEST_CASE("the number of terms is limited") {
  CHECK(Formula("y ~ .^20").terms(numbered_columns(6)).terms.size() == 63);
  check_bad_formula("y ~ .^20", {"more than 100000 terms", "position 6"}, numbered_columns(2'000));
  check_bad_formula("y ~ " + std::string(500'000, 'a') + ":.", {"too large to expand"},
                    numbered_columns(50));
}

TEST_CASE("some of the terms can be written as a formula") {
  const Terms terms = Formula("log(y) ~ 0 + (a > 1) * `b c` + offset(z)").terms({});
  CHECK(formula_text(terms, std::array<std::size_t, 2>{1, 2}) ==
        "log(y) ~ `b c` + (a > 1):`b c` + offset(z) - 1");
  CHECK(formula_text(Formula("y ~ a").terms({}), {}) == "y ~ 1");
}

}  // namespace mlr::test
