#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <mlr/json.hpp>
#include <mlr/lm.hpp>
#include <mlr/ols.hpp>
#include <mlr/online.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

// Finite standard errors are those of R's sandwich package, or exact.
namespace mlr::test {
namespace {

/// Four states in four years. States 3 and 4 are treated from year 3.
DataFrame make_state_panel() {
  return frame_of(
      "y,state,year,treat;3.1,1,1,0;4.7,1,2,0;4.2,1,3,0;6.9,1,4,0;1.3,2,1,0;2.9,2,2,0;2.2,2,3,0;"
      "4.1,2,4,0;5.3,3,1,0;5.9,3,2,0;8.8,3,3,1;9.7,3,4,1;2.3,4,1,0;4.4,4,2,0;6.1,4,3,1;8.3,4,4,1");
}

DataFrame make_singleton_frame() { return frame_of("y,g;0.7,a;3.1,b;2.3,b;5.9,b;4.1,c;7.7,c"); }

/// Uniform in (-1, 1), the same on every platform.
double draw_symmetric_uniform(std::mt19937_64& random) {
  return std::ldexp(static_cast<double>(random() >> 11U), -52) - 1;
}

template <class Values>
bool are_all_missing(const Values& values) {
  return std::ranges::all_of(values.reshaped(), [](auto value) { return is_missing(value); });
}

}  // namespace

TEST_CASE("a clustered variance that is only rounding error is undefined in every result") {
  const LinearModel m = lm("mpg ~ factor(cyl)", mtcars(), {.cluster = "cyl"});
  CHECK(are_all_missing(m.std_errors()));
  CHECK(are_all_missing(m.p_values()));
  CHECK(are_all_missing(m.confint()));
  CHECK(are_all_missing(m.vcov()));
  CHECK(is_missing(m.f_test().p_value));
  CHECK(is_missing(drop1(m).rows[1].p_value));
  CHECK(is_missing(anova(m).rows[0].p_value));
  CHECK(is_missing(linear_hypothesis(m, "factor(cyl)6").p_value));
  CHECK(is_missing(adjusted_means(m, "cyl").rows[1].lower));
  CHECK(is_missing(pairwise_differences(m, "cyl").rows[0].p_value));
  CHECK(is_missing(standardized_coefficients(m).rows.back().std_error));
  for (const InterpretationRow& row : m.interpret().rows) {
    CHECK(!row.significant);
    check_contains(row.sentence, {"cannot be tested"});
  }
  const Prediction prediction = m.predict(mtcars(), {.interval = Interval::confidence});
  CHECK(prediction.fit[0] == Near{138.2 / 7});
  CHECK(are_all_missing(prediction.lower));
  CHECK(std::ranges::count(prediction.status, RowStatus::ok) == 0);

  check_contains(printed(m), {"Note: Standard errors and tests are undefined for '(Intercept)', ",
                              "cancel within every cluster", "F statistic is undefined"});
  check_contains(printed(side_by_side(m)), {"Note on (1): Standard errors and tests are"});
  check_contains(printed(drop1(m)), {"Note: F is NaN"});
  check_contains(printed(linear_hypothesis(m, "factor(cyl)6")), {"Note: F is NaN"});
}

TEST_CASE("difference in differences of two states has no clustered test") {
  const DataFrame data = make_state_panel();
  for (const Covariance type : {Covariance::hc0, Covariance::hc1, Covariance::hc3}) {
    const LinearModel m =
        lm("y ~ I(state == 3) * I(year > 2)", data,
           {.covariance = type, .cluster = "state", .subset = "state == 1 | state == 3"});
    CHECK(are_all_missing(m.p_values()));
    CHECK(!m.warnings().empty());
  }
}

TEST_CASE("only a control state's dummy loses its clustered error, on every route") {
  const DataFrame data = make_state_panel();
  const std::string formula = "y ~ treat + factor(state) + factor(year)";
  const LmOptions options{.cluster = "state"};
  const std::vector<double> expected{0.272968347524, 0.353553390593, na,
                                     0.176776695297, 0.176776695297, 0.430751523503,
                                     0.246062746063, 0.626248752494};
  const LinearModel m = lm(formula, data, options);
  std::stringstream file;
  write_csv(data, file);
  for (const LinearFit& fit :
       {LinearFit(m), lm_csv(formula, file, options), fit_from_json(to_json(m))}) {
    check_near(fit.std_errors(), expected);
    REQUIRE(!fit.warnings().empty());
    check_contains(fit.warnings()[0].message, {"undefined for 'factor(state)2':"});
  }
  const GroupFits groups =
      lm_by(formula, DataFrame(data).add("all", std::vector(16, 1)), "all", options);
  check_near(groups.std_errors.row(0), expected);
  CHECK(is_missing(linear_hypothesis(m, "factor(state)3 = factor(state)4").p_value));
  CHECK(linear_hypothesis(m, "treat").f_value ==
        Near{std::pow(m.coefficient("treat").estimate / expected[1], 2)});

  for (const Resampling scheme : {Resampling::cases, Resampling::wild}) {
    const Bootstrap result = bootstrap(m, {.scheme = scheme, .replicates = 40});
    CHECK(is_missing(result.std_errors()[2]));
    CHECK(is_missing(result.confint()(2, 0)));
    CHECK(result.std_errors()[1] > 0.05);
    check_contains(printed(result), {"undefined for 'factor(state)2':"});
  }
}

TEST_CASE("a singleton level has no HC0, HC1, Newey-West or bootstrap error") {
  const DataFrame data = make_singleton_frame();
  const auto check_errors = [&](const LmOptions& options, const std::vector<double>& expected) {
    const LinearModel m = lm("y ~ 0 + g", data, options);
    check_near(m.std_errors(), expected);
    check_contains(printed(m), {"undefined for 'ga':"});
    const LinearModel with_intercept = lm("y ~ g", data, options);
    check_near(with_intercept.std_errors(), expected);
    const std::vector<RowStatus> status = with_intercept.predict(data, {}).status;
    CHECK(status[0] != RowStatus::ok);
    CHECK(status[1] == RowStatus::ok);
  };
  check_errors({.covariance = Covariance::hc0}, {na, 0.891108340256, 1.272792206136});
  check_errors({.covariance = Covariance::hc1}, {na, 1.26021750033, 1.8});
  check_errors({.covariance = Covariance::newey_west, .lag = 1}, {na, 0.745024649522, 0.9});
  for (const Resampling scheme : {Resampling::cases, Resampling::wild, Resampling::residuals}) {
    const Vector<double> errors =
        bootstrap(lm("y ~ g", data), {.scheme = scheme, .replicates = 40}).std_errors();
    CHECK(is_missing(errors[0]) == (scheme != Resampling::residuals));
    CHECK(errors[1] > 0.1);
  }
}

TEST_CASE("scores that cancel are found at any size, scale, offset and conditioning") {
  std::mt19937_64 random(3);
  for (std::size_t trial = 0; trial < 24; ++trial) {
    CAPTURE(trial);
    const std::size_t row_count = trial < 22 ? 24 + 17 * trial : 30'000;
    const double scale = std::pow(10.0, 100 * draw_symmetric_uniform(random));
    std::vector<double> y;
    std::vector<double> x;
    std::vector<double> w;
    std::vector<std::size_t> g;
    for (std::size_t i = 0; i < row_count; ++i) {
      // A sorted binary response makes the rounding errors of a cluster's sum add up.
      const double noise = trial % 2 == 0 ? draw_symmetric_uniform(random) : 3 * i < row_count;
      g.push_back(i % 3);
      x.push_back((trial % 3 == 0 ? 2000 : 0) + 10 * draw_symmetric_uniform(random));
      y.push_back(scale * (noise + (trial % 5 == 0 ? 1e9 : 0) + 0.1 * static_cast<double>(i % 3)));
      w.push_back(std::exp(3 * draw_symmetric_uniform(random)));
    }
    DataFrame data;
    data.add("y", y).add("x", x).add("w", w).add("g", g);
    const LinearModel m = lm(trial % 4 < 2 ? "y ~ factor(g) * (x + I(x^2))" : "y ~ factor(g)", data,
                             {.weights = trial % 7 < 3 ? "w" : "",
                              .cluster = "g",
                              .method = trial % 8 == 5 ? Method::qr : Method::automatic});
    CHECK(are_all_missing(m.std_errors()));
  }
}

TEST_CASE("a small robust error that has digits is kept") {
  // Level a has residuals of +-deviation, so the HC0 error of its mean is deviation / 2.
  const auto make_frame = [](double deviation) {
    DataFrame data = frame_of("g,id;a,1;a,2;a,3;a,4;b,5;b,6;b,7;b,8");
    return data.add("y", {3 * deviation, deviation, 3 * deviation, deviation, 1.0, 3.0, 2.0, 6.0});
  };
  for (const double deviation : {1e-4, 1e-8, 1e-12}) {
    CAPTURE(deviation);
    const LinearModel m = lm("y ~ 0 + g", make_frame(deviation), {.covariance = Covariance::hc0});
    CHECK(m.std_errors()[0] == Near{deviation / 2});
    CHECK(linear_hypothesis(m, "ga").f_value == Near{16});
    CHECK(m.warnings().empty());
    CHECK(bootstrap(m, {.scheme = Resampling::wild, .replicates = 400}).std_errors()[0] ==
          Near{deviation / 2, 0.15});
  }
  const LinearModel m =
      lm("y ~ g", make_frame(1e-6), {.covariance = Covariance::hc0, .cluster = "id"});
  CHECK(m.std_errors()[0] == Near{5e-7 * std::sqrt(8.0 / 7), 1e-2});

  std::mt19937_64 random(5);
  std::vector<double> year;
  std::vector<double> y;
  for (int i = 0; i < 300; ++i) {
    year.push_back(1990 + i / 10.0);
    y.push_back(draw_symmetric_uniform(random));
  }
  DataFrame data;
  data.add("year", year).add("y", y);
  const auto get_last_t = [&](const char* formula) {
    return lm(formula, data, {.covariance = Covariance::hc1}).t_values()[5];
  };
  CHECK(get_last_t("y ~ poly(year, 5, raw = TRUE)") == Near{get_last_t("y ~ poly(year, 5)"), 1e-2});
}

TEST_CASE("a singular clustered F statistic has a note") {
  const LinearModel m = lm("mpg ~ wt + hp + qsec", mtcars(), {.cluster = "cyl"});
  check_near(m.std_errors(),
             {7.59129767471383, 0.69933091589475, 0.00972955856382, 0.24408980558443});
  CHECK(is_missing(m.f_test().statistic));
  check_contains(printed(m),
                 {"Note: The F statistic is undefined", "3 clusters can test at most 2"});
  CHECK(lm("mpg ~ wt + hp", mtcars(), {.cluster = "cyl"}).warnings().empty());
  // Each of two singleton levels has an error against the baseline, but their difference has none.
  const LinearModel singletons =
      lm("y ~ g", frame_of("y,g;1,a;4,a;2,a;7,b;9,c"), {.covariance = Covariance::hc1});
  CHECK(is_missing(singletons.f_test().statistic));
  check_contains(printed(singletons), {"The F statistic is undefined", "singular"});
}

TEST_CASE("a term with a zero effect in a perfect fit has no robust test in anova or add1") {
  DataFrame cars = mtcars();
  cars.add("exact", 0.3 + 0.1 * cars.numbers("wt").array());
  const LmOptions options{.cluster = "carb"};
  const LinearModel model = lm("exact ~ wt + factor(cyl) + hp", cars, options);
  const AnovaTable additions = add1(model, ". ~ . + am + vs + qsec + drat + disp", cars);
  for (const AnovaRow& row : additions.rows) CHECK_MESSAGE(is_missing(row.p_value), row.term);
  CHECK(anova(lm("exact ~ hp", cars, options), model).rows[1].p_value == 0);
}

TEST_CASE("a prediction without an interval has its own status") {
  // The variance at x = 100 is negative, as that of the slope is.
  const DataFrame data =
      frame_of("y,x,a,b;1,1,1,1;7,2,1,2;3,3,1,3;5,4,2,1;8,5,2,2;4,6,2,3;2,7,3,1;6,8,3,2;9,9,3,3");
  const LinearModel m = lm("y ~ x", data, {.cluster = "a", .second_cluster = "b"});
  const Prediction result =
      m.predict(frame_of("x,z;1,0;100,0;NA,0"), {.interval = Interval::confidence});
  CHECK(result.status[0] == RowStatus::ok);
  CHECK(to_string(result.status[1]) == "undefined variance");
  CHECK(result.status[2] == RowStatus::missing);
  CHECK(!is_missing(result.fit[1]));
  CHECK(is_missing(result.lower[1]));
  const DataFrame two_rows = frame_of("y,x;1,1;3,2");
  CHECK(to_string(lm("y ~ x", two_rows).predict(two_rows, {}).status[0]) == "undefined variance");
}

TEST_CASE("a column with a zero effect in a perfect fit has no test on any route") {
  constexpr Index row_count = 40;
  std::mt19937_64 random(1);
  Matrix<double> x(row_count, 3);
  Matrix<double> responses(row_count, 4);
  RollingLm window(2, {.window = 20});
  for (Index i = 0; i < row_count; ++i) {
    x.row(i) << 1, draw_symmetric_uniform(random), draw_symmetric_uniform(random);
    responses.row(i) << 0.3 + 0.1 * x(i, 1), draw_symmetric_uniform(random), 1e9 * x(i, 2),
        1e-9 * (0.7 + x(i, 1));
    window.update({x(i, 1), x(i, 2)}, responses(i, 0));
  }
  const Matrix<double> p_values = FixedDesign(x).fit_each(responses).p_values();
  check_near(p_values.col(0), {0, 0, na});
  check_near(p_values.col(2), {na, na, 0});
  check_near(p_values.col(3), {0, 0, na});
  CHECK(p_values(2, 1) == Near{ols(x, responses.col(1)).p_values()[2]});

  check_near(ols(x, responses.col(0)).p_values(), {0, 0, na});
  check_near(window.p_values(), {0, 0, na});
  DataFrame data;
  data.add("y", Vector<double>(responses.col(0))).add("g", std::vector(row_count, 1));
  data.add("x1", Vector<double>(x.col(1))).add("x2", Vector<double>(x.col(2)));
  check_near(lm_by("y ~ x1 + x2", data, "g").p_values.row(0), {0, 0, na});
  const LinearModel m = lm("y ~ x1 + x2", data);
  CHECK(is_missing(permutation_test(m, {.terms = {"x2"}, .permutations = 9}).p_value));
  check_near(bootstrap(m, {.replicates = 20}).std_errors(), {0, 0, 0});
}

}  // namespace mlr::test
