#include <cmath>
#include <cstddef>
#include <sstream>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/lm.hpp>
#include <mlr/ols.hpp>
#include <mlr/online.hpp>

#include "accuracy/quintic.hpp"

namespace mlr::test::accuracy {

TEST_CASE("a fixed design keeps 11 digits of a raw quintic in years") {
  const Quintic quintic;
  const FixedDesign design(quintic.select_columns("12345"));
  quintic.check_digits(design.fit(quintic.y), "12345");

  const FitResult expected = quintic.solve("12345");
  const ManyFits fits = design.fit_each(quintic.y.replicate(1, 2));
  CHECK(count_correct_digits(fits.coefficients(5, 0), expected.coefficients[5]) >= 11);
  CHECK(count_correct_digits(fits.std_errors(0, 1), expected.errors[0]) >= 11);
  CHECK(count_correct_digits(fits.r_squared[1], expected.r_squared) >= 11);
}

TEST_CASE("robust errors keep 11 digits of a raw quintic in years") {
  // By the Frisch-Waugh-Lovell theorem, row i moves the last coefficient by r_i e_i / r'r, where r
  // and e are the residuals of the last column and of y.
  const Quintic quintic;
  const Vector<double> ones = Vector<double>::Ones(300);
  const auto compute_residuals = [&](const char* columns, const Vector<double>& response) {
    const Matrix<double> x = quintic.select_columns(columns);
    const std::vector<HighPrecision> combination =
        Reference(x, response, ones).solve().residual_combination;
    std::vector<long double> residuals;
    for (Index i = 0; i < 300; ++i) {
      HighPrecision residual = response[i];
      for (Index j = 0; j < x.cols(); ++j) residual += combination[detail::to_size(j)] * x(i, j);
      residuals.push_back(static_cast<long double>(residual));
    }
    return residuals;
  };
  const std::vector<long double> column = compute_residuals("1234", quintic.x.col(5));
  const std::vector<long double> errors = compute_residuals("12345", quintic.y);
  long double column_sum_of_squares = 0;
  long double row_meat = 0;
  std::vector<long double> cluster_sums(30);
  std::vector<int> clusters;
  for (std::size_t i = 0; i < 300; ++i) {
    column_sum_of_squares += column[i] * column[i];
    row_meat += std::pow(column[i] * errors[i], 2);
    cluster_sums[i % 30] += column[i] * errors[i];
    clusters.push_back(static_cast<int>(i % 30));
  }
  long double cluster_meat = 0;
  for (const long double sum : cluster_sums) cluster_meat += sum * sum;

  const DataFrame frame = DataFrame(quintic.frame).add("g", clusters);
  const auto check_last_error = [&](const LmOptions& options, long double meat) {
    std::stringstream file;
    write_csv(frame, file);
    for (const LinearFit& fit :
         {lm_fit(Quintic::formula, frame, options), lm_csv(Quintic::formula, file, options)}) {
      CHECK(count_correct_digits(fit.std_errors()[5], std::sqrt(meat) / column_sum_of_squares) >=
            11);
    }
  };
  check_last_error({.covariance = Covariance::hc0}, row_meat);
  check_last_error({.covariance = Covariance::newey_west, .lag = 0}, row_meat);
  check_last_error({.cluster = "g"}, cluster_meat * 30 / 29 * 299 / 294);
}

TEST_CASE("robust errors keep 11 digits beside a factor of many levels") {
  // The powers of whole years are exact, so centring changes neither their span nor the last error.
  std::vector<double> years;
  std::vector<double> response;
  std::vector<int> levels;
  for (int i = 0; i < 400; ++i) {
    years.push_back(1990 + i * i % 29);
    response.push_back(i * i * i % 17);
    levels.push_back(i % 70);
  }
  const DataFrame frame = DataFrame().add("x", years).add("y", response).add("g", levels);
  for (const LmOptions& options : {LmOptions{.covariance = Covariance::hc1}, {.cluster = "g"}}) {
    const auto raw = lm("y ~ poly(x, 4, raw = TRUE) + factor(g)", frame, options);
    const auto centred = lm("y ~ poly(x - 2004, 4, raw = TRUE) + factor(g)", frame, options);
    CHECK(count_correct_digits(raw.std_errors()[4], centred.std_errors()[4]) >= 11);
  }
}

TEST_CASE("a robust comparison of ill-conditioned models keeps 11 digits") {
  std::vector<double> x;
  std::vector<double> y;
  for (int i = 0; i < 400; ++i) {
    x.push_back(1000 + i * i % 17);
    y.push_back(i * i * i % 19);
  }
  const DataFrame frame = DataFrame().add("x", x).add("y", y);
  const LinearModel quintic =
      lm("y ~ x + I(x^2) + I(x^3) + I(x^4) + I(x^5)", frame, {.covariance = Covariance::hc1});
  // From R's lmtest::waldtest with sandwich::vcovHC, on powers of x - 1008, which span the same.
  CHECK(count_correct_digits(anova(lm("y ~ x", frame), quintic).rows[1].f_value,
                             0.198453233380246) >= 11);
}

}  // namespace mlr::test::accuracy
