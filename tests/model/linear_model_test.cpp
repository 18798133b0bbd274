#include <string>
#include <vector>

#include <Eigen/LU>

#include <mlr/lm.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"
#include "support/synthetic_problem.hpp"

// Expected values are from R's lm, or exact where R fails.
namespace mlr::test {
namespace {

std::string join_warnings(const LinearModel& model) {
  std::string notes;
  for (const Warning& warning : model.warnings()) notes += warning.message + '\n';
  return notes;
}

}  // namespace

TEST_CASE("a design matrix gives the textbook algebra, and can be fitted") {
  const DesignMatrix design("mpg ~ wt + factor(cyl)", mtcars());
  const LinearModel m = lm(design);
  const Eigen::MatrixXd inverse = design.X().transpose().lazyProduct(design.X()).eval().inverse();
  const Eigen::VectorXd b = inverse * (design.X().transpose() * design.y());
  CHECK(m.coefficients().isApprox(b, 1e-11));
  CHECK(m.vcov().isApprox(inverse * m.sigma() * m.sigma(), 1e-11));
  CHECK(m.fitted().isApprox(design.X() * b, 1e-11));
  CHECK((m.fitted() + m.residuals()).isApprox(m.response(), 1e-15));
  check_throws<FitError>([&] { lm(design, {.weights = "hp"}); }, {"DesignMatrix"});
}

TEST_CASE("collinear, constant and short data, by every method") {
  for (const Method method : every_method()) {
    CAPTURE(static_cast<int>(method));
    const LinearModel twice_x = lm("y ~ x + I(2*x) + z", frame_a(), {.method = method});
    check_near(twice_x.coefficients(), {0.5253036, 1.4357287, na, -0.4913968}, 1e-6);
    CHECK(is_missing(twice_x.coefficient("I(2*x)").p_value));
    CHECK(twice_x.df_residual() == 3);
    check_contains(join_warnings(twice_x), {"'I(2 * x)' is not estimated", "equals 2 * x."});

    const LinearModel wide =
        lm("y ~ x + z + u", frame_of("y,x,z,u;1,1,2,7;3,2,1,4;2,NA,5,1"), {.method = method});
    check_near(wide.coefficients(), {-1, 2, na, na});
    check_near(wide.std_errors(), {na, na, na, na});
    CHECK(wide.df_residual() == 0);
    CHECK(wide.dropped_as_missing() == 1);

    const LinearModel two_rows = lm("y ~ x", frame_of("y,x;1,1;3,2"), {.method = method});
    check_near(two_rows.coefficients(), {-1, 2});
    check_near(two_rows.p_values(), {na, na});
    check_near(two_rows.confint().col(0), {na, na});

    const LinearModel flat = lm("y ~ x", frame_of("y,x;2,1;2,2;2,3;2,4"), {.method = method});
    check_near(flat.coefficients(), {2, 0});
    CHECK(is_missing(flat.r_squared()));
    CHECK(is_missing(flat.f_test().statistic));
    CHECK(flat.warnings().at(0).kind == WarningKind::constant_response);
  }
}

TEST_CASE("a perfect fit has zero errors, and no test of a coefficient that is zero") {
  const LinearModel m = lm("I(0.1 + 0.7 * x) ~ x + z", frame_a());
  CHECK(m.sigma() == 0);
  CHECK(m.r_squared() == 1);
  check_near(m.p_values(), {0, 0, na});
  CHECK(m.warnings().at(0).kind == WarningKind::perfect_fit);
}

TEST_CASE("a rounded copy of a column is aliased, unless the tolerance says otherwise") {
  DataFrame cars = mtcars();
  std::vector<double> kg;
  for (const double wt : cars["wt"].values())
    kg.push_back(std::stod(detail::format_general(wt / 2.20462262185, 10)));
  cars.add("kg", kg);
  const LinearModel m = lm("mpg ~ wt + kg", cars);
  check_near(m.coefficients(), {37.285126, -5.344472, na}, 1e-7);
  check_contains(join_warnings(m), {"'kg'", "0.453592 * wt"});
  CHECK(lm("mpg ~ wt + kg", cars, {.tolerance = 0}).rank() == 3);
}

TEST_CASE("scales and large means change no test") {
  const Eigen::VectorXd plain = lm("y ~ x + z", frame_a()).p_values();
  for (const char* formula :
       {"y ~ I(x*1e16) + z", "I(y*1e200) ~ I(x*1e200) + z", "I(y/1e200) ~ I(x/1e200) + z"}) {
    CHECK(lm(formula, frame_a()).p_values().isApprox(plain, 1e-12));
  }
  DataFrame data = frame_a();
  data.add("t", data.numbers("x").array() + 1.7e9).add("year", data.numbers("x").array() + 2000);
  for (const Method method : every_method()) {
    CHECK(lm("y ~ t", data, {.method = method}).coefficient("t").estimate ==
          Near{36.0 / 35, 1e-14});
  }
  const LinearModel cubic = lm("y ~ year + I(year^2) + I(year^3)", data);
  CHECK(cubic.fitted().isApprox(lm("y ~ x + I(x^2) + I(x^3)", data).fitted(), 1e-10));
}

TEST_CASE("R-squared and F follow the intercept and the offset") {
  const LinearModel origin = lm("y ~ x - 1", frame_a());
  CHECK(origin.r_squared() == Near{0.9536137, 1e-7});
  CHECK(origin.f_test().statistic == Near{102.79, 1e-4});
  CHECK(origin.f_test().df2 == 5);
  check_near(lm("y ~ x + -1", frame_a()).coefficients(), {1.043956}, 1e-6);
  CHECK(lm("y ~ x + offset(z)", frame_a()).f_test().statistic == Near{0.0664557, 1e-6});
  CHECK(lm("y ~ 1", frame_a()).r_squared() == 0);
  CHECK(lm("y ~ 0", frame_a()).sigma() == Near{std::sqrt(104.0 / 6)});
}

TEST_CASE("a row of zero weight is absent, at any scale of the weights") {
  DataFrame data = frame_of("y,x,w;1,1,1;3,2,2;2,3,1;5,4,2;999,5,0");
  for (const double scale : {1.0, 1e-3, 1e-250, 1e250}) {
    data.set("v", data.numbers("w") * scale);
    const LinearModel m = lm("y ~ x", data, {.weights = "v"});
    CHECK(m.nobs() == 4);
    CHECK(m.df_residual() == 2);
    CHECK(m.std_errors()[1] == Near{0.4788934, 1e-6});
    CHECK(is_missing(m.align(m.residuals())[4]));
  }
}

TEST_CASE("a missing or infinite value deep in a long frame is found") {
  const SyntheticProblem problem({.rows = 3000, .columns = 2});
  Eigen::VectorXd x = problem.x.col(1);
  DataFrame data;
  data.add("y", problem.y).borrow("x", x);
  x[1111] = x[2611] = na;
  const LinearModel m = lm("y ~ x", data);
  check_near(m.coefficients(), problem.coefficients, 1e-13);
  CHECK(m.dropped_as_missing() == 2);
  CHECK(m.row_name(1111) == "1113");
  check_throws<DataError>([&] { lm("y ~ x", data, {.missing = MissingRows::refuse}); },
                          {"'x'", "row 1112"});
  x[1111] = detail::infinity<double>;
  check_throws<DataError>([&] { lm("y ~ x", data); }, {"'x' is infinite", "row 1112"});
}

TEST_CASE("a model outlives its frame, and a change to borrowed memory") {
  std::vector<double> x{1, 2, 3, 4, 5, 6};
  const LinearModel m = [&] { return lm("y ~ lent", frame_a().borrow("lent", x)); }();
  std::ranges::fill(x, 0.0);
  CHECK(m.fitted()[2] == Near{3.152381, 1e-6});
}

TEST_CASE("a refit keeps the levels, and a group without rows has a NaN coefficient") {
  const LinearModel m = lm("y ~ g + x", frame_a());
  const LinearModel without_b = m.refit(frame_a().take({0, 2, 4, 5}));
  check_near(without_b.coefficients(), {-0.5, na, 0.5, 1});
}

TEST_CASE("a quoted NA is a level, and its rows are fitted") {
  const LinearModel m = lm("y ~ r", frame_of(R"(y,r;1,EU;2,EU;5,"NA";6,"NA";3,AS;4,AS)"));
  CHECK(m.nobs() == 6);
  check_near(m.coefficients(), {3.5, -2, 2});
}

TEST_CASE("bad input gives an error that names it") {
  const DataFrame data = frame_a();
  check_throws<FormulaError>([&] { lm("y ~ xx", data); }, {"'xx'", "did you mean 'x'"});
  check_throws<FormulaError>([&] { lm("y ~ x +", data); }, {"position"});
  check_throws<FormulaError>([&] { lm("~ x", data); }, {"no response"});
  check_throws<DataError>([&] { lm("y ~ x", DataFrame()); }, {"no rows"});
  check_throws<DataError>([&] { lm("y ~ x", data.head(0)); }, {"no rows"});
  check_throws<DataError>([&] { lm("y ~ log(x - 1)", data); }, {"log(x - 1)", "row 1"});
  check_throws<DataError>([&] { lm("g ~ x", data); }, {"'g'", "numeric"});
  check_throws<DataError>([&] { lm("y ~ I(x * 1e200):I(z * 1e200)", data); }, {"too large"});
  check_throws<DataError>([&] { lm("y ~ x", frame_of("y,x;1,1.5;3,2.5;2,3.5O;5,4.5;4,10.5")); },
                          {"3.5O", "line 4"});
  check_throws<FitError>([&] { lm("y ~ x", data).coefficient("X"); }, {"no coefficient 'X'"});
  check_throws<FitError>([&] { lm("y ~ x", data, {.lag = 2}); }, {"newey_west"});
  check_throws<FitError>(
      [&] { lm("y ~ x + I(x + z / 1e6)", data, {.method = Method::normal_equations}); },
      {"six digits", "Method::automatic"});
}

}  // namespace mlr::test
