#include <random>
#include <string>
#include <vector>

#include <mlr/diagnostics.hpp>

#include "support/checks.hpp"
#include "support/synthetic_problem.hpp"

namespace mlr::test {
namespace {

/// Firms with a few rows each. `size` and `big` are constant within a firm.
DataFrame make_panel_frame(std::size_t firms, std::size_t rows_per_firm) {
  std::mt19937_64 random(firms);
  std::vector<std::vector<double>> columns(7);
  for (std::size_t row = 0; row < firms * rows_per_firm; ++row) {
    const std::size_t firm = row % firms;
    const double x = whole_number(random, 1000) / 100;
    const std::vector<double> values{
        static_cast<double>(firm),
        static_cast<double>(random() % 5),
        x + 1e3,
        static_cast<double>(firm * firm % 17),
        firm < firms / 2 ? 1.0 : 0.0,
        static_cast<double>(1 + random() % 3),
        2 * x + static_cast<double>(firm % 7) + whole_number(random, 100) / 50};
    for (std::size_t j = 0; j < values.size(); ++j) columns[j].push_back(values[j]);
  }
  DataFrame frame;
  std::size_t j = 0;
  for (const char* name : {"firm", "year", "x", "size", "big", "w", "y"})
    frame.add(name, columns[j++]);
  return frame;
}

void check_same_vector(const Vector<double>& actual, const Vector<double>& expected) {
  check_near(actual, {expected.begin(), expected.end()}, 1e-8, 1);
}

void check_same_table(const AnovaTable& actual, const AnovaTable& expected) {
  REQUIRE(actual.rows.size() == expected.rows.size());
  for (std::size_t t = 0; t < expected.rows.size(); ++t) {
    CHECK(actual.rows[t].df == expected.rows[t].df);
    CHECK(actual.rows[t].sum_sq == Near{expected.rows[t].sum_sq, 1e-8});
  }
}

/// QR multiplies the dummies out and takes the columns in order, so it shares nothing with
/// absorption but the last step.
void check_absorbed_against_qr(const LinearModel& absorbed, const LinearModel& dense,
                               const DataFrame& rows) {
  REQUIRE(detail::Access::solution(absorbed).absorbed);
  REQUIRE_FALSE(detail::Access::solution(dense).absorbed);
  CHECK(absorbed.rank() == dense.rank());
  check_same_vector(absorbed.coefficients(), dense.coefficients());
  check_same_vector(absorbed.std_errors(), dense.std_errors());
  check_same_vector(absorbed.residuals(), dense.residuals());
  check_same_vector(absorbed.vcov().col(2), dense.vcov().col(2));
  check_same_vector(absorbed.vcov().col(50), dense.vcov().col(50));
  CHECK(absorbed.f_test().statistic == Near{dense.f_test().statistic});
  CHECK(absorbed.warnings().size() == dense.warnings().size());
  const Prediction own = absorbed.predict(rows, {});
  const Prediction other = dense.predict(rows, {});
  check_same_vector(own.fit, other.fit);
  check_same_vector(own.std_error, other.std_error);
  check_same_table(anova(absorbed), anova(dense));
  check_same_table(drop1(absorbed), drop1(dense));
  check_same_vector(influence(absorbed).leverage, influence(dense).leverage);
}

}  // namespace

TEST_CASE("an absorbed factor gives what the dense solver gives, aliasing in column order too") {
  const DataFrame data = make_panel_frame(130, 3);
  DataFrame rows = data.take({0, 1, 64, 129, 129});
  rows.set("size", {0, 1, 16, 15, 3});
  for (const char* formula :
       {"y ~ x + factor(firm)", "y ~ factor(firm) + x + factor(year) - 1",
        "y ~ size + big + I(2 * size) + factor(firm) + x", "y ~ x + factor(firm) + size + x:big"}) {
    INFO(std::string(formula));
    const LinearModel absorbed = lm(formula, data, {.weights = "w"});
    const LinearModel dense = lm(formula, data, {.weights = "w", .method = Method::qr});
    check_absorbed_against_qr(absorbed, dense, rows);
    const DataFrame fewer =
        data.filter([](std::size_t row) { return row % 130 > 1 && row % 130 != 64; });
    check_absorbed_against_qr(absorbed.refit(fewer), dense.refit(fewer), rows);
  }
}

TEST_CASE(
    "a nearly perfect fit is reorthogonalized within the levels, whichever columns are aliased") {
  DataFrame data = make_panel_frame(130, 3);
  // QR may take residuals this small for its own rounding, so it is given them at their full size.
  DataFrame errors_alone = data;
  errors_alone.set("y", Vector<double>(data.numbers("year")));
  data.set("y", Vector<double>(2 * data.numbers("x") + data.numbers("firm") +
                               1e-10 * data.numbers("year")));
  for (const InstructionSet set : runnable_instruction_sets()) {
    for (const char* formula :
         {"y ~ factor(firm) + x + size - 1",
          "y ~ size + big + I(2 * size) + factor(firm) + x + C(factor(w), sum)"}) {
      INFO(std::string(formula));
      const LinearModel absorbed = lm(formula, data, {.instruction_set = set});
      REQUIRE(detail::Access::solution(absorbed).absorbed);
      const LinearModel dense = lm(formula, errors_alone, {.method = Method::qr});
      check_same_vector(absorbed.coefficients(),
                        lm(formula, data, {.method = Method::qr}).coefficients());
      check_same_vector(absorbed.std_errors() / absorbed.sigma(),
                        dense.std_errors() / dense.sigma());
      CHECK(absorbed.rss() == Near{absorbed.residuals().squaredNorm()});
      CHECK(absorbed.sigma() == Near{1e-10 * dense.sigma(), 1e-2});
    }
  }
}

TEST_CASE("drop1 of an absorbed factor equals the rise in RSS of a fit without it") {
  const DataFrame data = make_panel_frame(130, 3);
  const LinearModel m = lm("y ~ factor(firm) + size + x", data);
  const LinearModel without = lm("y ~ size + x", data);
  CHECK(drop1(m).rows[1].df == 128);
  CHECK(drop1(m).rows[1].sum_sq == Near{without.rss() - m.rss()});
}

TEST_CASE("a factor of 20,000 levels is fitted, and only blocks of its covariance are given") {
  constexpr std::size_t levels = 20'000;
  std::vector<double> group;
  std::vector<double> y;
  for (std::size_t row = 0; row < 2 * levels; ++row) {
    group.push_back(static_cast<double>(row % levels));
    y.push_back(group.back() + (row < levels ? 1 : -1));
  }
  DataFrame data;
  data.add("g", group).add("y", y);
  const LinearModel m = lm("y ~ factor(g)", data);
  CHECK(m.coefficient("factor(g)12345").estimate == Near{12345});
  CHECK(m.sigma() == Near{std::sqrt(2.0)});
  check_near(m.vcov({"factor(g)7", "factor(g)19999"}).col(0), {2, 1});
  // Twice the sum of squares of 0, 1, ..., L - 1 about their mean.
  CHECK(drop1(m).rows[1].sum_sq == Near{levels * (1.0 * levels * levels - 1) / 6});
  CHECK(influence(m).leverage[777] == Near{0.5});
  check_throws<FitError>([&] { m.vcov(); }, {"max_matrix_cells", "vcov(names)"});
  check_throws<FitError>([&] { lm("y ~ factor(g)", data, {.method = Method::qr}); },
                         {"max_dense_columns"});
}

}  // namespace mlr::test
