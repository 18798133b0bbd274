#include <array>
#include <cmath>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include <mlr/diagnostics.hpp>
#include <mlr/plot.hpp>

#include "diagnostics/simulation.hpp"
#include "support/case_data.hpp"
#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("a curve that explains 99% of five rows is inconclusive in every output") {
  const LinearModel m = lm("y ~ x", frame_of("y,x;1.1,1;3.9,2;9.2,3;15.8,4;25.1,5"));
  const Conditions conditions = check_conditions(m);
  CHECK(conditions.linearity.test.p_value == Near{0.08103307, 1e-6});  // lmtest::resettest
  CHECK(to_string(conditions.linearity.verdict) == "inconclusive");
  CHECK(conditions.needs_attention());
  check_contains(conditions.linearity.advice, {"I(x^2)"});
  check_contains(printed(conditions), {"Linearity: inconclusive", "99%", "Next: Act only if"});
  check_contains(printed(conditions.to_frame()), {"inconclusive"});
  check_contains(html_report(m), {"<h3>Linearity: inconclusive</h3>"});
}

TEST_CASE("a plain curve is never ok where RESET is undefined") {
  // Too few rows for RESET; a slope of exactly 0; and the same with an exact parabola.
  for (const char* rows :
       {"y,x;1.1,1;3.9,2;9.2,3;15.8,4", "y,x;4,-2;2,-1;0,0;2,1;4,2", "y,x;4,-2;1,-1;0,0;1,1;4,2"}) {
    const Condition linearity = check_conditions(lm("y ~ x", frame_of(rows))).linearity;
    INFO(std::string(rows), ": ", linearity.finding);
    CHECK(
        (linearity.verdict == Verdict::problem || to_string(linearity.verdict) == "inconclusive"));
  }
}

TEST_CASE("a large effect in a small sample is never ok, for any condition") {
  constexpr std::array<double, 4> large_sizes{0.25, 0.1, 0.3, 0.3};
  std::array<int, 4> weak_test_counts{};
  std::mt19937_64 random(3);
  for (std::size_t set = 0; set < 100; ++set) {
    const std::vector<Condition> all = simulate_conditions(6 + set % 10, {}, random).all();
    for (std::size_t c = 0; c < all.size(); ++c) {
      if (is_missing(all[c].test.p_value) || std::abs(all[c].size) < large_sizes[c]) continue;
      INFO(all[c].name, ", set ", set);
      CHECK(all[c].verdict != Verdict::ok);
      CHECK_FALSE(all[c].advice.empty());
      if (all[c].test.p_value >= 0.05) ++weak_test_counts[c];
    }
  }
  for (const int count : weak_test_counts) CHECK(count >= 5);
}

TEST_CASE("plain violations in 12 rows are seldom ok") {
  const VerdictRates curve = simulate_rates(12, {.curve = 2}, 50)[0];
  CHECK(curve.problem + curve.inconclusive >= 0.95);
  const VerdictRates log_scale_slope = simulate_rates(12, {.log_scale_slope = 0.8}, 50)[2];
  CHECK(log_scale_slope.problem + log_scale_slope.inconclusive >= 0.7);
}

TEST_CASE("an effect in a few rows of high leverage is a problem") {
  constexpr std::size_t n = 3000;
  for (const bool in_z : {false, true}) {
    CAPTURE(in_z);
    const Violation curvature{.outlying_rows = 2, .outlying_in_z = in_z, .outlying_shift = -5};
    CHECK(simulate_rates(n, curvature, 10)[0].problem >= 0.9);
  }
  CHECK(simulate_rates(n, {.outlying_rows = 5, .outlying_scale = 3}, 20)[2].problem >= 0.5);
}

TEST_CASE("rows of high leverage alone raise few false alarms") {
  for (const Violation& design : {Violation{.outlying_rows = 3}, {.log_normal_predictors = true}}) {
    for (const VerdictRates& rates : simulate_rates(1000, design, 40)) CHECK(rates.problem <= 0.05);
  }
}

TEST_CASE("one gross outlier among thousands of rows is named") {
  std::vector<double> y(6000);
  for (std::size_t i = 0; i < y.size(); ++i) {
    y[i] = detail::normal_quantile((static_cast<double>(i * 2477 % y.size()) + 0.5) / 6000);
  }
  y[16] = 10;
  const Condition normality = check_conditions(lm("y ~ 1", DataFrame().add("y", y))).normality;
  CHECK(normality.verdict == Verdict::problem);
  check_contains(normality.advice, {"row 17"});
}

TEST_CASE("the loans' curve in debt_to_income is a problem" * needs_shared_files()) {
  const Condition linearity = check_conditions(lm("interest_rate ~ debt_to_income + homeownership",
                                                  read_csv(shared_file("data/loans.csv"))))
                                  .linearity;
  CHECK(linearity.verdict == Verdict::problem);
  // R gives 4.5599 at that row.
  check_contains(linearity.finding, {"in debt_to_income", "4.6 residual standard", "row 2186"});
  check_contains(linearity.advice, {"I(debt_to_income^2)"});
}

}  // namespace mlr::test
