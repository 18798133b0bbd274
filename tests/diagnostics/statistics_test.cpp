#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <mlr/diagnostics.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"
#include "support/tab_separated.hpp"

namespace mlr::test {

struct DiagnosticsCase {
  std::string rows;
  std::string weights;
  std::string formula;
  std::map<std::string, std::vector<double>> values{};
};

inline std::vector<DiagnosticsCase> read_diagnostics_cases() {
  std::vector<DiagnosticsCase> cases;
  for (const std::string& line :
       lines_in(file_text(project_file("tests/fixtures/diagnostics.tsv")))) {
    const std::vector<std::string> cells = split_at(line, '\t');
    if (cells[0] == "case") {
      cases.push_back({cells[1], cells[2], cells[3]});
      continue;
    }
    std::vector<double>& values = cases.back().values[cells[0]];
    for (std::size_t i = 1; i < cells.size() && !cells[i].empty(); ++i) {
      values.push_back(cells[i].starts_with("NA") ? na : std::stod(cells[i]));
    }
  }
  return cases;
}

inline const DataFrame& get_diagnostics_data() {
  static const DataFrame data = read_csv(project_file("tests/fixtures/diagnostics.csv"));
  return data;
}

inline void check_residual_test(const ResidualTest& test, const std::vector<double>& expected) {
  INFO(test.name);
  CHECK(test.statistic == Near{expected[0], 1e-8, 1e-3});
  CHECK(static_cast<double>(test.df1) == expected[1]);
  CHECK(static_cast<double>(test.df2) == expected[2]);
  CHECK(test.p_value == Near{expected[3], 1e-6});
}

inline void check_row_diagnostics(const LinearModel& m, const DiagnosticsCase& expected) {
  const Influence rows = influence(m);
  const auto check_rows = [&](const char* name, const Vector<double>& actual) {
    INFO(std::string(name));
    std::vector<double> chosen;
    for (const double i : expected.values.at("at")) chosen.push_back(actual[static_cast<Index>(i)]);
    check_near(chosen, expected.values.at(name), 1e-8);
  };
  check_rows("leverage", rows.leverage);
  check_rows("standardized", rows.standardized);
  check_rows("studentized", rows.studentized);
  check_rows("cooks_distance", rows.cooks_distance);
  check_rows("dffits", rows.dffits);
  CHECK(rows.press == Near{expected.values.at("press")[0], 1e-8});
  const Matrix<double> moves = dfbetas(m);
  std::vector<double> last;
  for (Index j = 0; j < std::min<Index>(moves.cols(), 8); ++j)
    last.push_back(moves(m.nobs() - 1, j));
  check_near(last, expected.values.at("dfbetas"), 1e-8, 1e-4);
  const std::vector<Outlier> outliers = outlier_test(m).rows;
  check_near(std::vector{static_cast<double>(outliers.size()), outliers.at(0).studentized,
                         outliers[0].p_value, outliers[0].bonferroni},
             expected.values.at("outlier"), 1e-8);
}

TEST_CASE("every diagnostic agrees with R, car, lmtest and nortest") {
  const std::vector<DiagnosticsCase> cases = read_diagnostics_cases();
  CHECK(cases.size() == 49);
  for (const DiagnosticsCase& one : cases) {
    INFO(one.formula, ", rows ", one.rows, ", weights ", one.weights);
    const bool cars = one.rows == "cars";
    const LinearModel m = lm(one.formula, cars ? mtcars() : get_diagnostics_data(),
                             {.weights = one.weights, .subset = cars ? "" : "i <= " + one.rows});
    check_row_diagnostics(m, one);
    check_near(detail::extract_field(vif(m).rows, &TermInflation::value), one.values.at("vif"),
               1e-8);
    CHECK(condition_number(m) == Near{one.values.at("condition")[0], 1e-8});
    check_residual_test(shapiro_wilk(m), one.values.at("shapiro_wilk"));
    check_residual_test(anderson_darling(m), one.values.at("anderson_darling"));
    check_residual_test(jarque_bera(m), one.values.at("jarque_bera"));
    check_residual_test(breusch_pagan(m), one.values.at("breusch_pagan"));
    if (one.values.contains("white")) check_residual_test(white_test(m), one.values.at("white"));
    check_residual_test(durbin_watson(m), one.values.at("durbin_watson"));
    check_residual_test(breusch_godfrey(m), one.values.at("breusch_godfrey"));
    if (one.values.contains("breusch_godfrey_3")) {
      check_residual_test(breusch_godfrey(m, 3), one.values.at("breusch_godfrey_3"));
    }
    check_residual_test(reset_test(m), one.values.at("reset"));
  }
}

inline std::vector<double> compute_residual_p_values(const LinearModel& m) {
  return {shapiro_wilk(m).p_value,    anderson_darling(m).p_value, jarque_bera(m).p_value,
          breusch_pagan(m).p_value,   white_test(m).p_value,       durbin_watson(m).p_value,
          breusch_godfrey(m).p_value, reset_test(m).p_value};
}

TEST_CASE("diagnostics do not depend on the data's scale or origin") {
  const LinearModel plain = lm("y ~ i + z + h", get_diagnostics_data());
  for (const char* formula :
       {"I(y * 1e200) ~ I(i * 1e-100) + z + h", "I(y * 1e-200) ~ i + I(z * 1e-200) + h",
        "I(y + 1e6) ~ I(i + 1700000000) + z + h"}) {
    INFO(std::string(formula));
    const LinearModel m = lm(formula, get_diagnostics_data());
    check_near(compute_residual_p_values(m), compute_residual_p_values(plain), 1e-6);
    CHECK(vif(m)[0].value == Near{vif(plain)[0].value, 1e-8});
    CHECK(vif(m)[2].value == Near{vif(plain)[2].value, 1e-8});
    CHECK(influence(m).cooks_distance[7] == Near{influence(plain).cooks_distance[7], 1e-7});
  }
}

TEST_CASE("perfect and saturated fits leave diagnostics undefined") {
  for (const LinearModel& m : {lm("I(2 * wt) ~ wt", mtcars()), lm("y ~ factor(x)", frame_a())}) {
    check_near(compute_residual_p_values(m), std::vector(8, na));
    CHECK(is_missing(influence(m).cooks_distance[0]));
    CHECK(is_missing(dfbetas(m)(0, 0)));
    CHECK(outlier_test(m).rows.empty());
    for (const Condition& condition : check_conditions(m).all()) {
      CHECK(condition.verdict == Verdict::untested);
    }
  }
}

TEST_CASE("influence keeps the frame's row numbers and names") {
  const LinearModel m = lm("y ~ x + g", frame_of("y,x,g;1,1,a;8,NA,a;3,2,a;2,3,a;5,4,a;9,5,b"));
  const Influence rows = influence(m);
  CHECK(rows.row_indices == std::vector<std::size_t>{0, 2, 3, 4, 5});
  CHECK(rows.row_name(1) == "3");
  CHECK(rows.leverage[4] == 1);
  CHECK(is_missing(rows.studentized[4]));
  check_contains(printed(check_conditions(m)), {"Leverage 1: row 6."});
  check_contains(printed(influence(lm("mpg ~ wt", mtcars()))), {"Datsun 710", "PRESS: 328.0228"});
}

TEST_CASE("diagnostics print R's numbers") {
  const LinearModel m = lm("mpg ~ wt + hp + factor(cyl)", mtcars());
  CHECK(printed(vif(m)) ==
        "                GVIF Df GVIF^(1/(2*Df))\n"
        "wt          2.580877  1        1.606511\n"
        "hp          3.496014  1        1.869763\n"
        "factor(cyl) 5.105811  2        1.503198\n");
  CHECK(printed(reset_test(m)) == "RESET: F = 4.0372 on 2 and 25 DF, p-value = 0.03024\n");
  CHECK(printed(durbin_watson(m)) == "Durbin-Watson: DW = 1.7899, p-value = 0.1765\n");
  check_contains(printed(outlier_test(m)), {"No row has", "Toyota Corolla", "2.586738"});
}

TEST_CASE("diagnostics refuse what is past their limits") {
  const LinearModel wide = lm("y ~ k", get_diagnostics_data());
  check_throws<FitError>([&] { white_test(wide); }, {"150", "max_white_columns", "breusch_pagan"});
  check_throws<FitError>([&] { breusch_godfrey(wide, 0); }, {"at least 1"});
  check_throws<FitError>([&] { breusch_godfrey(wide, 1001); }, {"max_breusch_godfrey_order"});
  check_throws<FitError>([&] { outlier_test(wide, 5); }, {"alpha is 5"});
  std::vector<double> y;
  std::vector<int> group;
  for (int i = 0; i < 6000; ++i) {
    y.push_back(std::sin(i * i));
    group.push_back(i / 2);
  }
  const LinearModel many = lm("y ~ factor(group)", DataFrame().add("y", y).add("group", group));
  check_throws<FitError>([&] { shapiro_wilk(many); }, {"6000", "anderson_darling"});
  check_throws<FitError>([&] { durbin_watson(many); }, {"breusch_godfrey"});
  check_throws<FitError>([&] { condition_number(many); }, {"max_diagnostic_columns"});
  const Condition independence = check_conditions(many).independence;
  CHECK(independence.test.name == "Breusch-Godfrey");
  CHECK(independence.verdict == Verdict::ok);
}

TEST_CASE_TEMPLATE("diagnostics work in every scalar type", T, float, long double) {
  const auto m =
      lm("mpg ~ wt + hp + factor(cyl)", read_csv<T>(project_file("examples/data/mtcars.csv")));
  const BasicConditions<T> conditions = check_conditions(m);
  CHECK(conditions.linearity.test.statistic == Near{4.0372, 1e-4});
  CHECK(conditions.constant_variance.test.statistic == Near{6.1707, 1e-4});
  CHECK(conditions.independence.test.p_value == Near{0.1765, 1e-3});
  CHECK(anderson_darling(m).statistic == Near{0.57797, 1e-4});
  CHECK(dfbetas(m)(0, 1) == Near{0.042852581, 1e-4});
  const LinearModel reference = lm("mpg ~ wt + hp + factor(cyl)", mtcars());
  CHECK(white_test(m).statistic == Near{white_test(reference).statistic, 1e-4});
  CHECK(jarque_bera(m).statistic == Near{jarque_bera(reference).statistic, 1e-4});
  CHECK(condition_number(m) == Near{condition_number(reference), 1e-4});
}

}  // namespace mlr::test
