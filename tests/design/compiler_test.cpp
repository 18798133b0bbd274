#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/design/design_matrix.hpp>

#include "support/checks.hpp"

namespace mlr::test {
namespace {

DataFrame make_compiler_frame() {
  DataFrame data;
  data.add("y", {1, 3, 2, 5, 4, 7}).add("x", {1, 2, 3, 4, 5, 6}).add("t", {2, 1, 5, 3, 8, 4});
  return data.add("g", {"a", "b", "a", "b", "c", "c"});
}

template <class Expected>
void check_terms_rejected(const std::string& side, std::initializer_list<std::string_view> parts) {
  CAPTURE(side);
  check_throws<Expected>([&] { DesignMatrix("y ~ " + side, make_compiler_frame()); }, parts);
}

}  // namespace

TEST_CASE("an error gives the position of an invalid name or argument") {
  check_terms_rejected<FormulaError>("x + log(gg)", {"no column 'gg'", "'g'?", "position 13"});
  check_terms_rejected<FormulaError>("sqr(x)", {"no function 'sqr'", "'sqrt'?", "position 5"});
  check_terms_rejected<FormulaError>("poly(x, dgree = 2)", {"no argument 'dgree'", "'degree'?"});
  check_terms_rejected<FormulaError>("log(x, 2, 3)", {"too many arguments"});
  check_terms_rejected<FormulaError>("ns(x, df = 2, df = 3)", {"twice"});
  check_terms_rejected<FormulaError>("cut(x)", {"needs the argument 'breaks'"});
  check_terms_rejected<FormulaError>("poly(x, 1.5)", {"whole number"});
  check_terms_rejected<FormulaError>("log(g)", {"'g' holds labels"});
  check_terms_rejected<FormulaError>("log(poly(x, 2))", {"several columns"});
  check_terms_rejected<FormulaError>("I(x == c(1, 2))", {"%in%"});
  check_terms_rejected<FormulaError>("I(g > 'a')", {"no order"});
  check_terms_rejected<FormulaError>("max(x, 0)", {"pmax()"});
  check_terms_rejected<FormulaError>("mean(x)", {"constant"});
  check_terms_rejected<FormulaError>("I(x + 0/0)", {"'0/0' is undefined"});
  check_terms_rejected<FormulaError>("relevel(g, 'd')", {"not a level"});
  check_terms_rejected<FormulaError>("C(g, helmet)", {"'helmert'?"});
  check_terms_rejected<FormulaError>("cut(x, 1:1e9)", {"100000"});
}

TEST_CASE("an error describes data that are invalid for a function") {
  check_terms_rejected<DataError>("poly(x, 6)", {"'poly(x, 6)'", "distinct"});
  check_terms_rejected<DataError>("scale(0 * x)", {"does not vary"});
  check_terms_rejected<DataError>("bs(x, knots = 9)", {"between 1 and 6"});
  check_terms_rejected<DataError>("log(x - 2)",
                                  {"'log(x - 2)' is undefined in row 1, where x = 1"});
  check_terms_rejected<DataError>("I(1/(x - 3))", {"infinite in row 3"});
  check_terms_rejected<DataError>("I(t - mean(log(x - 2)))", {"undefined in row 1"});
  check_terms_rejected<DataError>("cut(1/(x - 3), c(-Inf, 0, Inf))", {"row 3"});
  check_terms_rejected<DataError>("factor(x > 0)", {"only the level 'TRUE'"});
  check_throws<DataError>([] { DesignMatrix("g ~ x", make_compiler_frame()); }, {"response 'g'"});
}

TEST_CASE("only the chosen branch of ifelse matters, and NA in it is missing") {
  const DesignMatrix design("y ~ ifelse(x > 2, sqrt(x - 2)^2, ifelse(x > 1, 0, NA))",
                            make_compiler_frame());
  check_near(design.X().col(1), {0, 1, 2, 3, 4});
}

TEST_CASE("learned constants are fixed at any depth") {
  const DesignMatrix design("y ~ I(x - mean(t)) + I(scale(x)^2) + cut(x, 3) + poly(x, 2, raw = T)",
                            make_compiler_frame());
  DataFrame one;
  one.add("x", {2.5});
  check_near(design.X(one).row(0), {1, 2.5 - 23.0 / 6, 1 / 3.5, 0, 0, 2.5, 6.25});
  CHECK(design.spec().input_names() == std::vector<std::string>{"x"});
}

TEST_CASE("a label test holds for labels that the training rows lacked") {
  DataFrame fresh;
  fresh.add("g", {"q", "r"}).add("x", {7, 1});
  check_near(DesignMatrix("y ~ I(g %in% c('a', 'q'))", make_compiler_frame()).X(fresh).col(1),
             {1, 0});
  for (const char* formula : {"y ~ I(as.numeric(g) > 1)", "y ~ I(factor(x) %in% c(1, 7))"}) {
    const DesignMatrix design(formula, make_compiler_frame());
    check_throws<DataError>([&] { design.X(fresh); }, {"not fitted to", "row 1"});
  }
}

TEST_CASE("an ambiguous column needs factor()") {
  DataFrame data = make_compiler_frame();
  data.set("g", data["g"].with_doubt("line 4 holds '3.5O'"));
  check_throws<DataError>([&] { DesignMatrix("y ~ g", data); }, {"3.5O", "factor(g)"});
  CHECK(DesignMatrix("y ~ factor(g)", data).X().cols() == 3);
}

TEST_CASE("a formula calls its own functions") {
  Formula formula("y ~ gap(x, mean(x))");
  formula.define("gap", [](double a, double b) { return a - b; });
  check_near(DesignMatrix(formula, make_compiler_frame()).X().col(1),
             {-2.5, -1.5, -0.5, 0.5, 1.5, 2.5});
  check_throws<FormulaError>(
      [&] { DesignMatrix(formula.with_text("y ~ gap(x)"), make_compiler_frame()); },
      {"2 arguments"});
}

TEST_CASE("learned transforms ignore a huge scale or mean") {
  const Matrix<double> plain = DesignMatrix("~ poly(x, 3) + scale(x)", make_compiler_frame()).X();
  for (const char* formula :
       {"~ poly(x * 1e200, 3) + scale(x * 1e200)", "~ poly(x * 1e-200, 3) + scale(x * 1e-200)",
        "~ poly(x + 1e12, 3) + scale(x + 1e12)"}) {
    const Matrix<double> moved = DesignMatrix(formula, make_compiler_frame()).X();
    for (Index j = 0; j < moved.cols(); ++j) CHECK(moved(1, j) == Near{plain(1, j), 1e-13});
  }
}

TEST_CASE("raw powers are correctly rounded") {
  DataFrame data;
  // The exact tenth powers, rounded. Repeated multiplication misses each of them.
  data.add("x", {-6.847120897, -6.83412088, -6.821120863, -6.808120846, -6.795120829});
  const std::vector<double> exact = {226506130.58711874, 222242217.67751735, 218050681.49381584,
                                     213930427.93277398, 209880377.39050284};
  const Matrix<double> powers = DesignMatrix("~ poly(x, 10, raw = TRUE) + I(x^10)", data).X();
  check_near(powers.col(10), exact, 0);
  check_near(powers.col(11), exact, 0);
}

}  // namespace mlr::test
