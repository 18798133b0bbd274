#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include <mlr/selection.hpp>

#include "selection/selection_checks.hpp"
#include "support/checks.hpp"

// tests/fixtures/clustered_selection.R prints the expected values for mtcars.
namespace mlr::test {
namespace {

constexpr std::size_t simulated_cluster_count = 20;

/// y = 0.3 x + 1.5 real + a cluster effect + noise. `real` and the useless z1, z2, ... are constant
/// in a cluster. All draws are nearly standard normal, and the same on every platform.
DataFrame simulate_clusters(std::uint64_t seed, std::size_t cluster_size, int useless_count) {
  std::mt19937_64 random(seed);
  const auto draw_column = [&](std::size_t run_length) {
    std::vector<double> values;
    while (values.size() < simulated_cluster_count * cluster_size) {
      double sum = 0;
      for (int i = 0; i < 3; ++i) sum += whole_number(random, 1000) / 1000;
      values.insert(values.end(), run_length, sum);
    }
    return values;
  };
  const std::vector<double> x = draw_column(1);
  const std::vector<double> real = draw_column(cluster_size);
  const std::vector<double> effect = draw_column(cluster_size);
  std::vector<double> y = draw_column(1);
  std::vector<std::size_t> id(y.size());
  for (std::size_t i = 0; i < y.size(); ++i) {
    y[i] += 0.3 * x[i] + 1.5 * real[i] + effect[i];
    id[i] = i / cluster_size;
  }
  DataFrame data;
  data.add("y", y).add("id", id).add("x", x).add("real", real);
  for (int k = 1; k <= useless_count; ++k)
    data.add("z" + std::to_string(k), draw_column(cluster_size));
  return data;
}

bool has_coefficient(const LinearModel& model, const std::string& name) {
  return std::ranges::count(model.coefficient_names(), name) > 0;
}

LinearModel fit_cars_by_carb(const std::string& formula, const std::string& second_cluster = "") {
  return lm(formula, mtcars(),
            {.weights = "qsec", .cluster = "carb", .second_cluster = second_cluster});
}

}  // namespace

TEST_CASE("selection under clusters rarely keeps cluster-level noise, and keeps real predictors") {
  int kept_by_step = 0;
  int kept_by_subsets = 0;
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const LinearModel full =
        lm("y ~ x + real + z1", simulate_clusters(seed, 50, 1), {.cluster = "id"});
    const LinearModel chosen = step(full).model;
    kept_by_step += has_coefficient(chosen, "z1") ? 1 : 0;
    kept_by_subsets += has_coefficient(best_subsets(full).model, "z1") ? 1 : 0;
    CHECK(has_coefficient(chosen, "x"));
    CHECK(has_coefficient(chosen, "real"));
  }
  CHECK(kept_by_step <= 12);
  CHECK(kept_by_subsets <= 12);
}

TEST_CASE("real predictors survive among noise that uses up most of the clusters") {
  int real_count = 0;
  Index total_size = 0;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    const LinearModel chosen =
        step("y ~ . - id", simulate_clusters(seed, 20, 15), {.fit = {.cluster = "id"}}).model;
    real_count += has_coefficient(chosen, "real") && has_coefficient(chosen, "x") ? 1 : 0;
    total_size += chosen.rank() - 3;
  }
  CHECK(real_count >= 3);
  CHECK(total_size < 4 * 15 / 2);
}

TEST_CASE("every search and table gives a term its clustered covariance penalty") {
  const LinearModel full = fit_cars_by_carb("mpg ~ wt + hp + drat + disp");
  const StepTrace backward = step(full).steps;
  REQUIRE(format_path(backward) == "-disp");
  CHECK(backward.start.aic == Near{161.0241666});
  CHECK(backward[0].aic == Near{160.431142857});
  CHECK(backward[0].bic == Near{166.878209944});
  CHECK(backward[0].adjusted_r_squared == Near{0.806890923718});
  check_contains(printed(backward), {"The criteria allow for clustering by carb."});
  for (const Criterion criterion :
       {Criterion::aic, Criterion::bic, Criterion::adjusted_r_squared}) {
    CHECK(
        format_path(step(full, {.direction = Direction::forward, .criterion = criterion}).steps) ==
        "+wt;+hp;+drat");
  }
  CHECK(step(fit_cars_by_carb("mpg ~ wt + hp + drat + disp", "gear")).steps.start.aic ==
        Near{178.257955177});

  constexpr double likelihood_constant = 0.744094532942;
  const BestSubsets subsets = best_subsets(full);
  CHECK(subsets.rows[subsets.best].formula == "mpg ~ wt + hp + drat");
  CHECK(subsets.rows[2].aic == Near{161.121698591 + likelihood_constant});
  CHECK(subsets.rows[2].cp == Near{8.0076855503});
  check_contains(printed(subsets), {"clustering by carb"});

  const LinearModel small = fit_cars_by_carb("mpg ~ wt + hp");
  const auto get_aics = [](const AnovaTable& table) {
    return detail::extract_field(table.rows, &AnovaRow::aic);
  };
  check_near(get_aics(add1(small, ". ~ . + drat + disp", mtcars())),
             {161.121698591, 160.431142857, 161.717486242});
  check_near(get_aics(drop1(small)), {156.328613281, 177.520782441, 164.911823392});

  const Comparison comparison = compare(lm("mpg ~ wt + hp", mtcars(), {.weights = "qsec"}), full);
  CHECK(comparison.rows[0].aic == Near{162.460705338 + likelihood_constant});
  CHECK(comparison.rows[0].press == Near{4990.37757028});
  CHECK(comparison.rows[1].press == Near{4574.17463978});
  CHECK(press(small) == Near{4990.37757028});
  CHECK(press(fit_cars_by_carb("mpg ~ wt + hp", "gear")) == Near{6862.75502347});
  check_throws<FitError>(
      [&] { compare(small, lm("mpg ~ wt", mtcars(), {.weights = "qsec", .cluster = "gear"})); },
      {"model 2 is clustered by 'gear'", "'carb'"});
}

TEST_CASE("a clustered search makes the move of least criterion, with factors and interactions") {
  const LinearModel full = lm("y ~ x1 * f + x2 + x3 + x4 + x5 + x6 + x7 + x8 + h",
                              get_selection_data(), {.weights = "w", .cluster = "g"});
  const StepTrace trace = step(full).steps;
  REQUIRE(trace.size() > 1);
  const std::vector<Step> path = trace.path();
  for (std::size_t i = 1; i < path.size(); ++i) CHECK(path[i].aic < path[i - 1].aic);
  for (const std::string dropped : {"x1:f", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "h"}) {
    std::vector<std::string> start{"x1", "f",  "x1:f", "x2", "x3", "x4",
                                   "x5", "x6", "x7",   "x8", "h"};
    std::erase(start, dropped);
    CHECK(step(full, {.start = start, .max_steps = 0}).steps.start.aic >= trace[0].aic - 1e-9);
  }
}

TEST_CASE("best subsets under clusters prefer a real predictor to noise of a smaller RSS") {
  const DataFrame data = simulate_clusters(2, 50, 6);
  const std::string formula = "I(y - 1.5 * real) ~ . - id";
  REQUIRE(best_subsets(formula, data, {.max_size = 1}).rows[1].terms[0] != "x");
  const BestSubsets subsets =
      best_subsets(formula, data, {.max_size = 1, .fit = {.cluster = "id"}});
  CHECK(subsets.rows[subsets.best].terms == std::vector<std::string>{"x"});
}

TEST_CASE("cluster dummies stay in a clustered search, and a saturated scope is refused") {
  const LinearModel full = lm("y ~ x + factor(id)", simulate_clusters(1, 20, 0), {.cluster = "id"});
  const StepResult result = step(full);
  CHECK(result.steps.empty());
  check_contains(printed(result), {"except in coefficients", "(20)"});
  CHECK(is_missing(press(full)));
  CHECK(is_missing(drop1(full).rows[2].aic));
  check_throws<FitError>(
      [] {
        step("y ~ factor(x) + z", frame_a(),
             {.direction = Direction::forward, .fit = {.cluster = "g"}});
      },
      {"cluster = 'g'", "6 rows"});
}

TEST_CASE("cross-validation keeps clusters whole") {
  const DataFrame data = simulate_clusters(1, 20, 15);
  const LinearModel model = lm("y ~ . - id", data, {.cluster = "id"});
  const CrossValidation result = cross_validate(model);
  REQUIRE(result.folds.size() == 10);
  for (std::size_t i = 0; i < result.fold_of.size(); ++i) {
    REQUIRE(result.fold_of[i] == result.fold_of[i - i % 20]);
  }
  CHECK(result.rmse > 2 * cross_validate("y ~ . - id", data).rmse);
  check_contains(printed(result), {"holding out whole clusters of id"});

  // Six clusters make six folds.
  const CrossValidation cars = cross_validate(fit_cars_by_carb("mpg ~ wt + hp"));
  CHECK(cars.folds.size() == 6);
  CHECK(cars.rmse == Near{std::sqrt(4990.37757028 / mtcars().numbers("qsec").sum())});
  CHECK(cross_validate(fit_cars_by_carb("mpg ~ wt", "gear")).rmse == Near{4.23548753052});
}

TEST_CASE("a search that makes no move shows the best rejected one") {
  const StepResult result = step("mpg ~ wt + hp", mtcars());
  check_contains(printed(result), {"Best rejected move: - hp (AIC 73.22 against 63.84)."});
  check_contains(printed(step("mpg ~ wt + hp", mtcars(), {.criterion = Criterion::p_value})),
                 {"Best rejected move: - hp (p = 0.001451)."});
  check_contains(
      printed(step("y ~ x", frame_of("y,x;1,1;2,2;2,3;1,4"), {.direction = Direction::forward})),
      {"Best rejected move: + x (AIC -1.55 against -3.55)."});
  check_contains(printed(step("mpg ~ wt", mtcars(), {.forced = {"wt"}})),
                 {"No move was possible."});
}

TEST_CASE("the first or last move of a search that made none is an error") {
  const StepResult result = step("mpg ~ wt + hp", mtcars());
  check_throws<FitError>([&] { CHECK(result.steps.front().term.empty()); }, {"made no move"});
  check_throws<FitError>([&] { CHECK(result.steps.back().term.empty()); }, {"made no move"});
}

}  // namespace mlr::test
