#include <mlr/selection.hpp>

#include "selection/selection_checks.hpp"
#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("compare gives R's measures and marks the best") {
  const LinearModel a = lm("mpg ~ wt", mtcars());
  const LinearModel b = lm("mpg ~ wt + hp", mtcars());
  const Comparison table = compare(a, b, lm("mpg ~ wt + hp + factor(cyl)", mtcars()));
  const DataFrame frame = table.to_frame();
  check_near(frame.numbers("r_squared"), {0.752832793658, 0.826785451883, 0.857219452462});
  check_near(frame.numbers("adjusted_r_squared"), {0.744593886780, 0.814839620978, 0.836066778753});
  check_near(frame.numbers("aic"), {166.029428991876, 156.652338825641, 154.469229393441});
  check_near(frame.numbers("bic"), {170.426636700275, 162.515282436840, 163.263644810239});
  check_near(frame.numbers("press"), {328.022775370541, 246.506259035772, 220.550791961379});
  CHECK(table.best.adjusted_r_squared == 2);
  CHECK(table.best.bic == 1);
  CHECK(table.best.press == 2);
  check_contains(printed(table), {"154.47*", "162.52*", "2: mpg ~ wt + hp\n"});
  check_contains(printed(compare({a, b}, {"small", "large"})), {"small: mpg ~ wt\n"});
}

TEST_CASE("R-squared against different baselines picks no model") {
  const LinearModel a = lm("mpg ~ wt", mtcars());
  CHECK_FALSE(compare(a, lm("mpg ~ wt - 1", mtcars())).best.r_squared);
  CHECK_FALSE(compare(a, lm("mpg ~ wt + offset(drat)", mtcars())).best.adjusted_r_squared);
  CHECK(compare(a, lm("mpg ~ wt - 1", mtcars())).best.aic == 0);
}

TEST_CASE("compare refuses models of different observations") {
  const DataFrame& data = get_selection_data();
  const LinearModel a = lm("y ~ x1", data);
  check_throws<FitError>([&] { compare(a, lm("y ~ gaps", data)); },
                         {"different rows", "80 and 75"});
  check_throws<FitError>([&] { compare(a, lm("x2 ~ x1", data)); }, {"differ in their response"});
  check_throws<FitError>([&] { compare(a, lm("y ~ x1", data, {.weights = "w"})); }, {"weights"});
  check_throws<FitError>([&] { compare({a, a}, {"one"}); }, {"1 names for 2 models"});
}

}  // namespace mlr::test
