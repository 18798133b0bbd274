#include <cstdint>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include "accuracy/route_runner.hpp"

namespace mlr::test {
namespace {

/// Every coefficient, every standard error and sigma have 11 digits, by every kernel variant.
void check_eleven_digits(const accuracy::Problem<double>& problem) {
  const accuracy::FitResult expected = compute_exact_result(problem);
  for (const InstructionSet set : runnable_instruction_sets()) {
    std::vector results{
        accuracy::extract_result(fit_by_lm(problem, {.tolerance = 0, .instruction_set = set}))};
    if (problem.spec.shape.levels < 128) {
      results.push_back(accuracy::extract_result(fit_by_ols(problem, {.instruction_set = set})));
    }
    for (const accuracy::FitResult& result : results) {
      INFO(problem.spec.to_string(), ", variant ", static_cast<int>(set));
      const accuracy::Digits digits = count_correct_digits(result, expected);
      CHECK(digits.coefficients >= 11);
      CHECK(digits.errors >= 11);
      CHECK(digits.sigma >= 11);
    }
  }
}

void check_eleven_digits(const accuracy::ProblemSpec& spec) {
  check_eleven_digits(accuracy::Problem<double>(spec));
}

}  // namespace

TEST_CASE("every route keeps its accuracy contract, also where working precision is accepted") {
  accuracy::RouteRunner runner;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    runner.fit_all_routes<double>(accuracy::draw_problem_spec<double>({40, 3}, seed));
  }
  const accuracy::RouteCounts narrow = runner.routes["`ols`, `working`"];
  CHECK(narrow.weighted > 0);
  CHECK(narrow.fits > narrow.weighted);
  runner.fit_all_routes<double>({.shape = {100, 25}, .noise = 2e-2});
  for (const std::string& failure : runner.failures) FAIL_CHECK(failure);
}

TEST_CASE("the sweep reports a column that is dropped or kept against the reference") {
  accuracy::Problem<double> problem({.shape = {40, 4}});
  const std::vector<bool> last_aliased = {false, false, false, true};
  const auto find_rank_error = [&](const std::vector<bool>& aliased) {
    const accuracy::Reference reference(problem.x, problem.y, problem.weights);
    return accuracy::ContractChecker(problem)
        .check_result(reference.solve(aliased).result)
        .rank_error;
  };
  CHECK(find_rank_error({}).empty());
  CHECK(find_rank_error(last_aliased).starts_with("column 3 is aliased"));
  problem.x.col(3) = problem.x.col(1) / 3;
  CHECK(find_rank_error(last_aliased).empty());
  CHECK(find_rank_error({}).starts_with("column 3 is kept"));
}

TEST_CASE("double-words keep 11 digits at condition 1e8, with weights and levels") {
  for (const accuracy::Shape shape : {accuracy::Shape{300, 6}, {300, 3, 4}, {300, 3, 128}}) {
    check_eleven_digits(
        {.shape = shape, .condition = 1e8, .noise = 1e-8, .weighting = accuracy::Weighting::mild});
  }
}

TEST_CASE("reorthogonalization keeps 11 digits where double-words alone would not") {
  using accuracy::Weighting;
  check_eleven_digits({.shape = {300, 5}, .condition = 1e13});
  check_eleven_digits({.shape = {300, 3, 128}, .condition = 1e12, .weighting = Weighting::mild});
  check_eleven_digits({.shape = {300, 3, 128}, .noise = 1e-12});
  check_eleven_digits(
      {.shape = {300, 3, 4}, .mean = 30, .noise = 1e-11, .weighting = Weighting::mild});
}

TEST_CASE("a coefficient far below its standard error has 11 digits of its own") {
  check_eleven_digits({.shape = {200, 4}, .condition = 1e9, .first_slope = 1e-5});
  check_eleven_digits({.shape = {20'000, 3}, .first_slope = 1e-8});
}

TEST_CASE("weights are taken as they are, and not as the squares of their rounded roots") {
  // The rows of a pair have different weights, and residuals in inverse proportion to them.
  for (const accuracy::Shape shape : {accuracy::Shape{200, 3}, {200, 3, 4}}) {
    accuracy::Problem<double> problem(
        {.shape = shape, .noise = 0, .first_slope = 1e-9, .weighting = accuracy::Weighting::mild});
    for (Index i = 0; i < shape.rows; ++i) {
      problem.weights[i] = 1 + static_cast<double>(i) / 7;
      problem.y[i] += (i % 2 == 0 ? 10 : -10) / problem.weights[i];
    }
    check_eleven_digits(problem);
  }
}

TEST_CASE("a shift that suits the sampled rows does not round the others") {
  for (const accuracy::Shape shape : {accuracy::Shape{200, 3}, {200, 3, 4}}) {
    accuracy::Problem<double> problem({.shape = shape, .mean = 1e4, .noise = 1e-5});
    for (Index i = 50; i < 150; ++i) {
      problem.x(i, 1) /= 1e4;
      problem.y[i] -= 9999 * problem.x(i, 1);
    }
    check_eleven_digits(problem);
  }
}

TEST_CASE("predictions from an ill-conditioned fit have standard errors of 11 digits") {
  // At the mean of its rows, a fit with an intercept has the variance of that mean. Here that is
  // row 0, as the other rows come in pairs about it.
  std::vector<double> a{1e6};
  std::vector<double> b{1e6};
  std::vector<double> y{0};
  std::mt19937_64 random(1);
  for (int pair = 0; pair < 50; ++pair) {
    const double common = whole_number(random, 1'000'000'000'000);
    const double own = whole_number(random, 100);
    for (const double sign : {1, -1}) {
      a.push_back(a[0] + sign * common);
      b.push_back(b[0] + sign * (common + own));
      y.push_back(whole_number(random, 100));
    }
  }
  DataFrame frame;
  frame.add("a", a).add("b", b).add("y", y);
  const LinearModel fit = lm("y ~ a + b", frame, {.tolerance = 0});
  const Vector<double> errors = fit.predict(frame, {}).std_error / fit.sigma();
  CHECK(accuracy::count_correct_digits(errors[0], 1 / std::sqrt(101.0L)) >= 11);
  // Their squares are the leverages, which add up to the rank.
  CHECK(accuracy::count_correct_digits(errors.squaredNorm(), 3) >= 11);
}

TEST_CASE("weighted slopes within levels are as exact as those of plain columns") {
  const accuracy::Problem<double> problem(
      {.shape = {300, 3}, .condition = 1e8, .noise = 1e-8, .weighting = accuracy::Weighting::mild});
  const accuracy::FitResult expected = compute_exact_result(problem);
  // Both levels hold the same rows, so each has the fit of the whole problem.
  DataFrame frame;
  const auto add_twice = [&](const char* name, const Vector<double>& values) {
    frame.add(name, Vector<double>(values.replicate(2, 1)));
  };
  add_twice("y", problem.y);
  add_twice("a", problem.x.col(1));
  add_twice("b", problem.x.col(2));
  add_twice("w", problem.weights);
  frame.add("i", Vector<double>(Vector<double>::LinSpaced(600, 1, 600)));
  const LinearModel fit =
      lm("y ~ factor(i > 300)/(a + b)", frame, {.weights = "w", .tolerance = 0});
  CHECK(accuracy::count_correct_digits(fit.coefficients()[2], expected.coefficients[1]) >= 11);
  CHECK(accuracy::count_correct_digits(fit.coefficients()[5], expected.coefficients[2]) >= 11);
}

}  // namespace mlr::test
