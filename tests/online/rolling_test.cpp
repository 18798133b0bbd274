#include <cmath>
#include <vector>

#include <mlr/estimators/ols/ols.hpp>
#include <mlr/online/windows/rolling.hpp>

#include "online/window_data.hpp"

namespace mlr::test {

TEST_CASE("RollingLm is a fresh fit after many steps and an outlier") {
  constexpr Index steps = 5000;
  constexpr Index window = 50;
  Eigen::MatrixXd x = draw_uniform_noise(steps, 3, 1);
  Eigen::VectorXd y = draw_uniform_noise(steps, 1, 2) + x.col(2);
  x.col(0).setOnes();
  for (Index i = 0; i < steps; ++i) x(i, 1) += 1.7e9 + static_cast<double>(i);
  x(steps - window - 1, 2) = y[steps - window - 2] = 1e12;
  RollingLm rolling(2, {.window = window});
  RollingLm uncentred(3, {.window = window, .intercept = false});
  for (Index i = 0; i < steps; ++i) {
    rolling.update(x.row(i).tail(2), y[i]);
    if (i > steps - 4 * window) uncentred.update(x.row(i), y[i]);
  }
  const OlsFit<> fresh = ols(x.bottomRows(window), y.tail(window));
  for (Index j = 0; j < 3; ++j) {
    CHECK(rolling.coefficients()[j] == Near{fresh.coefficients()[j]});
    CHECK(uncentred.coefficients()[j] == Near{fresh.coefficients()[j]});
    CHECK(rolling.p_values()[j] == Near{fresh.p_values()[j], 1e-9});
    CHECK(rolling.vcov()(j, 1) == Near{fresh.vcov()(j, 1)});
  }
}

TEST_CASE("a decaying window forgets a column, and everything, without overflow") {
  const Eigen::MatrixXd noise = draw_uniform_noise(1500, 1, 3);
  RollingLm rolling(2, {.decay = 0.25});
  for (Index i = 0; i < 1500; ++i) {
    const double dummy = i == 3 || i == 1499 ? 1 : 0;
    rolling.update({noise(i, 0), dummy}, 1 + 2 * noise(i, 0) + 5 * dummy);
    if (i == 20) check_near(rolling.coefficients(), {1, 2, 5});
    if (i == 1498) check_near(rolling.coefficients(), {1, 2, na});
  }
  check_near(rolling.coefficients(), {1, 2, 5});
  for (int i = 0; i < 1000; ++i) rolling.update({na, na}, na);
  CHECK(rolling.nobs() == 0);
  rolling.update({1, 0}, 4);
  rolling.update({2, 0}, 7);
  check_near(rolling.coefficients(), {1, 3, na});
}

TEST_CASE("RollingLm refuses a bad row and goes on without it") {
  RollingLm rolling(1, {.window = 2});
  check_near(rolling.coefficients(), {na, na});
  rolling.update(std::vector{1.0}, 1);
  check_throws<DataError>([&] { rolling.update({1, 2}, 3); }, {"2 values for 1 predictors"});
  check_throws<DataError>([&] { rolling.update({1}, 3, -1); }, {"weight is -1 in row 2"});
  check_throws<DataError>([&] { rolling.update({detail::infinity<double>}, 3); }, {"predictor 1"});
  RollingLm copy = rolling;
  rolling.update({2}, 3);
  copy.update({2}, 5);
  check_near(rolling.coefficients(), {-1, 2});
  check_near(copy.coefficients(), {-3, 4});
  check_throws<FitError>([] { RollingLm(-1); }, {"-1 predictors"});
  check_throws<FitError>([] { RollingLm(3, {.window = 1'000'000'000}); }, {"max_window_bytes"});
  check_throws<FitError>([] { RollingLm(1'000'000'000'000); }, {"max_window_bytes"});
}

TEST_CASE_TEMPLATE("RollingLm works in other scalar types", T, float, long double) {
  BasicRollingLm<T> moving(1, {.window = 3});
  BasicRollingLm<T> expanding(1);
  T x = 0;
  for (const int y : {1, 3, 2, 5, 4, 7}) {
    moving.update({++x}, static_cast<T>(y));
    expanding.update({x}, static_cast<T>(y));
  }
  CHECK(moving.coefficients()[1] == Near{1, 1e-7});
  CHECK(expanding.coefficients()[1] == Near{36.0 / 35, 1e-7});
}

}  // namespace mlr::test
