#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/json.hpp>
#include <mlr/lm.hpp>
#include <mlr/ols.hpp>
#include <mlr/online.hpp>
#include <mlr/selection.hpp>

#include "accuracy/quintic.hpp"
#include "support/batches.hpp"

namespace mlr::test::accuracy {
namespace {

std::string write_csv_text(const DataFrame& frame) {
  std::ostringstream text;
  write_csv(frame, text);
  return text.str();
}

/// Text that cannot seek, as a pipe.
struct UnseekableText : std::stringbuf {
  using std::stringbuf::stringbuf;
  pos_type seekoff(off_type /*offset*/, std::ios::seekdir /*origin*/,
                   std::ios::openmode /*mode*/) override {
    return -1;
  }
  pos_type seekpos(pos_type /*position*/, std::ios::openmode /*mode*/) override { return -1; }
};

/// The F test of the quintic's powers, and of z, each after the other.
void check_term_tests(const LinearFit& fit, const Quintic& quintic) {
  const long double rss = quintic.compute_rss("12345z");
  for (const AnovaTable& table :
       {drop1(fit), anova(fit, {AnovaType::type2}), anova(fit, {AnovaType::type3})}) {
    for (const auto& [term, others] : {std::pair{"poly(x, 5, raw = TRUE)", "z"}, {"z", "12345"}}) {
      const auto row = std::ranges::find(table.rows, term, &AnovaRow::term);
      REQUIRE(row != table.rows.end());
      const long double sum_of_squares = quintic.compute_rss(others) - rss;
      CHECK(count_correct_digits(row->sum_sq, sum_of_squares) >= 11);
      CHECK(count_correct_digits(row->f_value, sum_of_squares / row->df / (rss / 293)) >= 11);
    }
  }
}

}  // namespace

TEST_CASE("reorthogonalization updates R-squared, F and the sequential sums of squares") {
  const Quintic quintic;
  const FitResult expected = quintic.solve("12345z");
  const LinearModel fit = lm("y ~ x + x2 + x3 + x4 + x5 + z", quintic.frame, {.tolerance = 0});
  CHECK(count_correct_digits(fit.r_squared(), expected.r_squared) >= 11);
  CHECK(count_correct_digits(fit.f_test().statistic, expected.f_statistic) >= 11);
  const AnovaTable table = anova(fit);
  for (std::size_t j = 1; j <= 6; ++j) {
    CHECK(count_correct_digits(table.rows[j - 1].sum_sq, expected.sequential_sum_of_squares[j]) >=
          11);
  }

  // With the constant last, the explained sum of squares is a difference.
  Matrix<double> x = quintic.select_columns("12345z");
  x.col(0).swap(x.col(6));
  CHECK(count_correct_digits(ols(x, quintic.y).r_squared(), expected.r_squared) >= 11);
}

TEST_CASE("an absorbed factor has its sums of squares reorthogonalized too") {
  const Problem<double> problem({.shape = {300, 4, 128}, .condition = 1e13});
  DataFrame frame;
  std::vector<Index> levels(300);
  for (Index i = 0; i < 300; ++i) levels[detail::to_size(i)] = problem.level(i);
  frame.add("y", problem.y).add("g", levels);
  for (Index j = 1; j < 4; ++j)
    frame.add('x' + std::to_string(j), Vector<double>(problem.x.col(j)));
  FitResult found = extract_result(lm("y ~ x1 + x2 + x3 + factor(g)", frame, {.tolerance = 0}));
  FitResult expected = compute_exact_result(problem);
  found.pool_sequential_sums(4);
  expected.pool_sequential_sums(4);
  CHECK(count_correct_digits(found, expected).get_min() >= 11);
}

TEST_CASE("an absorbed factor's sums of squares do not cancel") {
  // The levels have nearly equal means of x, which explains nearly all of y.
  Problem<double> problem({.shape = {256, 2, 128}});
  std::vector<Index> levels;
  for (Index i = 0; i < 256; ++i) {
    levels.push_back(problem.level(i));
    problem.x(i, 1) += i % 2 == 0 ? 1e8 : -1e8;
    problem.y[i] += problem.x(i, 1);
  }
  DataFrame frame;
  frame.add("y", problem.y).add("x", Vector<double>(problem.x.col(1))).add("g", levels);
  FitResult expected = Reference(problem.x, problem.y, problem.weights).solve({false, true}).result;
  expected.pool_sequential_sums(2);
  const AnovaTable table = anova(lm("y ~ factor(g) + x", frame));
  CHECK(count_correct_digits(table.rows[0].sum_sq, expected.sequential_sum_of_squares[2]) >= 11);
}

TEST_CASE("lm_csv keeps 11 digits of a raw quintic in years") {
  const Quintic quintic;
  const std::string text = write_csv_text(quintic.frame);
  std::istringstream file(text);
  quintic.check_digits(lm_csv(Quintic::formula, file), "12345");
  UnseekableText buffer(text);
  std::istream pipe(&buffer);
  quintic.check_digits(lm_csv(Quintic::formula, pipe), "12345");
}

TEST_CASE("a stream keeps 11 digits of a raw quintic in years") {
  const Quintic quintic;
  quintic.check_digits(StreamingLm(Quintic::formula).add(quintic.frame).fit(), "12345");

  // The first rows alone cannot tell the higher powers apart.
  StreamingLm early(Quintic::formula);
  for (std::size_t row = 0; row < 120; row += 4) early.add(slice_rows(quintic.frame, row, row + 4));
  StreamingLm late(Quintic::formula);
  for (Index i = 120; i < 300; ++i) late.add_row({{"y", quintic.y[i]}, {"x", quintic.x(i, 1)}});
  quintic.check_digits(stream_from_json(to_json(early)).merge(late).fit(), "12345");
}

TEST_CASE("groups and folds keep 11 digits of a raw quintic in years") {
  const Quintic quintic;
  const GroupFits groups =
      lm_by(Quintic::formula, DataFrame(quintic.frame).add("g", std::vector<int>(300, 1)), "g");
  const FitResult expected = quintic.solve("12345");
  CHECK(count_correct_digits(groups.coefficients(0, 5), expected.coefficients[5]) >= 11);
  CHECK(count_correct_digits(groups.r_squared[0], expected.r_squared) >= 11);

  CrossValidationOptions options;
  Vector<double> in_training(300);
  for (std::size_t i = 0; i < 300; ++i) {
    options.assignment.push_back(i % 2);
    in_training[detail::to_index(i)] = static_cast<double>(i % 2);
  }
  const Reference training(quintic.select_columns("12345"), quintic.y, in_training);
  const std::vector<HighPrecision> combination = training.solve().residual_combination;
  HighPrecision prediction = 0;
  for (std::size_t j = 0; j < 6; ++j)
    prediction -= combination[j] * quintic.x(0, detail::to_index(j));
  const CrossValidation folds = cross_validate(Quintic::formula, quintic.frame, options);
  CHECK(count_correct_digits(folds.predictions[0], static_cast<long double>(prediction)) >= 11);
}

TEST_CASE("tests of terms keep 11 digits of a raw quintic in years, also after loading") {
  const Quintic quintic;
  const LinearModel fit = lm(Quintic::formula + std::string(" + z"), quintic.frame);
  check_term_tests(fit, quintic);
  const LinearFit loaded = fit_from_json(to_json(fit));
  quintic.check_digits(loaded, "12345z");
  check_term_tests(loaded, quintic);

  const AnovaRow added =
      add1(lm(Quintic::formula, quintic.frame), ". ~ . + z", quintic.frame).rows[1];
  CHECK(count_correct_digits(added.sum_sq, quintic.solve("12345z").sequential_sum_of_squares[6]) >=
        11);
}

TEST_CASE("anova compares a raw quintic in years with a model of one more term") {
  const Quintic quintic;
  const auto check_comparison = [&](const auto& smaller, const auto& larger,
                                    const char* smaller_columns, const char* larger_columns) {
    const long double rss = quintic.compute_rss(larger_columns);
    const AnovaRow row = anova(smaller, larger).rows[1];
    CHECK(count_correct_digits(row.f_value, (quintic.compute_rss(smaller_columns) / rss - 1) *
                                                row.df_residual) >= 11);
  };
  const LinearModel fit = lm(Quintic::formula, quintic.frame);
  const LinearModel larger = lm(Quintic::formula + std::string(" + z"), quintic.frame);
  check_comparison(fit, larger, "12345", "12345z");
  check_comparison(LinearFit(fit), LinearFit(larger), "12345", "12345z");
  check_comparison(lm("y ~ poly(x, 4, raw = TRUE)", quintic.frame), fit, "1234", "12345");
  check_comparison(fit, lm("y ~ z + x + x2 + x3 + x4 + x5", quintic.frame, {.tolerance = 0}),
                   "12345", "12345z");
  CHECK(anova(lm("y ~ poly(x, 5)", quintic.frame), larger).rows[1].df == 1);
  check_throws<FitError>([&] { anova(lm("y ~ poly(x, 3, raw = TRUE) + z", quintic.frame), fit); },
                         {"not nested"});
  check_throws<FitError>(
      [&] { anova(fit, lm("y ~ poly(x, 4, raw = TRUE) + z + I(z^2)", quintic.frame)); },
      {"not nested"});
}

TEST_CASE("step keeps 11 digits of a raw quintic in years") {
  const Quintic quintic;
  const std::string formula = Quintic::formula + std::string(" + z");
  const StepResult backward = step(formula, quintic.frame);
  CHECK(count_correct_digits(backward.steps.start.rss, quintic.compute_rss("12345z")) >= 11);
  REQUIRE(backward.steps.moves.size() == 1);
  CHECK(count_correct_digits(backward.steps.moves[0].rss, quintic.compute_rss("12345")) >= 11);
  const StepResult forward = step(formula, quintic.frame, {.direction = Direction::forward});
  REQUIRE(forward.steps.moves.size() == 1);
  CHECK(count_correct_digits(forward.steps.moves[0].f_value, quintic.solve("12345").f_statistic) >=
        11);
}

TEST_CASE("best_subsets finds the best powers of years, with 11 digits") {
  const Quintic quintic;
  const BestSubsets found =
      best_subsets(lm("y ~ x + x2 + x3 + x4 + x5 + z", quintic.frame, {.tolerance = 0}));
  const Reference reference(quintic.x, quintic.y, Vector<double>(Vector<double>::Ones(300)));
  std::vector<long double> min_rss(7, 1e300L);
  for (unsigned subset = 0; subset < 64; ++subset) {
    std::vector<bool> omitted = {false};
    for (unsigned j = 0; j < 6; ++j) omitted.push_back((subset >> j & 1U) == 0);
    const int size = std::popcount(subset);
    long double& rss = min_rss[static_cast<std::size_t>(size)];
    rss = std::min(rss, std::pow(reference.solve(omitted).result.sigma, 2) * (299 - size));
  }
  REQUIRE(found.rows.size() == 7);
  for (const Subset& row : found.rows)
    CHECK(count_correct_digits(row.rss, min_rss[detail::to_size(row.size)]) >= 11);
}

TEST_CASE("a window has the digits of QR on a raw quintic in years") {
  const Quintic quintic;
  const FitResult expected = quintic.solve("12345");
  for (const RollingOptions& options : {RollingOptions{}, RollingOptions{.window = 300}}) {
    const RollingFit windows = rolling_lm(Quintic::formula, quintic.frame, options);
    for (Index j = 0; j < 6; ++j) {
      CHECK(count_correct_digits(windows.coefficients(299, j),
                                 expected.coefficients[detail::to_size(j)]) >= 7);
    }
    CHECK(count_correct_digits(windows.sigma[299], expected.sigma) >= 7);
  }
}

TEST_CASE("a model of 512 columns keeps 11 digits of a raw quintic in years") {
  // The further columns are zero, which keeps this quick. The sweep has dense ones.
  const Quintic quintic;
  const Matrix<double> powers = quintic.x(Eigen::seqN(0, 30, 10), Eigen::seqN(0, 6));
  const Vector<double> y = quintic.y(Eigen::seqN(0, 30, 10));
  Matrix<double> x = Matrix<double>::Zero(30, 512);
  x.leftCols(6) = powers;
  const Reference reference(powers, y, Vector<double>(Vector<double>::Ones(30)));
  const Digits digits = count_correct_digits(extract_result(ols(x, y)), reference.solve().result);
  CHECK(std::min({digits.coefficients, digits.errors, digits.sigma}) >= 11);
}

}  // namespace mlr::test::accuracy
