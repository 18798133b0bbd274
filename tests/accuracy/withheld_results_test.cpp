#include <cmath>

#include <doctest/doctest.h>

#include <mlr/online.hpp>

#include "accuracy/reference.hpp"
#include "accuracy/routes.hpp"
#include "support/batches.hpp"

namespace mlr::test::accuracy {

TEST_CASE("a window that cannot reach six digits gives NaN and a status") {
  const FormulaProblem<double> input(Problem<double>({.shape = {40, 3}, .condition = 1e14}), {});
  const RollingFit windows = rolling_lm("y ~ I(x1) + I(x2)", input.frame, {.window = 30});
  CHECK(windows.status[0] == FitStatus::no_rows);
  CHECK(rolling_lm("y ~ x1", input.frame).status[39] == FitStatus::ok);
  CHECK(rolling_lm("y ~ x1 + x2", input.frame).status[39] == FitStatus::rank_deficient);

  RollingLm window(2);
  for (Index i = 0; i < 40; ++i) {
    window.update({input.frame.numbers("x1")[i], input.frame.numbers("x2")[i]},
                  input.frame.numbers("y")[i]);
  }
  CHECK(window.status() == FitStatus::inaccurate);
  CHECK(window.nobs() == 40);
  check_near(window.coefficients(), {na, na, na});
  CHECK(is_missing(window.sigma()));
}

TEST_CASE("a window whose residuals are too small for six digits keeps its coefficients") {
  const Problem<double> problem({.shape = {40, 3}, .noise = 1e-13});
  const FormulaProblem<double> input(problem, {});
  const RollingFit windows = rolling_lm(input.formula, input.frame);
  CHECK(windows.status[39] == FitStatus::inaccurate);
  CHECK(is_missing(windows.sigma[39]));
  CHECK(is_missing(windows.std_errors(39, 1)));
  CHECK(count_correct_digits(windows.coefficients(39, 1), 1) >= 11);
}

TEST_CASE("a stream raises its precision for later rows, and throws where it could not") {
  // Later rows repeat the first, with x1 times a factor in place of both predictors.
  const Problem<double> problem({.shape = {40, 3}});
  const FormulaProblem<double> first(problem, {.tolerance = 0});
  const auto get_collinear_rows = [&](double factor) {
    DataFrame rows = first.frame;
    const Vector<double> values = problem.x.col(1) * factor;
    return rows.set("x1", values).set("x2", values);
  };
  const StreamingLm start = StreamingLm(first.formula, first.options).add(first.frame);

  Matrix<double> x = problem.x.replicate(2, 1);
  x.bottomRightCorner(40, 2) = (problem.x.col(1) * 1e13).replicate(1, 2);
  const Reference reference(x, Vector<double>(problem.y.replicate(2, 1)),
                            Vector<double>(Vector<double>::Ones(80)));
  const StreamingLm late = StreamingLm(first.formula, first.options).add(get_collinear_rows(1e13));
  for (const StreamingLm& stream :
       {StreamingLm(start).add(get_collinear_rows(1e13)), StreamingLm(start).merge(late)}) {
    CHECK(count_correct_digits(extract_result(stream.fit()), reference.solve().result).get_min() >=
          11);
  }

  StreamingLm gradual = start;
  for (int exponent = 1; exponent <= 13; ++exponent)
    gradual.add(get_collinear_rows(std::pow(10.0, exponent)));
  check_throws<FitError>([&] { gradual.fit(); }, {"fewer than 6 correct digits"});
}

}  // namespace mlr::test::accuracy
