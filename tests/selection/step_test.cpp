#include <algorithm>
#include <cstddef>
#include <map>
#include <ranges>
#include <string>
#include <vector>

#include <mlr/selection.hpp>

#include "selection/selection_checks.hpp"
#include "support/checks.hpp"
#include "support/synthetic_problem.hpp"

namespace mlr::test {

static_assert(std::ranges::sized_range<StepTrace>);

TEST_CASE("whole paths agree with R in every direction and by every criterion") {
  const std::map<std::string, Criterion> criteria = {
      {"aic", Criterion::aic},
      {"bic", Criterion::bic},
      {"adjusted_r_squared", Criterion::adjusted_r_squared},
      {"p_value", Criterion::p_value},
      {"coefficient_p_value", Criterion::coefficient_p_value}};
  const auto lines = lines_in(file_text(project_file("tests/fixtures/selection_paths.tsv")));
  CHECK(lines.size() == 240);
  for (const std::string& line : lines) {
    INFO(line);
    const SelectionCase r(line);
    const std::string& direction = r.fields[4];
    StepOptions options{direction.starts_with("both") ? Direction::both
                        : direction == "forward"      ? Direction::forward
                                                      : Direction::backward,
                        criteria.at(r.fields[5]), r.numbers(6)[0], r.forced(), r.fit()};
    if (direction == "both_from_none") options.start.emplace();
    const StepResult result = step(r.formula(), r.data(), options);
    CHECK(format_path(result.steps) == r.fields[7]);
    std::vector<double> values;
    for (const Step& move : result.steps) values.push_back(move.value(options.criterion));
    check_near(values, r.numbers(8), 1e-8);
    CHECK(result.model.sigma() == Near{r.numbers(9)[0]});
  }
}

TEST_CASE("the chosen model is a fresh fit on the fixed rows, and needs only its own columns") {
  const DataFrame& data = get_selection_data();
  const StepResult result =
      step("y ~ gaps + scale(x1) + x2 + g + f", data,
           {.criterion = Criterion::bic,
            .forced = {"f", "scale(x1)", "x2"},
            .fit = {.weights = "w",
                    .covariance = Covariance::hc3,
                    .contrasts = {{"g", Contrast::sum()}, {"f", Contrast::helmert()}}}});
  const LinearModel& model = result.model;
  REQUIRE(model.formula().to_string() == "y ~ scale(x1) + x2 + f");
  CHECK(model.nobs() == 75);
  check_contains(printed(result.steps), {"on 75 rows (5 left out as incomplete)"});
  CHECK(is_missing(result.steps[0].p_value));

  LmOptions options = model.options();
  options.subset = "!is.na(gaps)";
  const LinearModel fresh = lm(model.formula(), data, options);
  CHECK(model.coefficient_names() == fresh.coefficient_names());
  CHECK(std::ranges::equal(model.coefficients(), fresh.coefficients()));
  CHECK(std::ranges::equal(model.std_errors(), fresh.std_errors()));
  CHECK(std::ranges::equal(model.predict(data.select({"x1", "x2", "f"})), fresh.predict(data)));
  CHECK(model.refit(data.select({"y", "w", "x1", "x2", "f"})).nobs() == 80);
}

TEST_CASE("a wide search keeps its digits, whether or not working precision will do") {
  for (const std::uint64_t shared : {std::uint64_t{0}, std::uint64_t{1} << 26}) {
    const SyntheticProblem problem(
        {.rows = 120, .columns = 41, .spread = 100, .noise = 100, .shared = shared});
    // The last five columns have no effect at all, so the synthetic errors stay the residuals.
    Vector<double> y = problem.y;
    DataFrame data;
    for (Index j = 1; j < 41; ++j) {
      data.add("x" + std::to_string(j), Vector<double>(problem.x.col(j)));
      if (j > 35) y -= problem.coefficients[detail::to_size(j)] * problem.x.col(j);
    }
    const StepResult result = step("y ~ .", data.add("y", y));
    REQUIRE(result.steps.size() == 5);
    for (const auto& move : result.steps.moves)
      CHECK(move.rss == Near{problem.errors.squaredNorm(), 1e-11});
    CHECK(result.model.coefficient_names().back() == "x35");
  }
}

TEST_CASE("a forced interaction brings its main effects, however it is spelt") {
  const StepResult result = step("y ~ x6:h + h + x6 + (x7 > 0) + x8", get_selection_data(),
                                 {.forced = {"h : x6", "x7 > 0"}, .max_steps = 0});
  CHECK(result.steps.empty());
  const StepResult forward =
      step("y ~ x6:h + h + x6 + (x7 > 0) + x1", get_selection_data(),
           {.direction = Direction::forward, .forced = {"h : x6", "x7>0"}, .max_steps = 0});
  CHECK(forward.steps.stopped_early);
  CHECK(forward.model.coefficient_names() ==
        std::vector<std::string>{"(Intercept)", "hyes", "x6", "x7 > 0TRUE", "hyes:x6"});
}

TEST_CASE("selection can drop the last term") {
  const StepResult result = step("y ~ x", frame_of("y,x;1,1;2,2;2,3;1,4"));
  CHECK(result.model.formula().to_string() == "y ~ 1");
  check_near(result.model.coefficients(), {1.5});
  CHECK(step("y ~ 1", frame_a(), {Direction::both}).steps.empty());
  CHECK(step("y ~ x - 1", frame_of("y,x;1,1;-1,1;1,2;-1,2")).model.rank() == 0);
}

TEST_CASE("aliased terms leave first, the last first, and never enter") {
  const Formula full = "mpg ~ wt + I(2*wt) + hp + drat + I(hp + drat)";
  const StepTrace steps = step(full, mtcars()).steps;
  REQUIRE(format_path(steps) == "-I(hp + drat);-I(2 * wt);-drat");
  CHECK(steps[1].df == 0);
  CHECK(steps[2].rss == Near{195.047754741});
  CHECK(format_path(step("mpg ~ wt + I(3*wt) + hp", mtcars(), {Direction::forward}).steps) ==
        "+wt;+hp");
}

TEST_CASE("more terms than rows can be searched only from a small model") {
  const DataFrame wide = make_two_signal_data(20, 40, 5);
  const StepResult result = step("y ~ .", wide, {Direction::forward});
  CHECK(format_path(result.steps).starts_with("+x2;+x4"));
  CHECK(result.model.df_residual() > 0);
  check_throws<FitError>([&] { step("y ~ .", wide); }, {"41 coefficients for 20 rows", "forward"});
}

TEST_CASE("a perfect fit keeps just the terms that it needs") {
  for (const Direction direction : {Direction::backward, Direction::forward, Direction::both}) {
    for (const Criterion criterion : {Criterion::aic, Criterion::p_value}) {
      const StepResult result =
          step("y ~ .", make_two_signal_data(30, 6, 0), {direction, criterion});
      CHECK(result.model.formula().to_string() == "y ~ x2 + x4");
      const DataFrame flat = frame_of("y,x,z;2,1,4;2,2,1;2,3,7;2,4,2");
      CHECK(step("y ~ x + z", flat, {direction, criterion}).model.rank() == 1);
    }
  }
}

TEST_CASE("paths do not depend on the units, the origin or the scalar") {
  const DataFrame& cars = mtcars();
  DataFrame rescaled = cars;
  rescaled.set("mpg", Vector<double>(cars.numbers("mpg") * 1e200));
  rescaled.set("wt", Vector<double>(cars.numbers("wt") * 1e-200));
  rescaled.set("hp", Vector<double>(cars.numbers("hp").array() + 1.7e9));
  const std::string full = "mpg ~ cyl + disp + hp + drat + wt + qsec + vs + am + gear + carb";
  CHECK(format_path(step(full, rescaled, {Direction::forward}).steps) == "+wt;+cyl;+hp");
  CHECK(format_path(step(full, rescaled).steps) == format_path(step(full, cars).steps));
  CHECK(format_path(step("y ~ .", make_two_signal_data<float>(50, 4, 9), {.max_steps = 2}).steps) ==
        format_path(
            step("y ~ .", make_two_signal_data<long double>(50, 4, 9), {.max_steps = 2}).steps));
}

TEST_CASE("a callback sees each step and can cancel") {
  std::vector<std::size_t> seen;
  const auto record_progress = [&](const Progress& progress) {
    seen.push_back(progress.done);
    return progress.done < 2;
  };
  const StepResult result =
      step(lm("y ~ .", make_two_signal_data(200, 9, 50)), {.progress = record_progress});
  CHECK(seen == std::vector<std::size_t>{0, 1, 2});
  CHECK(result.model.rank() == 8);
  CHECK(result.to_frame().rows() == 3);
  check_contains(printed(result), {"Stopped early at: y ~ "});
}

TEST_CASE("step rejects invalid options") {
  const auto check_rejects = [](const StepOptions& options, std::string_view part) {
    check_throws<Error>([&] { step("mpg ~ wt + hp", mtcars(), options); }, {part});
  };
  check_rejects({.alpha = 5}, "alpha is 5");
  check_rejects({.forced = {"wtt"}}, "no term 'wtt'");
  check_rejects({.criterion = Criterion::p_value, .fit = {.cluster = "cyl"}},
                "robust or clustered");
  const LinearModel robust = lm("mpg ~ wt", mtcars(), {.covariance = Covariance::hc1});
  check_throws<FitError>([&] { step(robust, {.criterion = Criterion::coefficient_p_value}); },
                         {"robust or clustered"});
  check_throws<FitError>([&] { step(robust, {.fit = {.weights = "hp"}}); }, {"already fitted"});
  check_throws<FitError>([&] { step(robust, {.fit = {.method = Method::qr}}); },
                         {"already fitted"});
}

TEST_CASE("a trace escapes its terms in markup") {
  const StepTrace steps =
      step("y ~ I(x1 < 0)", get_selection_data(), {Direction::forward, Criterion::bic}).steps;
  check_contains(to_string(steps, Format::html), {"+ I(x1 &lt; 0)", "&lt;start&gt;", "BIC"});
}

TEST_CASE("a trace and drop1 print the same AIC, which is R's") {
  const LinearModel full = lm("mpg ~ wt + hp + drat", mtcars());
  check_contains(printed(step(full)), {"183.68 63.92", "195.05 63.84"});
  check_contains(printed(drop1(full)), {"183.68 63.919", "195.05 63.840"});
}

}  // namespace mlr::test
