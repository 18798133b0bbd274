#include <algorithm>
#include <cmath>
#include <string>

#include <mlr/model/linear_model.hpp>
#include <mlr/online/windows/rolling_lm.hpp>

#include "online/window_data.hpp"
#include "support/case_data.hpp"

namespace mlr::test {
namespace {

/// Compares every `step`-th full window with a fit of just its rows.
void check_windows(const std::string& formula, const DataFrame& data, const RollingOptions& options,
                   Index step = 1) {
  CAPTURE(formula);
  const RollingFit rolled = rolling_lm(formula, data, options);
  const LinearModel full_fit =
      lm(formula, data, {.weights = options.weights, .contrasts = options.contrasts});
  REQUIRE(rolled.names == full_fit.coefficient_names());
  for (Index row = options.window.value_or(1) - 1; row < rolled.sigma.size(); row += step) {
    const Index first = options.window ? row + 1 - *options.window : 0;
    check_table_row(rolled, row, full_fit.refit(select_row_range(data, first, row)));
  }
}

Eigen::VectorXd compute_rolling_slopes(const DataFrame& data, const RollingOptions& options) {
  return rolling_lm("y ~ x", data, options).coefficients.col(1);
}

}  // namespace

TEST_CASE("rolling_lm gives NaN until a window is full") {
  check_near(compute_rolling_slopes(frame_a(), {.window = 3}), {na, na, 0.5, 1, 1, 1});
  check_near(compute_rolling_slopes(frame_a(), {.window = 10}), {na, na, na, na, na, na});
  check_near(compute_rolling_slopes(frame_a(), {.window = 1'000'000'000'000}),
             {na, na, na, na, na, na});
  check_near(compute_rolling_slopes(frame_a(), {.window = 3, .min_rows = 2}),
             {na, 2, 0.5, 1, 1, 1});
  check_near(compute_rolling_slopes(frame_a(), {.min_rows = 4}), {na, na, na, 1.1, 0.8, 36.0 / 35});
}

TEST_CASE("an outlier does not outlive its window") {
  const Eigen::VectorXd slopes =
      compute_rolling_slopes(frame_of("y,x;1,1;3,1e9;2,3;5,4;4,5;7,6"), {.window = 3});
  CHECK(slopes[4] == Near{1, 1e-14});
  CHECK(slopes[5] == Near{1, 1e-14});
  for (const double outlier : {1e12, 1e200}) {
    const DataFrame data = replace_cells(make_noisy_series(60), "x", {17}, outlier);
    check_windows("y ~ x + z", replace_cells(data, "y", {35}, 1e12), {.window = 10});
  }
}

TEST_CASE("moving and expanding windows agree with lm") {
  DataFrame data = replace_cells(make_noisy_series(70), "x", {5, 30, 31, 32}, na);
  data = replace_cells(data, "w", {7, 44}, 0);
  for (const char* formula : {"y ~ 1", "y ~ x - 1", "y ~ t + x", "y ~ x * g + offset(z)",
                              "y ~ poly(t, 2) + h", "y ~ x + I(2 * x) + z"}) {
    check_windows(formula, data, {.window = 9}, 2);
    check_windows(formula, data, {.window = 25, .weights = "w"}, 3);
    check_windows(formula, data, {.weights = "w"}, 3);
  }
  check_windows("y ~ x:h + g", data, {.window = 40, .contrasts = {{"g", Contrast::sum()}}}, 5);
}

TEST_CASE("windows agree with lm on Longley") {
  check_windows("y ~ .", frame_of(longley_rows), {.window = 10});
  check_windows("y ~ .", frame_of(longley_rows), {});
}

TEST_CASE("windows suit any scale of data and weights") {
  const DataFrame data = make_noisy_series(30);
  for (const double scale : {1e-200, 1e200}) {
    DataFrame scaled = data;
    scaled.set("x", Eigen::VectorXd(data.numbers("x") * scale));
    scaled.set("w", Eigen::VectorXd(data.numbers("w") * scale));
    check_windows("y ~ x + z", scaled, {.window = 8, .weights = "w"});
    check_windows("y ~ x + z", scaled, {.weights = "w"});
  }
  // A far row of almost no weight must not become the origin.
  const DataFrame light_outliers =
      replace_cells(replace_cells(data, "x", {0, 15}, 1e12), "w", {0, 15}, 1e-24);
  const LinearModel expected = lm("y ~ x", light_outliers, {.weights = "w"});
  check_table_row(rolling_lm("y ~ x", light_outliers, {.weights = "w"}), 29, expected);
  check_windows("y ~ x", light_outliers, {.window = 8, .weights = "w"});
}

TEST_CASE("long windows are the same for any number of threads") {
  const DataFrame data = replace_cells(make_noisy_series(9000), "z", {8000, 8191}, na);
  check_windows("y ~ t + z", data, {.window = 2100, .threads = 2}, 1151);
  const RollingFit one = rolling_lm("y ~ x + z", data, {.window = 250, .threads = 1});
  const RollingFit two = rolling_lm("y ~ x + z", data, {.window = 250, .threads = 2});
  CHECK((one.coefficients.bottomRows(8751) == two.coefficients.bottomRows(8751)));
  check_table_row(two, 8192, lm("y ~ x + z", select_row_range(data, 7943, 8192)));
}

TEST_CASE("a decaying window is a weighted fit that counts discounted rows") {
  DataFrame data =
      replace_cells(replace_cells(make_noisy_series(400), "x", {3}, 1e12), "z", {390}, na);
  const RollingFit rolled = rolling_lm("y ~ t + x + z", data, {.decay = 0.8, .weights = "w"});
  Eigen::VectorXd weights = data.numbers("w");
  for (Index i = 0; i < 400; ++i) weights[i] *= std::pow(0.8, static_cast<double>(399 - i));
  const LinearModel expected = lm("y ~ t + x + z", data.set("w", weights), {.weights = "w"});
  CHECK(rolled.nobs[399] == 5);
  const double inflation = std::sqrt((399.0 - 4) / (5 - 4));
  CHECK(rolled.sigma[399] == Near{expected.sigma() * inflation});
  for (Index j = 0; j < 4; ++j) {
    CHECK(rolled.coefficients(399, j) == Near{expected.coefficients()[j]});
    CHECK(rolled.std_errors(399, j) == Near{expected.std_errors()[j] * inflation});
  }
}

TEST_CASE("a window without usable rows is NaN, and later ones recover") {
  const DataFrame data = frame_of("y,x;1,1;3,2;NA,3;NA,4;4,5;7,6");
  const RollingFit rolled = rolling_lm("y ~ x", data, {.window = 2});
  CHECK(rolled.nobs == std::vector<Index>{0, 2, 1, 0, 1, 2});
  const DataFrame table = rolled.to_frame();
  check_near(table.numbers("x"), {na, 2, na, na, na, 3});
  check_near(table.numbers("(Intercept)"), {na, -1, 3, na, 4, -11});
  check_near(table.numbers("se(x)"), {na, na, na, na, na, na});
}

TEST_CASE("rolling_lm refuses bad options and data") {
  const auto rolled = [](const RollingOptions& options, const char* formula = "y ~ x") {
    return [&options, formula] { rolling_lm(formula, frame_a(), options); };
  };
  check_throws<FitError>(rolled({.window = 0}), {"window is 0"});
  check_throws<FitError>(rolled({.decay = 1.5}), {"decay is 1.5"});
  check_throws<FitError>(rolled({.window = 3, .decay = 0.9}), {"only one"});
  check_throws<FitError>(rolled({.window = 3, .min_rows = 4}), {"min_rows is 4"});
  check_throws<FormulaError>(rolled({}, "~ x"), {"no response"});
  check_throws<DataError>(rolled({}, "y ~ log(x - 1)"), {"row 1"});
  check_throws<DataError>(rolled({}, "y ~ I(x * 1e200):I(z * 1e200)"), {"too large"});
}

}  // namespace mlr::test
