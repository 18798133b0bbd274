#include <array>
#include <cmath>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include <mlr/diagnostics.hpp>

#include "diagnostics/simulation.hpp"
#include "support/case_data.hpp"
#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("verdicts alarm on about 5% of clean data sets at most") {
  constexpr int sets = 600;
  const double sampling_error = 3 * std::sqrt(0.05 * 0.95 / sets);
  for (const std::size_t n : {20U, 100U, 400U}) {
    CAPTURE(n);
    for (const VerdictRates& rates : simulate_rates(n, {}, sets)) {
      CHECK(rates.problem <= 0.05 + sampling_error);
      CHECK(rates.inconclusive <= (n < 100 ? 0.25 : 0.01));
    }
  }
}

TEST_CASE("verdicts alarm on 90% of plain violations at least") {
  const std::array<Violation, 4> plain{
      {{.curve = 0.7}, {.skew = 0.8}, {.log_scale_slope = 0.6}, {.correlation = 0.6}}};
  for (const std::size_t n : {60U, 150U, 400U}) {
    for (std::size_t c = 0; c < plain.size(); ++c) {
      INFO("n ", n, ", condition ", c);
      CHECK(simulate_rates(n, plain[c], 20)[c].problem >= 0.9);
    }
  }
}

TEST_CASE("a second test detects what the first cannot") {
  std::mt19937_64 random(1);
  const Condition curve = simulate_conditions(300, {.secondary_curve = 0.6}, random).linearity;
  CHECK(curve.verdict == Verdict::problem);
  check_contains(curve.advice, {"I(z^2)"});
  CHECK(simulate_rates(300, {.secondary_curve = 0.6}, 10)[0].problem >= 0.9);
  CHECK(simulate_rates(300, {.log_scale_curvature = 0.4}, 10)[2].problem >= 0.9);
  CHECK(simulate_rates(300, {.correlation = -0.5}, 10)[3].problem >= 0.9);
}

TEST_CASE("trivial effects at a million rows are detected, but are no problem") {
  std::mt19937_64 random(2);
  const Conditions conditions = simulate_conditions(
      1'000'000, {.curve = 0.02, .skew = 0.03, .log_scale_slope = 0.02, .correlation = 0.02},
      random);
  for (const Condition& condition : conditions.all()) {
    INFO(condition.name);
    CHECK(condition.test.p_value < 1e-6);
    CHECK(condition.verdict == Verdict::minor);
  }
  CHECK(conditions.ok());
  CHECK(conditions.notes.empty());
}

TEST_CASE("the largest departures agree with R") {
  // From lm() on the auxiliary regressions, and from qnorm().
  const Conditions weighted = check_conditions(lm("mpg ~ wt + hp", mtcars(), {.weights = "gear"}));
  CHECK(weighted.linearity.largest_departure == Near{1.377562424, 1e-8});
  const Conditions groups = check_conditions(lm("mpg ~ factor(cyl)", mtcars()));
  CHECK(groups.constant_variance.largest_departure == Near{0.4014124897, 1e-8});
  CHECK(groups.normality.largest_departure == Near{0.1411407508, 1e-8});
  CHECK(is_missing(groups.independence.largest_departure));
}

TEST_CASE("an inconclusive verdict is neither ok nor a problem") {
  Conditions conditions;
  conditions.normality.verdict = Verdict::minor;
  CHECK(conditions.ok());
  conditions.linearity.verdict = Verdict::inconclusive;
  CHECK(conditions.ok());
  CHECK(conditions.needs_attention());
  conditions.independence.verdict = Verdict::problem;
  CHECK_FALSE(conditions.ok());
}

TEST_CASE("check_conditions names collinear and aliased terms") {
  const Conditions cars = check_conditions(lm("mpg ~ . + I(2 * hp)", mtcars()));
  CHECK(cars.collinear == std::vector<std::string>{"cyl", "disp", "wt", "I(2 * hp)"});
  check_contains(printed(cars), {"disp (VIF 21.6)", "Left out", "row order"});
  check_contains(check_conditions(lm("mpg ~ wt + I(wt^2)", mtcars())).notes.back(), {"harmless"});
}

TEST_CASE("names stay text in the conditions' markup") {
  DataFrame data = mtcars();
  data.add("<b>", data.columns()[data.position("wt")]);
  const std::string html = to_string(check_conditions(lm("mpg ~ `<b>`", data)), Format::html);
  CHECK(html.find("<b>") == std::string::npos);
  check_contains(html, {"&lt;b&gt;", "<h3>Linearity: PROBLEM</h3>"});
}

TEST_CASE("Mario Kart's row 20 is named as influential" * needs_shared_files()) {
  const LinearModel m = lm("sale ~ duration + n_bids + cond + start_pr + seller_rate + wheels",
                           read_csv(shared_file("data/mariokart.csv")));
  CHECK(influence(m).cooks_distance[19] == Near{1.16783, 1e-5});
  const Conditions conditions = check_conditions(m);
  CHECK(conditions.influential.at(0).row == 19);
  check_contains(printed(conditions), {"Influential: row 20 (Cook's distance 1.17)"});
}

TEST_CASE("the loans have uneven spread, and three vertical lines" * needs_shared_files()) {
  const DataFrame loans = read_csv(shared_file("data/loans.csv"));
  const Conditions two_predictors =
      check_conditions(lm("interest_rate ~ debt_to_income + homeownership", loans));
  CHECK(two_predictors.constant_variance.verdict == Verdict::problem);
  check_contains(printed(two_predictors), {"BP = 246.91 on 3 DF"});
  CHECK(two_predictors.vertical_lines == 0);

  const LinearModel groups = lm("interest_rate ~ homeownership", loans);
  check_near(groups.coefficients(), {12.0589, 0.2551, 0.8661}, 5e-5, 1);
  const Conditions conditions = check_conditions(groups);
  CHECK(conditions.vertical_lines == 3);
  CHECK(conditions.linearity.verdict == Verdict::ok);
  check_contains(printed(conditions), {"3 vertical lines"});
}

}  // namespace mlr::test
