#include <cmath>
#include <cstddef>
#include <numeric>
#include <string>
#include <vector>

#include <mlr/groups/lm_by.hpp>
#include <mlr/model/linear_model.hpp>
#include <mlr/report/results/refit_text.hpp>

#include "online/window_data.hpp"
#include "support/case_data.hpp"

namespace mlr::test {
namespace {

void check_groups(const std::string& formula, const DataFrame& data, const std::string& by,
                  const LmOptions& options = {}) {
  CAPTURE(formula);
  const GroupFits fits = lm_by(formula, data, by, options);
  const LinearModel full_fit = lm(formula, data, options);
  REQUIRE(fits.groups.rows() == data[by].levels().size());
  for (std::size_t group = 0; group < fits.groups.rows(); ++group) {
    const LinearModel expected = full_fit.refit(data.filter(
        [&](std::size_t row) { return data[by].label(row) == fits.groups[by].label(group); }));
    const Index row = detail::to_index(group);
    check_table_row(fits, row, expected);
    CHECK(fits.p_values(row, 1) == Near{expected.p_values()[1], 1e-9});
    CHECK((fits.status[group] == GroupStatus::ok) == (expected.rank() == fits.p_values.cols()));
  }
}

}  // namespace

TEST_CASE("lm_by gives R's fit of each group in one table") {
  const GroupFits fits = lm_by("mpg ~ wt", mtcars(), "cyl");
  const DataFrame table = fits.to_frame();
  check_near(table.numbers("cyl"), {4, 4, 6, 6, 8, 8});
  check_near(table.numbers("estimate"), {39.57119601304, -5.64702526124, 28.40884451320,
                                         -2.78010593916, 23.86802907600, -2.19243792645});
  check_near(table.numbers("nobs"), {11, 11, 7, 7, 14, 14});
  CHECK(table.numbers("std_error")[3] == Near{1.33491729718});
  CHECK(table.numbers("t_value")[3] == Near{-2.08260537564});
  CHECK(table.numbers("p_value")[3] == Near{0.09175766017204});
  CHECK(table["term"].label(3) == "wt");
  check_contains(printed(fits), {"(Intercept)", "39.571196", "ok"});
}

TEST_CASE("groups keep the levels and constants of the whole frame") {
  const DataFrame data =
      replace_cells(replace_cells(make_noisy_series(900), "x", {4, 90}, na), "w", {8}, 0);
  check_groups("y ~ t + scale(x) + offset(z)", data, "g", {.weights = "w", .threads = 2});
  check_groups("y ~ x * h", data, "g", {.subset = "z > -0.5"});
  check_groups("y ~ poly(z, 2) + g", select_row_range(data, 0, 120), "h");
  check_groups("y ~ x", data, "g", {.covariance = Covariance::hc3});
  check_groups("y ~ x", data, "g", {.cluster = "h"});
  DataFrame longley = frame_of(longley_rows);
  longley.add("all", std::vector<std::string>(16, "one"));
  check_groups("y ~ . - all", longley, "all");
}

TEST_CASE("groups are sorted by several columns, with missing values last") {
  const DataFrame data = frame_of("y,a,b;1,q,2;2,p,NA;3,p,10;4,NA,2;5,p,9;7,p,10");
  const GroupFits fits = lm_by("y ~ .", data, {"a", "b"});
  CHECK(fits.names == std::vector<std::string>{"(Intercept)"});
  check_near(fits.groups.numbers("b"), {9, 10, na, 2, 2});
  check_near(Eigen::VectorXd(fits.coefficients), {5, 5, 2, 1, 4});
  CHECK(fits.groups["a"].is_missing(4));
}

TEST_CASE("a bad group gets a status and the others go on") {
  const DataFrame data = frame_of(
      "y,x,w,g;1,1,1,a;3,2,1,a;NA,1,1,b;2,5,1,c;4,5,1,c;1,1,1,d;1,-1,1,d;1,2,1,e;1,3,-1,e;5,4,1,a");
  const GroupFits fits = lm_by("y ~ log2(x)", data, "g", {.weights = "w"});
  using enum GroupStatus;
  CHECK(fits.status == std::vector{ok, no_rows, rank_deficient, failed, failed});
  check_near(Eigen::VectorXd(fits.coefficients.col(0)), {1, na, 3, na, na});
  check_near(Eigen::VectorXd(fits.coefficients.col(1)), {2, na, na, na, na});
  check_contains(fits.messages[3], {"log2(x)", "row 7"});
  check_contains(fits.messages[4], {"weight", "row 9"});
  const GroupFits clustered = lm_by("y ~ 1", select_row_range(data, 0, 4), "g", {.cluster = "x"});
  CHECK(clustered.status == std::vector{ok, no_rows, failed});
  check_contains(clustered.messages[2], {"two clusters"});
}

TEST_CASE("lm_by refuses what is wrong for every group") {
  check_throws<DataError>([] { lm_by("y ~ x", frame_a(), "gg"); }, {"'gg'"});
  check_throws<DataError>([] { lm_by("y ~ x", frame_a(), std::vector<std::string>()); },
                          {"grouping"});
  check_throws<DataError>([] { lm_by("y ~ log(-x)", frame_a(), "g"); }, {"row 1"});
  check_throws<FormulaError>([] { lm_by("~ x", frame_a(), "g"); }, {"no response"});
}

TEST_CASE("a group does not fail for constants that it could not learn alone") {
  const DataFrame data =
      frame_of("y,x,z,g;1,1,1,a;3,2,2,a;5,4,3,a;2,5,1,b;4,5,2,b;3,5,4,b;1,1,1,c;1,2,-1,c");
  using enum GroupStatus;
  CHECK(lm_by("y ~ I(x / sd(x)) + log(z)", data, "g").status ==
        std::vector{ok, rank_deficient, failed});
}

TEST_CASE("invalid groups are found under the constants of the whole frame") {
  // x is zero outside groups 2 and 4, and z outside group 7.
  std::vector<double> y;
  std::vector<double> x;
  std::vector<double> z;
  std::vector<int> g;
  for (int row = 0; row < 3 * 64; ++row) {
    g.push_back(row / 3);
    x.push_back(g.back() == 2 || g.back() == 4 ? row % 3 : 0);
    z.push_back(g.back() == 7 ? row % 3 : 0);
    y.push_back(std::exp(1 + x.back()));
  }
  for (const std::size_t invalid_count : {1U, 3U}) {
    for (std::size_t k = 1; k <= invalid_count; ++k) y[30 * k] = -1;
    DataFrame data;
    data.add("y", y).add("x", x).add("z", z).add("g", g);
    for (const char* formula : {"log(y) ~ I(x/max(x))", "log(y) ~ I(x/max(x)) + scale(z)",
                                "I(log(y) - 0 * median(log(y))) ~ I(x/max(x))"}) {
      CAPTURE(formula);
      const GroupFits fits = lm_by(formula, data, "g");
      for (std::size_t group = 0; group < 64; ++group) {
        const bool is_invalid = group % 10 == 0 && group > 0 && group <= 10 * invalid_count;
        CHECK((fits.status[group] == GroupStatus::failed) == is_invalid);
      }
      check_contains(fits.messages[10 * invalid_count],
                     {"row " + std::to_string(30 * invalid_count + 1) + ","});
      CHECK(fits.coefficients(2, 1) == Near{2});
    }
  }
}

TEST_CASE("the work of finding invalid groups is in proportion to their number") {
  const auto count_calls = [](std::size_t groups) {
    std::vector<std::size_t> x(3 * groups);
    std::iota(x.begin(), x.end(), std::size_t{0});
    std::vector<std::size_t> g = x;
    for (std::size_t& group : g) group /= 3;
    std::size_t calls = 0;
    Formula formula = "y ~ poly(x, 3) + odd(x)";  // No group has the rows for a cubic.
    formula.define("odd", [&calls](double value) {
      ++calls;
      return std::log(std::fmod(value, 6));
    });
    DataFrame data;
    const GroupFits fits =
        lm_by(formula, data.add("y", x).add("x", x).add("g", g), "g", {.threads = 1});
    for (std::size_t group = 0; group < groups; ++group) {
      CHECK((fits.status[group] == GroupStatus::failed) == (group % 2 == 0));
    }
    check_contains(fits.messages[100], {"row 301,"});
    return calls;
  };
  CHECK(count_calls(2016) < 4 * count_calls(672));
}

}  // namespace mlr::test
