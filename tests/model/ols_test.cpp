#include <mlr/ols.hpp>

#include "support/checks.hpp"
#include "support/synthetic_problem.hpp"

namespace mlr::test {
namespace {

template <Scalar T>
Matrix<T, 6, 3> make_ols_predictors() {
  return Matrix<T, 6, 3>{{1, 1, 2}, {1, 2, 1}, {1, 3, 5}, {1, 4, 3}, {1, 5, 8}, {1, 6, 4}};
}

template <Scalar T>
Vector<T> make_ols_response() {
  return Vector<T, 6>{1, 3, 2, 5, 4, 7};
}

// Expected values in this file are from R's lm.
template <Scalar T, int Columns>
void check_ols_fit(const OlsFit<T, Columns>& fit, double tolerance = 1e-12) {
  REQUIRE(fit.status() == FitStatus::ok);
  check_near(fit.coefficients(), {0.525303643724697, 1.435728744939271, -0.491396761133603},
             tolerance);
  check_near(fit.std_errors(), {0.2891815717029328, 0.0926058050161371, 0.0697665097338534},
             tolerance);
  check_near(fit.p_values(), {0.16689983844674991, 0.00058304435062674, 0.00588118275613717},
             tolerance);
  CHECK(fit.r_squared() == Near{0.988222961249277, tolerance});
}

}  // namespace

TEST_CASE("ols gives R's statistics") {
  const Eigen::MatrixXd x = make_ols_predictors<double>();
  const Eigen::VectorXd y = make_ols_response<double>();
  const OlsFit<> fit = ols(x, y);
  check_ols_fit(fit);
  check_near(fit.t_values(), {1.81651839234184, 15.50365816364413, -7.04344768010027});
  check_near(fit.vcov().col(1), {-0.01455574177580356, 0.00857583512268681, -0.0040329603009392});
  check_near(fit.confint(0.9).row(2), {-0.655582714114999, -0.327210808152207});
  CHECK(fit.sigma() == Near{0.302653581316});
  CHECK(fit.adjusted_r_squared() == Near{0.980371602082128});
  CHECK(fit.f_test().statistic == Near{125.866482504604});
  CHECK(fit.f_test().p_value == Near{1.27806857343331e-03});
  CHECK(fit.aic() == Near{6.52638223284447});
  CHECK(fit.bic() == Near{5.69342010975669});
  CHECK(fit.rss() == Near{0.274797570850202});
  CHECK(fit.tss() == Near{70.0 / 3});
  CHECK(fit.ess() == Near{70.0 / 3 - 0.274797570850202});
  CHECK(fit.residuals(x, y)[2] == Near{-0.3755060728744939});
  CHECK(fit.fitted(x)[2] == Near{2.3755060728744939});
  CHECK(fit.fitted(Eigen::RowVector3d(0, 1, 0))[0] == Near{1.435728744939271});
  check_throws<FitError>([&] { fit.confint(95); }, {"level is 95", "0.95"});
  check_throws<DataError>([&] { fit.fitted(x.leftCols(2)); }, {"6 x 2", "3 columns"});
}

TEST_CASE("ols takes any scalar, layout and expression") {
  const Eigen::MatrixXd x = make_ols_predictors<double>();
  const Eigen::VectorXd y = make_ols_response<double>();
  check_ols_fit(ols(make_ols_predictors<double>(), y));
  check_ols_fit(ols(Eigen::MatrixXf(make_ols_predictors<float>()), make_ols_response<float>()),
                1e-5);
  check_ols_fit(ols(Matrix<long double>(make_ols_predictors<long double>()),
                    make_ols_response<long double>()));
  check_ols_fit(ols(Eigen::Matrix<double, -1, -1, Eigen::RowMajor>(x), y.transpose()));
  check_ols_fit(ols(x * 1.0, y.array() + 0.0));
  Eigen::MatrixXd padded = Eigen::MatrixXd::Constant(9, 6, na);
  padded.block(2, 1, 6, 4) << x, y;
  check_ols_fit(ols(padded.block(2, 1, 6, 3), padded.col(4).segment(2, 6)));
  OlsWorkspace workspace;
  workspace.fit(x.leftCols(2), y);
  check_ols_fit(workspace.fit(x, y));
}

TEST_CASE("ols centres R-squared exactly when X has a constant column") {
  Eigen::MatrixXd x = make_ols_predictors<double>().rowwise().reverse();
  x.col(2) *= 5;
  const Eigen::VectorXd y = make_ols_response<double>();
  CHECK(ols(x, y).r_squared() == Near{0.988222961249277});
  CHECK(ols(x, y).f_test().df1 == 2);
  const OlsFit<> through_origin = ols(x.middleCols(1, 1), y);
  CHECK(through_origin.r_squared() == Near{0.9536137, 1e-7});
  CHECK(through_origin.f_test().statistic == Near{102.79, 1e-4});
}

TEST_CASE("ols takes weights, and a zero weight is an absent row") {
  Eigen::MatrixXd x(7, 3);
  x << 9, 9, 9, make_ols_predictors<double>();
  Eigen::VectorXd y(7);
  y << 999, make_ols_response<double>();
  const OlsFit<> fit = ols(x, y, Vector<double, 7>{0, 1, 2, 1, 2, 0.5, 3});
  CHECK(fit.nobs() == 6);
  check_near(fit.std_errors(), {0.2597597637822288, 0.0743851418879379, 0.0775518713765786});
  CHECK(fit.sigma() == Near{0.322198576585913});
  CHECK(fit.r_squared() == Near{0.992640199506247});
  CHECK(fit.aic() == Near{5.48557313332004});
}

TEST_CASE("ols reports bad data by its status") {
  const Eigen::MatrixXd x = make_ols_predictors<double>();
  const Eigen::VectorXd y = make_ols_response<double>();
  CHECK(ols(x, y.head(5)).status() == FitStatus::size_mismatch);
  CHECK(ols(x, y, Eigen::VectorXd()).status() == FitStatus::size_mismatch);
  CHECK(ols(x.topRows(0), y.head(0)).status() == FitStatus::no_rows);
  CHECK(ols(x, y, Eigen::VectorXd::Zero(6)).status() == FitStatus::no_rows);
  CHECK(ols(x, y, -y).status() == FitStatus::negative_weight);
  for (const double bad : {na, detail::infinity<double>}) {
    Eigen::MatrixXd many = x.replicate(500, 1);
    many(1234, 2) = bad;
    const OlsFit<> fit = ols(many, y.replicate(500, 1));
    CHECK(fit.status() == FitStatus::not_finite);
    check_near(fit.p_values(), {na, na, na});
    CHECK(is_missing(fit.sigma()));
    CHECK(is_missing(fit.vcov()(0, 0)));
    CHECK(is_missing(fit.fitted(x)[0]));
  }
}

TEST_CASE("a long, narrow matrix counts every row once, on any number of threads") {
  for (const Index rows : {16'384, 16'386, 32'770, 200'002}) {
    CAPTURE(rows);
    SyntheticProblem problem({.rows = rows, .columns = 3, .noise = 1 << 28});
    const OlsFit<> serial = ols(problem.x, problem.y, {.threads = 1});
    CHECK(serial.arithmetic() == Arithmetic::working);
    CHECK(serial.nobs() == rows);
    check_near(serial.coefficients(), problem.coefficients, 1e-12);
    CHECK(serial.sigma() == Near{problem.sigma, 1e-12});
    CHECK(ols(problem.x, problem.y, {.threads = 3}).std_errors() == serial.std_errors());
    problem.y[rows - 1] = na;
    CHECK(ols(problem.x, problem.y).status() == FitStatus::not_finite);
  }
}

TEST_CASE("residuals and fitted values are exact for any number of columns") {
  for (const Index columns : {1, 2, 9, 10, 11, 12, 22, 23, 24, 35, 150}) {
    CAPTURE(columns);
    const SyntheticProblem problem(
        {.rows = 2 * columns + 300, .columns = columns, .spread = 1 << 20});
    const Vector<double> fitted = problem.y - problem.errors;
    for (const InstructionSet set : runnable_instruction_sets()) {
      const OlsFit<> fit = ols(problem.x, problem.y, {.instruction_set = set});
      CHECK((fit.fitted(problem.x) - fitted).norm() <= 1e-12 * fitted.norm());
      CHECK((fit.residuals(problem.x, problem.y) - problem.errors).norm() <=
            1e-12 * problem.errors.norm());
    }
  }
}

}  // namespace mlr::test
