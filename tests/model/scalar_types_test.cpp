#include <concepts>

#include <mlr/lm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"

// Expected values are from R's lm.
namespace mlr::test {

TEST_CASE_TEMPLATE("lm works in every scalar type", T, float, double, long double) {
  const double tolerance = std::same_as<T, float> ? 1e-5 : 1e-7;
  const auto m =
      lm("mpg ~ wt + hp + as.factor(cyl)", read_csv<T>(project_file("examples/data/mtcars.csv")));
  CHECK(m.coefficient_names()[3] == "as.factor(cyl)6");
  CHECK(m.coefficient("wt").estimate == Near{-3.18140405, tolerance});
  CHECK(m.coefficient("hp").p_value == Near{0.06361269, tolerance});
  CHECK(m.vcov({"hp", "wt"})(1, 1) == Near{0.71960100 * 0.71960100, tolerance});
  BasicDataFrame<T> car;
  car.add("wt", {3.0}).add("hp", {150.0}).add("cyl", {6.0});
  const auto band = m.predict(car, {.interval = Interval::prediction});
  CHECK(m.predict(car)[0] == Near{19.47479, 1e-6});
  CHECK(band.lower[0] == Near{14.076, 4e-5});
  CHECK(band.upper[0] == Near{24.874, 4e-5});
  check_contains(printed(m.summary()), {"as.factor(cyl)8 -3.18588    2.17048  -1.468 0.153705"});
}

}  // namespace mlr::test
