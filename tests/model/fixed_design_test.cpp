#include <mlr/lm.hpp>
#include <mlr/ols.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"
#include "support/synthetic_problem.hpp"

namespace mlr::test {

TEST_CASE("a FixedDesign fits many responses exactly, however ill-conditioned it is") {
  const SyntheticProblem problem(
      {.rows = 600, .columns = 6, .spread = 100, .noise = 100, .shared = 1 << 26, .mean = 1e10});
  // Response k is the synthetic one with its errors k times as large, in other units.
  Matrix<double> responses(600, 37);
  const auto get_scale = [](Index k) { return std::ldexp(1.0, static_cast<int>(k - 18) * 35); };
  for (Index k = 0; k < responses.cols(); ++k) {
    responses.col(k) = (problem.y + static_cast<double>(k - 1) * problem.errors) * get_scale(k);
  }
  responses(300, 20) = na;
  const FixedDesign design(problem.x);
  const ManyFits fits = design.fit_each(responses);
  CHECK(fits.df_residual == 594);
  for (Index k = 0; k < responses.cols(); ++k) {
    CAPTURE(k);
    CHECK(fits.status[detail::to_size(k)] == (k == 20 ? FitStatus::not_finite : FitStatus::ok));
    CHECK(fits.coefficients(3, k) ==
          Near{k == 20 ? na : problem.coefficients[3] * get_scale(k), 1e-12});
    CHECK(fits.sigma[k] ==
          Near{k == 20 ? na : problem.sigma * static_cast<double>(k) * get_scale(k)});
  }
  CHECK(design.fit(problem.y).coefficients()[5] == Near{problem.coefficients[5], 1e-12});
  CHECK(design.fit(problem.y.head(10)).status() == FitStatus::size_mismatch);
}

TEST_CASE("easy and hard responses to a narrow design may come in any order") {
  const SyntheticProblem problem({.rows = 100, .columns = 3});
  Matrix<double> responses(100, 4);
  responses << problem.y, problem.y + problem.errors, problem.y - problem.errors, problem.y;
  const ManyFits fits = FixedDesign(problem.x).fit_each(responses);
  check_near(fits.sigma, {problem.sigma, 2 * problem.sigma, 0, problem.sigma});
  for (Index k = 0; k < 4; ++k) check_near(fits.coefficients.col(k), problem.coefficients);
  CHECK(fits.r_squared[0] == Near{fits.r_squared[3]});
  CHECK(fits.r_squared[2] == 1);
}

TEST_CASE(
    "many well-conditioned responses are correct for any shape, layout, weights and instruction "
    "set") {
  for (const InstructionSet set : runnable_instruction_sets()) {
    for (const auto& [rows, columns] :
         {std::pair<Index, Index>{6, 2}, {8, 1}, {30, 2}, {258, 5}, {600, 13}}) {
      CAPTURE(rows);
      const SyntheticProblem problem({.rows = rows, .columns = columns, .mean = 1e8});
      // Response k has errors k + 1 times as large, and k times 2^40 more in its intercept.
      Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> by_rows(rows, 71);
      for (Index k = 0; k < by_rows.cols(); ++k) {
        const auto step = static_cast<double>(k);
        by_rows.col(k) = (problem.y + step * problem.errors).array() + step * 0x1p40;
      }
      // Rows come in pairs, and equal weights within pairs keep the errors orthogonal to X.
      Vector<double> weights(rows);
      for (Index i = 0; i < rows; ++i) weights[i] = static_cast<double>(1 + i % (rows / 2) % 3);
      const double weighted_sigma =
          std::sqrt(weights.dot(problem.errors.cwiseAbs2()) / static_cast<double>(rows - columns));
      const SolverOptions options{.instruction_set = set};
      const ManyFits plain = FixedDesign(problem.x, {}, options).fit_each(Matrix<double>(by_rows));
      const ManyFits weighted = FixedDesign(problem.x, weights, options).fit_each(by_rows);
      for (Index k = 0; k < by_rows.cols(); ++k) {
        const auto step = static_cast<double>(k);
        std::vector<double> expected = problem.coefficients;
        expected[0] += step * 0x1p40;
        check_near(plain.coefficients.col(k), expected, 1e-11);
        check_near(weighted.coefficients.col(k), expected, 1e-11);
        CHECK(plain.sigma[k] == Near{(step + 1) * problem.sigma, 1e-11});
        CHECK(weighted.sigma[k] == Near{(step + 1) * weighted_sigma, 1e-11});
      }
    }
  }
}

TEST_CASE("a response that varies only in its last digit is a perfect fit among many") {
  const SyntheticProblem problem({.rows = 40, .columns = 2, .spread = 100});
  Matrix<float> responses(40, 1);
  for (Index i = 0; i < 40; ++i) responses(i, 0) = 0x1p24F - static_cast<float>(i % 2);
  CHECK(FixedDesign(Matrix<float>(problem.x.cast<float>())).fit_each(responses).sigma[0] == 0);
}

TEST_CASE(
    "a FixedDesign of a DesignMatrix gives lm's results, with its weights, offset and aliasing") {
  const char* const predictors = " ~ wt + I(2 * wt) + factor(cyl) + offset(drat)";
  const FixedDesign design(DesignMatrix(predictors, mtcars(), {.weights = "gear"}));
  Matrix<double> responses(32, 2);
  responses << mtcars().numbers("mpg"), mtcars().numbers("qsec");
  const ManyFits fits = design.fit_each(responses);
  const LinearModel m = lm(std::string("qsec") + predictors, mtcars(), {.weights = "gear"});
  const Vector<double> p = m.p_values();
  check_near(fits.coefficients.col(1), {m.coefficients().begin(), m.coefficients().end()});
  check_near(fits.p_values().col(1), {p.begin(), p.end()});
  CHECK(fits.r_squared[1] == Near{m.r_squared()});
  CHECK(fits.status[0] == FitStatus::rank_deficient);
  CHECK(design.fit(responses.col(1)).aic() == Near{m.aic()});
}

}  // namespace mlr::test
