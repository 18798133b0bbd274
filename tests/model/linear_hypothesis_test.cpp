#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/model/linear_model.hpp>
#include <mlr/report/results/inference_text.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("a hypothesis prints as car prints it, however it is written") {
  const LinearFit m = lm("mpg ~ wt * hp + factor(cyl)", mtcars());
  const std::string expected =
      "\nLinear hypothesis test:\nwt - 2 hp = 0\nfactor(cyl)6 - 0.5 wt:hp = - 1\n\n"
      "Model 1: restricted model\nModel 2: mpg ~ wt * hp + factor(cyl)\n\n"
      "  Res.Df    RSS Df Sum of Sq      F  Pr(>F)    \n"
      "1     28 285.94                                \n"
      "2     26 126.16  2    159.79 16.466 2.4e-05 ***\n---\n" +
      std::string(detail::significance_legend) + '\n';
  CHECK(printed(linear_hypothesis(m, {"wt = 2 * hp", "factor(cyl)6+1=0.5*wt:hp"})) == expected);
  CHECK(printed(linear_hypothesis(m, "wt - 2hp, factor( cyl )6 == (wt:hp - 2) / 2")) == expected);
  const Matrix<double> weights{{0, 1, -2, 0, 0, 0}, {0, 0, 0, 1, 0, -0.5}};
  CHECK(printed(linear_hypothesis(m, weights, Eigen::Vector2d(0, -1))) == expected);
  CHECK(linear_hypothesis(m, "factor(cyl)6 = factor(cyl)8 = 0").f_value == Near{0.3716, 2e-4});
  CHECK(linear_hypothesis(m, weights).to_frame().rows() == 1);
  check_throws<FitError>([&] { linear_hypothesis(m, weights.leftCols(5)); }, {"5 columns"});
  check_throws<FitError>([&] { linear_hypothesis(m, weights, Vector<double>::Zero(3)); },
                         {"3 values"});
  check_throws<DataError>([&] { linear_hypothesis(m, weights, Eigen::Vector2d(0, na)); },
                          {"row 2"});
}

TEST_CASE("an invalid hypothesis is reported with its position") {
  const LinearFit m = lm("mpg ~ wt * hp + factor(cyl)", mtcars());
  const auto check_rejected = [&](const std::string& text, const char* problem,
                                  const char* position) {
    check_throws<FormulaError>([&] { linear_hypothesis(m, text); }, {problem, position});
  };
  check_rejected("wt = factor(cyl)7", "did you mean 'factor(cyl)6'", "position 6");
  check_rejected("Intercept = 1", "did you mean '(Intercept)'", "position 1");
  check_rejected("wt * hp = 0", "not linear", "position 4");
  check_rejected("wt / hp = 2", "not linear", "position 4");
  check_rejected("wt^2 = 2", "not linear", "position 3");
  check_rejected("wt > 0", "equalities", "position 4");
  check_rejected("wt hp", "missing", "position 4");
  check_rejected("wt / 0", "zero", "position 4");
  check_rejected("(wt = 1", "not expected", "position 5");
  check_rejected("wt = 1e999", "too large", "position 1");
  check_rejected("", "ends", "position 1");
  check_rejected(std::string(5000, '('), "max_hypothesis_depth", "position 101");
}

TEST_CASE("redundant equations are not counted, and contradictory ones throw") {
  const LinearFit m = lm("mpg ~ wt + hp", mtcars());
  const HypothesisTest test = linear_hypothesis(m, "wt = 0.1, hp = 0.2, wt + hp = 0.3");
  CHECK(test.df == 2);
  CHECK(test.redundant == std::vector<std::string>{"wt + hp = 0.3"});
  check_contains(printed(test), {"Note: wt + hp = 0.3"});
  check_throws<FitError>([&] { linear_hypothesis(m, "wt = 1, 2 wt = 3"); },
                         {"'2 wt = 3' contradicts"});
  check_throws<FitError>([&] { linear_hypothesis(m, "1 = 2"); }, {"contradicts"});
  check_throws<FitError>([&] { linear_hypothesis(m, "wt = wt"); }, {"restricts no coefficient"});
}

TEST_CASE("an aliased fit tests only what it can estimate") {
  const LinearFit m = lm("mpg ~ wt + hp + I(2 * hp)", mtcars());
  CHECK(linear_hypothesis(m, "hp + 2 * I(2*hp) = 0").f_value == Near{12.381, 1e-4});
  check_throws<FitError>([&] { linear_hypothesis(m, "hp = 0"); }, {"not estimable", "'I(2 * hp)'"});
}

}  // namespace mlr::test
