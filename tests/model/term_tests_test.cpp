#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/model/hypotheses/add1.hpp>
#include <mlr/report/results/inference_text.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("tests of terms do not depend on units, or on a large mean") {
  for (const char* formula : {"mpg ~ wt + hp", "I(mpg * 1e200) ~ I(wt * 1e200) + I(hp * 1e-200)",
                              "mpg ~ wt + I(hp + 1700000000)"}) {
    CAPTURE(formula);
    const LinearFit fit = lm(formula, mtcars());
    CHECK(anova(fit).rows[1].f_value == Near{12.381, 1e-4});
    CHECK(drop1(fit).rows[2].f_value == Near{12.381, 1e-4});
    CHECK(anova(fit, {.type = AnovaType::type3}).rows[2].f_value == Near{12.381, 1e-4});
  }
}

TEST_CASE("a term that a rounded copy can replace has no degrees of freedom") {
  DataFrame cars = mtcars();
  std::vector<double> kg;
  for (const double wt : cars["wt"].values()) {
    kg.push_back(std::stod(detail::format_general(wt / 2.20462262185, 10)));
  }
  const AnovaTable table = drop1(lm("mpg ~ wt + kg + hp", cars.add("kg", kg)));
  CHECK(detail::extract_field(table.rows, &AnovaRow::df) == std::vector<Index>{0, 0, 0, 1});
  CHECK(table.rows[3].f_value == Near{12.381, 1e-4});
}

TEST_CASE("in a perfect fit a term with a zero effect has no test") {
  const AnovaTable table = drop1(lm("I(x / 3) ~ x + z", frame_a()));
  CHECK(table.rows[1].p_value == 0);
  CHECK(is_missing(table.rows[2].p_value));
}

TEST_CASE("a robust table names its covariance") {
  const LinearModel m =
      lm("mpg ~ wt * hp + factor(cyl)", mtcars(), {.covariance = Covariance::hc3});
  check_contains(printed(anova(m, {.type = AnovaType::type2})),
                 {"Wald tests on 26 denominator DF, covariance: HC3\n", "wt           1 19.3996"});
  check_contains(printed(anova(m)), {"HC3"});
  check_contains(printed(drop1(m)), {"HC3"});
  check_contains(printed(add1(m, "~ . + qsec", mtcars())), {"Wald tests, covariance: HC3"});
  check_contains(printed(linear_hypothesis(m, "wt = 2 * hp")), {"HC3", "12.258 0.001692"});
  check_contains(printed(adjusted_means(m, "cyl")), {"HC3"});
  check_contains(printed(pairwise_differences(m, "cyl")), {"HC3", "4 - 6", "for 3 tests"});
  check_contains(printed(standardized_coefficients(m)), {"HC3"});
}

TEST_CASE("tables come as Markdown, LaTeX and frames") {
  const LinearModel m = lm("mpg ~ wt * hp + factor(cyl)", mtcars());
  const AnovaTable table = drop1(m);
  check_contains(to_string(table, Format::markdown),
                 {"Single term deletions\n\n", "wt \\* hp", "| wt:hp | 1 | 34.623 | 160.78 |"});
  check_contains(to_string(table, Format::latex), {"\\textless{}none", "wt:hp & 1 & 34.623"});
  CHECK(table.to_frame()["aic"].values()[0] == Near{55.897, 1e-4});
  CHECK(adjusted_means(m, "cyl").to_frame().rows() == 3);
  CHECK(pairwise_differences(m, "cyl").to_frame().rows() == 3);
  CHECK(standardized_coefficients(m).to_frame().rows() == 5);
  CHECK(partial_r_squared(m).to_frame().rows() == 4);
  check_contains(printed(partial_r_squared(m)), {"Partial R-squared", "factor(cyl)  2"});
}

TEST_CASE("add1 rejects a scope that would change the rows or the model") {
  const DataFrame data = frame_of("y,x,z;1,1,2;3,2,NA;2,3,5;5,4,3;4,5,8;7,6,4");
  const LinearModel m = lm("y ~ x", data);
  check_throws<FitError>([&] { add1(m, "~ . + z", data); }, {"6 rows", "has 5"});
  check_throws<FormulaError>([&] { add1(m, "~ z", data); }, {"must keep"});
  check_throws<FormulaError>([&] { add1(m, "~ .", data); }, {"no term"});
  check_throws<FitError>([&] { add1(m, "z ~ . + g", frame_a()); }, {"other data"});
}

TEST_CASE("adjusted means take values for covariates, and name those that are missing") {
  const LinearModel m = lm("mpg ~ log(wt) + factor(cyl)", mtcars());
  const LinearFit& fit = m;
  DataFrame car;
  car.add("wt", {3}).add("cyl", {6});
  CHECK(adjusted_means(fit, "cyl", {.at = {{"wt", 3}}}).rows[1].estimate ==
        Near{m.predict(car)[0]});
  check_throws<FitError>([&] { adjusted_means(fit, "cyl"); }, {"keeps no rows", "'wt'"});
  check_throws<FitError>([&] { adjusted_means(m, "wt"); }, {"no factor", "factor(cyl)"});
  check_throws<FitError>([&] { adjusted_means(m, "cyl", {.at = {{"hp", 1}}}); }, {"no covariate"});
  check_throws<FitError>([&] { adjusted_means(m, "cyl", {.at = {{"wt", 2}, {"wt", 3}}}); },
                         {"several values of 'wt'"});
  check_throws<DataError>([&] { adjusted_means(m, "cyl", {.at = {{"wt", -1}}}); }, {"log(wt)"});
  check_throws<FitError>([] { adjusted_means(lm("mpg ~ wt + I(wt > 3)", mtcars()), "wt"); },
                         {"both"});
}

TEST_CASE_TEMPLATE("tests work in other scalar types", T, float, long double) {
  BasicDataFrame<T> data;
  data.add("y", {1, 3, 2, 5, 4, 7}).add("x", {1, 2, 3, 4, 5, 6}).add("z", {2, 1, 5, 3, 8, 4});
  data.add("g", {"a", "b", "a", "b", "c", "c"});
  const BasicLinearModel<T> small = lm("y ~ x", data);
  const BasicLinearModel<T> large = lm("y ~ x + z", data);
  const Near f{49.61, 1e-4};
  CHECK(anova(small, large).rows[1].f_value == f);
  CHECK(anova(large, {.type = AnovaType::type3}).rows[2].f_value == f);
  CHECK(drop1(large).rows[2].f_value == f);
  CHECK(add1(small, "~ . + z", data).rows[1].f_value == f);
  CHECK(linear_hypothesis(large, "z").f_value == f);
  CHECK(partial_r_squared(large).rows[1].value == Near{49.61 / 52.61, 1e-4});
  CHECK(standardized_coefficients(small).rows[0].estimate ==
        Near{std::sqrt(double(small.r_squared())), 1e-6});
  CHECK(adjusted_means(lm("y ~ g", data), "g").rows[2].estimate == Near{5.5, 1e-6});
  CHECK(pairwise_differences(lm("y ~ g", data), "g").rows[0].estimate == Near{-2.5, 1e-6});
}

TEST_CASE("adjusted means find a factor that mentions its column twice") {
  // The means of mpg outside and inside that range, from R.
  const AdjustedMeans means = adjusted_means(lm("mpg ~ I(hp > 100 & hp < 200)", mtcars()), "hp");
  check_near(detail::extract_field(means.rows, &AdjustedMeans::Row::estimate), {20.9625, 19.21875});
}

TEST_CASE("adjusted means of very many levels are those of the groups") {
  std::vector<int> y(300);
  std::vector<int> g(300);
  for (std::size_t i = 0; i < y.size(); ++i) {
    y[i] = static_cast<int>(i);
    g[i] = y[i] / 2;
  }
  DataFrame data;
  const AdjustedMeans means =
      adjusted_means(lm("y ~ factor(g)", data.add("y", y).add("g", g)), "g");
  REQUIRE(means.rows.size() == 150);
  for (int level = 0; const AdjustedMeans::Row& row : means.rows) {
    CHECK(row.level == std::to_string(level));
    CHECK(row.estimate == Near{2 * level++ + 0.5});
    CHECK(row.std_error == Near{0.5});
  }
}

}  // namespace mlr::test
