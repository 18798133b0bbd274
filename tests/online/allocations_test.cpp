#include "support/allocations.hpp"

#include <array>
#include <vector>

#include <mlr/estimators/ols/ols.hpp>
#include <mlr/lm.hpp>
#include <mlr/online/windows/rolling.hpp>

#include "online/window_data.hpp"
#include "support/case_data.hpp"

namespace mlr::test {

TEST_CASE("the allocation counter sees new and Eigen" * needs_allocation_counts()) {
  std::vector<double> by_new;
  Eigen::VectorXd by_eigen;
  CHECK(count_allocations([&] { by_new.assign(100, 1); }) == 1);
  CHECK(count_allocations([&] { by_eigen = draw_uniform_noise(100, 1, 1); }) > 0);
  CHECK(by_new[99] * by_eigen[99] != 0);
}

TEST_CASE("RollingLm's update allocates nothing" * needs_allocation_counts()) {
  for (const Index predictors : {3, 20}) {
    Eigen::MatrixXd x = draw_uniform_noise(120, predictors, 1);
    const Eigen::VectorXd y = draw_uniform_noise(120, 1, 2);
    x.col(1).tail(70) = x.col(0).tail(70) + 1e-6 * x.col(1).tail(70);
    x(10, 2) = na;
    for (const WindowOptions& options : {WindowOptions{.window = 30}, {.decay = 0.6}, {}}) {
      RollingLm rolling(predictors, options);
      const auto update_all = [&] {
        for (Index i = 0; i < x.rows(); ++i) rolling.update(x.row(i), y[i], 2);
      };
      CHECK(count_allocations(update_all) == 0);
      if (options.window) CHECK(rolling.arithmetic() == Arithmetic::twice);
      CHECK(rolling.rank() > 0);
    }
  }
}

TEST_CASE("ols with a fixed column count allocates nothing" * needs_allocation_counts()) {
  for (const Index rows : {100, 5000}) {
    Eigen::Matrix<double, Eigen::Dynamic, 4> x = draw_uniform_noise(rows, 4, 1);
    x.col(0).setOnes();
    // Coefficients near zero would send the portable kernel to twice the precision.
    const Eigen::VectorXd y = 0.3 * x.rowwise().sum() + draw_uniform_noise(rows, 1, 2);
    const Eigen::VectorXd weights = draw_uniform_noise(rows, 1, 3).cwiseAbs();
    const Eigen::Matrix<double, Eigen::Dynamic, 4, Eigen::RowMajor> by_rows = x;
    OlsFit<double, 4> fit;
    const auto check_free = [&](auto action, Arithmetic arithmetic) {
      CHECK(count_allocations(action) == 0);
      CHECK(fit.status() == FitStatus::ok);
      CHECK(fit.arithmetic() == arithmetic);
    };
    check_free([&] { fit = ols(x, y); }, Arithmetic::working);
    check_free([&] { fit = ols(x, y, weights); }, Arithmetic::working);
    check_free([&] { fit = ols(by_rows, y); }, Arithmetic::working);
    check_free([&] { fit = ols(x, y, {.method = Method::qr}); }, Arithmetic::householder);
    x.col(3) = x.col(2) + 1e-6 * x.col(3);
    check_free([&] { fit = ols(x, y); }, Arithmetic::twice);
    check_free([&] { fit = ols(x, y, weights); }, Arithmetic::twice);
    CHECK(count_allocations([&] { CHECK(fit.p_values()[1] > 0); }) == 0);
  }
}

TEST_CASE("a fixed-size ols allocates nothing in any precision, up to 32 columns" *
          needs_allocation_counts()) {
  const auto check_columns = []<int Columns>() {
    CAPTURE(Columns);
    Eigen::Matrix<double, Eigen::Dynamic, Columns> x = draw_uniform_noise(3000, Columns, 1);
    const Eigen::VectorXd y = x.rowwise().sum() + draw_uniform_noise(3000, 1, 2);
    const Eigen::VectorXd weights = draw_uniform_noise(3000, 1, 3).cwiseAbs();
    x.col(2) = x.col(1) + 1e-12 * x.col(2);
    for (const Method method : {Method::automatic, Method::qr}) {
      OlsFit<double, Columns> fit;
      CHECK(count_allocations([&] { fit = ols(x, y, weights, {.method = method}); }) == 0);
      CHECK(fit.arithmetic() ==
            (method == Method::qr ? Arithmetic::householder : Arithmetic::quad_word));
      const OlsFit<> expected = ols(Eigen::MatrixXd(x), y, weights, {.method = method});
      CHECK(fit.coefficients() == expected.coefficients());
      CHECK(fit.residuals(x, y) == expected.residuals(x, y));
    }
  };
  check_columns.operator()<3>();
  check_columns.operator()<32>();
}

TEST_CASE("OlsWorkspace allocates nothing after its first fit" * needs_allocation_counts()) {
  for (const Index columns : {4, 12, 40}) {
    CAPTURE(columns);
    Eigen::MatrixXd x = draw_uniform_noise(300, columns, 1);
    const Eigen::VectorXd y = x.rowwise().sum() + draw_uniform_noise(300, 1, 2);
    const Eigen::VectorXd weights = y.cwiseAbs();
    for (const Arithmetic arithmetic : {Arithmetic::working, Arithmetic::twice}) {
      OlsWorkspace<> plain;
      OlsWorkspace<> weighted;
      CHECK(plain.fit(x, y).arithmetic() == arithmetic);
      CHECK(weighted.fit(x, y, weights).arithmetic() == arithmetic);
      CHECK(count_allocations([&] { plain.fit(x, y); }) == 0);
      CHECK(count_allocations([&] { weighted.fit(x, y, weights); }) == 0);
      x.col(3) = x.col(2) + 1e-6 * x.col(3);
    }
  }
}

// The workspace reserves its arena even if the first fit does not use it.
TEST_CASE("OlsWorkspace allocates nothing for harder data of the same shape" *
          needs_allocation_counts()) {
  for (const Index columns : {4, 12, 40, 80}) {
    CAPTURE(columns);
    const Eigen::MatrixXd x = draw_uniform_noise(300, columns, 1);
    const Eigen::VectorXd y = draw_uniform_noise(300, 1, 2);
    const Eigen::VectorXd close = x.col(1) + 1e-3 * y;
    Eigen::MatrixXd collinear = x;
    collinear.col(3) = x.col(2) + 1e-6 * x.col(3);
    OlsWorkspace<> workspace;
    CHECK(workspace.fit(x, y).ok());
    CHECK(count_allocations([&] { workspace.fit(collinear, y); }) == 0);
    CHECK(count_allocations([&] { workspace.fit(x, close); }) == 0);
    CHECK(count_allocations([&] { workspace.fit(x, close); }) == 0);
    collinear.col(3) = x.col(2) + 1e-12 * x.col(3);
    Arithmetic arithmetic{};
    CHECK(count_allocations([&] { arithmetic = workspace.fit(collinear, y).arithmetic(); }) == 0);
    CHECK(arithmetic == Arithmetic::quad_word);
  }
}

TEST_CASE("a bound predictor allocates nothing, with factors, transforms and aliasing" *
          needs_allocation_counts()) {
  BoundPredictor plain(lm("y ~ x + z", frame_a()), {"x", "z"});
  BoundPredictor full(lm("y ~ g + poly(x, 2) + log(z) + I(2 * log(z))", frame_a()),
                      {"g", "x", "z"});
  const double b = full.code("g", "b");
  std::array<double, 2> values{};
  CHECK(count_allocations([&] { values = {plain(1, 2), full(b, 2, 1)}; }) == 0);
  check_near(values, {1 - 0.0217611336032398, 3});  // The second model is saturated.
}

}  // namespace mlr::test
