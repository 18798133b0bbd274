#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include <mlr/design/design_matrix.hpp>
#include <mlr/estimators/ols/fixed_design.hpp>
#include <mlr/json.hpp>
#include <mlr/online.hpp>
#include <mlr/selection.hpp>

#include "support/batches.hpp"
#include "support/case_data.hpp"
#include "support/model_records.hpp"

namespace mlr::test {
namespace {

double round_to_digits(double value, int digits) {
  return record_numbers({detail::format_general(value, digits)}).front();
}

DataFrame make_cars_with_kg() {
  std::vector<double> kg;
  for (const double wt : mtcars()["wt"].values())
    kg.push_back(round_to_digits(wt / 2.20462262185, 10));
  return DataFrame(mtcars()).add("kg", kg);
}

DataFrame make_prices() {
  return frame_of(
      "open,close,change,y;4001.13,4003.27,2.14,2;4102.71,4101.38,-1.33,-1;4250.09,4255.86,5.77,6;"
      "4333.57,4329.16,-4.41,-5;4407.23,4407.92,0.69,1;4490.01,4493.34,3.33,3");
}

/// Columns x = 1990, 1990.1, ..., t = 1, 2, ..., a factor g of four levels, and a response y.
DataFrame make_time_series(std::size_t row_count) {
  std::vector<double> x(row_count);
  std::vector<double> t(row_count);
  std::vector<double> y(row_count);
  std::vector<std::string> g(row_count);
  for (std::size_t i = 0; i < row_count; ++i) {
    x[i] = 1990 + static_cast<double>(i) / 10;
    t[i] = static_cast<double>(i + 1);
    y[i] = static_cast<double>((i + 1) * (i + 1) % 7);
    g[i] = std::string(1, "abcd"[i % 4]);
  }
  return DataFrame().add("x", x).add("t", t).add("y", y).add("g", g);
}

struct RouteEstimates {
  std::string route;
  Vector<double> estimates;
};

bool needs_all_rows(const std::string& formula) {
  for (const char* part : {"scale(", ", 2)", "ns(", "quantile(", "mean("}) {
    if (formula.find(part) != std::string::npos) return true;
  }
  return false;
}

std::vector<RouteEstimates> fit_by_every_route(const std::string& formula, const DataFrame& frame,
                                               const std::string& weights = "") {
  const LmOptions options{.weights = weights};
  std::stringstream text;
  write_csv(frame, text);
  const DataFrame keyed = DataFrame(frame).add("key", std::vector<int>(frame.rows(), 1));
  const auto last_row = static_cast<Index>(frame.rows()) - 1;
  const DesignMatrix design(formula, frame, {.weights = weights});
  std::vector<RouteEstimates> fits = {
      {"lm", lm(formula, frame, options).coefficients()},
      {"qr", lm(formula, frame, {.weights = weights, .method = Method::qr}).coefficients()},
      {"lm_csv", lm_csv(formula, text, options).coefficients()},
      {"lm_by", lm_by(formula, keyed, "key", options).coefficients.row(0)},
      {"window", rolling_lm(formula, frame, {.window = last_row + 1, .weights = weights})
                     .coefficients.row(last_row)},
      {"fixed design", FixedDesign<double>(design).fit(design.y()).coefficients()}};
  if (needs_all_rows(formula)) return fits;
  StreamingLm first(formula, options);
  StreamingLm second = first;
  first.add(slice_rows(frame, 0, 1)).add(slice_rows(frame, 1, frame.rows() / 2));
  second.add(slice_rows(frame, frame.rows() / 2, frame.rows()));
  fits.push_back({"stream", stream_from_json(to_json(first.merge(second))).fit().coefficients()});
  return fits;
}

void check_every_route(const std::string& formula, const DataFrame& frame,
                       const std::vector<double>& expected) {
  for (const RouteEstimates& fit : fit_by_every_route(formula, frame)) {
    INFO(formula, " by ", fit.route);
    check_near(fit.estimates, expected, 1e-9);
  }
}

}  // namespace

TEST_CASE("a difference that repeats a saved column is aliased on every route") {
  const DataFrame prices = make_prices();
  const std::vector<double> expected = {-0.071822139882, 1.038922914264, na};
  check_every_route("y ~ change + I(close - open)", prices, expected);
  check_every_route("y ~ I(close - open) + change", prices, expected);
  check_contains(lm("y ~ change + I(close - open)", prices).warnings().at(0).message,
                 {"'I(close - open)' is not estimated: in every row it equals change."});

  // In float the inputs' rounding is 1e-4 of the difference, far above any fixed tolerance.
  std::stringstream text;
  write_csv(prices, text);
  check_near(lm("y ~ change + I(close - open)", read_csv<float>(text)).coefficients(), expected,
             1e-5);
}

TEST_CASE("a rounded copy is aliased inside transforms and interactions, on every route") {
  const DataFrame cars = make_cars_with_kg();
  check_every_route("mpg ~ log(wt) + log(kg)", cars, {39.256531294, -17.085887714, na});
  check_every_route("mpg ~ scale(wt) + scale(kg)", cars, {20.090625, -5.2293379892, na});
  check_every_route("mpg ~ (wt + kg) * am", cars,
                    {31.4160553955, -3.7859075328, na, 14.8784225045, -5.2983604920, na});
}

TEST_CASE("sub-models and saved fits alias a rounded copy too") {
  const DataFrame cars = make_cars_with_kg();
  const std::string formula = "mpg ~ log(wt) + hp + log(kg)";
  const DataFrame dropped = drop1(fit_from_json(to_json(lm(formula, cars)))).to_frame();
  check_near(dropped.numbers("df"), {0, 0, 1, 0});
  CHECK(dropped.numbers("sum_sq")[2] == Near{64.3345698, 1e-8});
  CHECK(step(formula, cars).model.rank() == 3);
  CHECK(best_subsets(formula, cars).model.rank() == 3);
}

TEST_CASE("a computed column that is constant but for its rounded inputs is aliased") {
  DataFrame cars = make_cars_with_kg();
  std::vector<double> share;
  std::vector<double> rest;
  for (const double wt : cars["wt"].values()) {
    share.push_back(round_to_digits(wt / 70, 10));
    rest.push_back(round_to_digits(1 - wt / 70, 10));
  }
  cars.add("share", share).add("rest", rest);
  for (const char* formula : {"mpg ~ I(wt / kg) + hp", "mpg ~ I(share + rest) + hp"}) {
    check_every_route(formula, cars, {30.098860540, na, -0.068228278072});
    CHECK(best_subsets(formula, cars).model.coefficient_names().back() == "hp");
    CHECK(lm(formula, cars, {.tolerance = 0}).rank() == 3);
  }
}

TEST_CASE("a column that is a rounded copy at only one level is aliased") {
  for (const double level : {4, 6, 8}) {
    DataFrame cars = make_cars_with_kg();
    cars.set(
        "kg",
        (cars.numbers("cyl").array() == level).select(cars.numbers("kg"), cars.numbers("drat")));
    for (const char* formula :
         {"mpg ~ (wt + kg) * factor(cyl)", "mpg ~ (wt + kg) * ordered(cyl)"}) {
      for (const RouteEstimates& fit : fit_by_every_route(formula, cars)) {
        INFO(std::string(formula), " by ", fit.route, ", copied at level ", level);
        CHECK(std::ranges::count_if(fit.estimates, [](double b) { return is_missing(b); }) == 1);
      }
    }
  }
}

TEST_CASE("residuals that are only the rounding of a computed response's inputs are zero") {
  const DataFrame prices = make_prices().add("key", std::vector<int>(6, 1));
  std::stringstream csv;
  write_csv(prices, csv);
  const auto float_prices = read_csv<float>(csv);
  for (const char* formula :
       {"I(close - open) ~ change + y", "close ~ change + y + offset(open)"}) {
    INFO(std::string(formula));
    std::stringstream text(csv.str());
    for (const LinearFit& fit :
         {lm_fit(formula, prices), lm_fit(formula, prices, {.method = Method::qr}),
          lm_csv(formula, text), StreamingLm(formula).add(prices).fit(),
          fit_from_json(to_json(lm(formula, prices)))}) {
      CHECK(fit.sigma() == 0);
      CHECK(is_missing(fit.coefficient("y").p_value));
      CHECK(fit.warnings().at(0).kind == WarningKind::perfect_fit);
    }
    CHECK(lm(formula, float_prices).sigma() == 0);
    CHECK(lm_by(formula, prices, "key").sigma[0] == 0);
    CHECK(rolling_lm(formula, prices, {.window = 6}).sigma[5] == 0);
    CHECK(step(formula, prices).model.coefficient_names().back() == "change");
  }
  // Residuals of 1e-10 are a hundred times that rounding.
  CHECK(lm("I(close - open + 1e-10 * y) ~ change", prices).sigma() > 1e-11);
}

TEST_CASE("the saved sensitivity's random numbers depend on every sampled value") {
  const auto get_sketch = [](const DataFrame& frame) {
    return detail::Access::learned(lm("y ~ log(open)", frame).spec())
        .sensitivity.products.at(0)
        .to_rounding;
  };
  const DataFrame prices = make_prices();
  Vector<double> open = prices.numbers("open");
  open[5] += 1e-9;
  const auto sketch = get_sketch(prices);
  const auto other = get_sketch(DataFrame(prices).set("open", open));
  CHECK(sketch == get_sketch(prices));
  for (std::size_t b = 0; b < sketch.size(); ++b) CHECK(std::abs(sketch[b] - other[b]) > 1e-19);
}

TEST_CASE("a column that is only the rounding of its inputs is aliased") {
  const DataFrame series = make_time_series(24);
  const std::string formula = "y ~ cos(pi * t) + sin(pi * t)";
  check_every_route(formula, series, {49.0 / 24, -1.0 / 24, na});
  check_contains(lm(formula, series).warnings().at(0).message, {"in every row it equals 0."});
}

TEST_CASE("a user's function sees only the data, and its rounded copy is aliased") {
  const DataFrame cars = make_cars_with_kg();
  Formula formula("mpg ~ log(kg) + look_up(wt)");
  formula.define("look_up", [&](double wt) {
    CHECK((cars.numbers("wt").array() == wt).any());
    return std::log(wt);
  });
  CHECK(lm(formula, cars).coefficients()[1] == Near{-17.085887714, 1e-9});
  CHECK(lm(formula, cars).rank() == 2);
}

TEST_CASE("a dummy is aliased if a rounded column and the other dummies reproduce it") {
  for (const std::size_t level_count : {5U, 200U}) {  // The larger factor is absorbed.
    CAPTURE(level_count);
    DataFrame frame = make_time_series(4 * level_count);
    std::vector<double> level;
    std::vector<double> total;
    for (const double t : frame["t"].values()) {
      level.push_back(std::fmod(t, static_cast<double>(level_count)));
      total.push_back(round_to_digits(std::sin(t) + std::cos(level.back()), 10));
    }
    frame.add("level", level).add("total", total).set("x", frame.numbers("t").array().sin());
    const LinearModel expected = lm("y ~ x + factor(level)", frame);
    for (const char* formula :
         {"y ~ x + total + factor(level)", "y ~ I(total - x) + x + factor(level)"}) {
      const LinearModel model = lm(formula, frame);
      CHECK(model.rank() == expected.rank());
      CHECK(is_missing(model.coefficients()[model.coefficients().size() - 1]));
      CHECK(model.sigma() == Near{expected.sigma(), 1e-7});
    }
  }
}

TEST_CASE("columns that are nearly collinear for any inputs are kept on every route") {
  DataFrame series = make_time_series(300);
  series.add("stamp", series.numbers("t").array() + 1.7e9);
  for (const char* formula :
       {"y ~ poly(x, 5, raw = TRUE)", "y ~ I(x^4) + I(x^3) + I(x^2) + x + t:g",
        "y ~ poly(x, 4, raw = TRUE) * g", "y ~ poly(x, 4, raw = TRUE) * C(g, sum)",
        "y ~ poly(floor(x), 4, raw = TRUE)", "y ~ stamp * g", "y ~ stamp:g",
        "y ~ stamp + I(stamp^2)", "y ~ I(stamp + 1e-3 * sin(t) - stamp)"}) {
    const Index expected = lm(formula, series, {.tolerance = 0}).rank();
    for (const RouteEstimates& fit : fit_by_every_route(formula, series)) {
      INFO(std::string(formula), " by ", fit.route);
      Index rank = 0;
      for (const double estimate : fit.estimates) rank += is_missing(estimate) ? 0 : 1;
      CHECK(rank == expected);
      CHECK(rank >= fit.estimates.size() - 1);
    }
  }
}

TEST_CASE("a dummy that the sample misses neither hides a cubic in years nor a rounded copy") {
  DataFrame series = make_time_series(1000);
  std::vector<double> copy;
  for (const double t : series["t"].values()) copy.push_back(round_to_digits(t / 7, 10));
  series.add("copy", copy);
  for (const std::size_t first : {100U, 301U, 702U}) {
    CAPTURE(first);
    std::vector<double> rare(series.rows());
    for (std::size_t i = 0; i < 6; ++i) rare[first + 20 * i] = 1;
    series.set("rare", rare);
    CHECK(lm("y ~ poly(x, 3, raw = TRUE) * rare", series).rank() == 8);
    CHECK(lm("y ~ (t + copy) * rare", series).rank() == 4);
    CHECK(lm("y ~ I(t * rare) + I(copy * rare)", series).rank() == 2);
  }
}

TEST_CASE("timestamps in a frame of floats are not taken for rounded") {
  std::istringstream text(
      "y,t\n1,2020-01-01 00:00:00\n3,2020-01-01 00:00:01\n2,2020-01-01 00:00:02\n"
      "5,2020-01-01 00:00:03\n");
  const auto frame = read_csv<float>(text);
  CHECK(lm("y ~ I(t - '2020-01-01')", frame).coefficients()[1] == Near{1.1, 1e-6});
  CHECK(lm("I(t - '2020-01-01') ~ y", frame).r_squared() == Near{121.0 / 175, 1e-6});
}

TEST_CASE("random functions of other columns, rounded, are aliased as in R") {
  const char* const fresh = std::getenv("MLR_ALIASING_MODELS");  // NOLINT(concurrency-mt-unsafe)
  const std::vector<ModelRecord> records =
      read_model_records(fresh != nullptr ? fresh : project_file("tests/fixtures/aliasing.txt"));
  CHECK(records.size() >= 200);
  for (const ModelRecord& record : records) {
    const std::string& weights = record.fields.at("weights").at(0);
    for (const RouteEstimates& fit : fit_by_every_route(record.formula, record.data, weights)) {
      INFO("model ", &record - records.data(), ": ", record.formula, " by ", fit.route);
      check_near(fit.estimates, record.numbers("estimates"), 1e-7, 1e-2);
    }
  }
}

}  // namespace mlr::test
