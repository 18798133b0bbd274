#include <mlr/ols.hpp>

#include "support/checks.hpp"
#include "support/synthetic_problem.hpp"

namespace mlr::test {
namespace {

void check_synthetic_fit(const SyntheticShape& shape, Arithmetic expected, double tolerance) {
  const SyntheticProblem problem(shape);
  for (const InstructionSet set : runnable_instruction_sets()) {
    INFO(shape.rows, " x ", shape.columns, ", variant ", static_cast<int>(set));
    const OlsFit<> fit = ols(problem.x, problem.y, {.instruction_set = set});
    CHECK(fit.arithmetic() == expected);
    for (Index j = 0; j < shape.columns; ++j) {
      const double exact = problem.coefficients[detail::to_size(j)];
      CHECK(fit.coefficients()[j] == Near{exact, tolerance, fit.std_errors()[j]});
    }
    CHECK(fit.sigma() == Near{problem.sigma, tolerance});
    CHECK((fit.residuals(problem.x, problem.y) - problem.errors).cwiseAbs().maxCoeff() <
          100 * tolerance * problem.sigma);
  }
}

}  // namespace

TEST_CASE("well-conditioned fits stay in working precision") {
  check_synthetic_fit({.rows = 600, .columns = 12}, Arithmetic::working, 1e-13);
  check_synthetic_fit({.rows = 1100, .columns = 41}, Arithmetic::working, 1e-12);
}

TEST_CASE("irrelevant predictors do not cost a large fit a second pass") {
  const SyntheticProblem problem({.rows = 20'000, .columns = 8});
  Matrix<double> correlated = problem.x;
  correlated.col(4) += problem.x.col(3);
  for (const InstructionSet set : runnable_instruction_sets()) {
    // Fewer lanes make longer sums, with larger errors; the signal keeps the case equally hard.
    const auto lanes = static_cast<double>(detail::lane_count<double>(set));
    std::mt19937_64 random(1);
    Vector<double> y = (40 * problem.x.col(1) - 30 * problem.x.col(2)) * (lanes / 8);
    for (double& value : y) value += whole_number(random, 1 << 25);
    CHECK(ols(problem.x, y, {.instruction_set = set}).arithmetic() == Arithmetic::working);
    CHECK(ols(correlated, y, {.instruction_set = set}).arithmetic() == Arithmetic::working);
  }
}

TEST_CASE("small fits of every width and ragged length are solved in place") {
  for (Index columns = 1; columns <= 11; ++columns) {
    for (const Index rows : {24, 26, 28, 30, 258, 520}) {
      check_synthetic_fit({.rows = rows, .columns = columns}, Arithmetic::working, 1e-12);
    }
  }
  const SyntheticProblem problem({.rows = 22, .columns = 3});
  const Vector<double> odd = ols(problem.x.topRows(21), problem.y.head(21)).coefficients();
  const Vector<double> by_qr =
      ols(problem.x.topRows(21), problem.y.head(21), {.method = Method::qr}).coefficients();
  CHECK(odd.isApprox(by_qr, 1e-13));
  check_near(ols(Matrix<double, Eigen::Dynamic, 3>(problem.x), problem.y).coefficients(),
             problem.coefficients, 1e-13);
}

TEST_CASE("large means are shifted away") {
  constexpr double mean = 1.7e12;
  const SyntheticShape shape{
      .rows = 14'000, .columns = 4, .spread = 1000, .noise = 1000, .mean = mean};
  const SyntheticProblem problem(shape);
  const Vector<double> trend = (problem.x.rightCols(3).array() - mean).rowwise().sum();
  const OlsFit<> fit = ols(problem.x, problem.errors + trend);
  CHECK(fit.arithmetic() == Arithmetic::working);
  check_near(fit.coefficients(), {-3 * mean, 1, 1, 1}, 1e-12);
  // The true intercept is a millionth of its standard error, which needs double-words.
  check_synthetic_fit(shape, Arithmetic::twice, 1e-12);
}

TEST_CASE("wide fits with small residuals are refined") {
  check_synthetic_fit({.rows = 1100, .columns = 41, .noise = 1 << 20}, Arithmetic::refined, 1e-13);
}

TEST_CASE("ill-conditioned and nearly perfect fits use double-words") {
  check_synthetic_fit({.rows = 600, .columns = 9, .spread = 100, .noise = 100, .shared = 1 << 30},
                      Arithmetic::twice, 1e-13);
  check_synthetic_fit({.rows = 600, .columns = 5, .noise = 100}, Arithmetic::twice, 1e-13);
}

TEST_CASE("every method and kernel variant solves a synthetic problem") {
  const SyntheticProblem problem({.rows = 2200, .columns = 13});
  for (const Method method : every_method()) {
    for (const InstructionSet set : runnable_instruction_sets()) {
      const OlsFit<> fit = ols(problem.x, problem.y, {.method = method, .instruction_set = set});
      check_near(fit.coefficients(), problem.coefficients, 1e-13);
      CHECK(fit.sigma() == Near{problem.sigma, 1e-13});
    }
  }
}

TEST_CASE("results are bit-identical for 1, 2 and 7 threads") {
  for (const std::uint64_t noise : {1U << 26U, 1U << 20U, 1U << 4U}) {
    const SyntheticProblem problem({.rows = 22'000, .columns = 33, .noise = noise});
    REQUIRE(detail::Chunks(22'000, 34 * 34 / 2 + 8 * 34).workers(7) > 2);
    for (const Method method : {Method::automatic, Method::qr}) {
      if (method == Method::qr && noise < 1U << 26U) continue;
      const OlsFit<> one = ols(problem.x, problem.y, {.method = method, .threads = 1});
      for (const int threads : {2, 7}) {
        const OlsFit<> many = ols(problem.x, problem.y, {.method = method, .threads = threads});
        CHECK((many.coefficients() == one.coefficients()));
        CHECK((many.std_errors() == one.std_errors()));
      }
    }
  }
}

TEST_CASE("the normal equations report a fit with fewer than six digits as inaccurate") {
  const SyntheticProblem problem(
      {.rows = 600, .columns = 9, .spread = 100, .noise = 100, .shared = 1 << 26});
  const OlsFit<> fit = ols(problem.x, problem.y, {.method = Method::normal_equations});
  CHECK(fit.status() == FitStatus::inaccurate);
  CHECK(is_missing(fit.coefficients()[1]));
}

TEST_CASE("extreme scales give the same tests, even where a sample misses them") {
  SyntheticProblem problem({.rows = 1000, .columns = 3});
  problem.x.col(2).setZero();
  problem.x.col(2).segment(20, 5) << 1, 2, 3, 4, 5;
  const OlsFit<> plain = ols(problem.x, problem.y);
  for (const double scale : {1e-200, 1e200}) {
    for (const Method method : every_method()) {
      Matrix<double> x = problem.x;
      x.rightCols(2) *= scale;
      const OlsFit<> fit = ols(x, problem.y * scale, {.method = method});
      for (Index j = 0; j < 3; ++j) CHECK(fit.t_values()[j] == Near{plain.t_values()[j]});
      CHECK(fit.sigma() == Near{plain.sigma() * scale});
      CHECK(fit.r_squared() == Near{plain.r_squared()});
    }
  }
}

TEST_CASE("the later of collinear columns is aliased, by every method and at any length") {
  for (const Index rows : {10, 20'000}) {
    const SyntheticProblem problem({.rows = rows, .columns = 3});
    Matrix<double> x(rows, 6);
    x << problem.x.leftCols(2), problem.x.col(1) * 0.1 + problem.x.col(0) * 1e7,
        Vector<double>::Zero(rows), Vector<double>::Constant(rows, 0.3), problem.x.col(2);
    const std::vector<double>& b = problem.coefficients;
    for (const Method method : every_method()) {
      const OlsFit<> fit = ols(x, problem.y, {.method = method});
      CHECK(fit.status() == FitStatus::rank_deficient);
      CHECK(fit.df_residual() == rows - 3);
      check_near(fit.coefficients(), {b[0], b[1], na, na, na, b[2]}, 1e-12);
    }
  }
}

}  // namespace mlr::test
