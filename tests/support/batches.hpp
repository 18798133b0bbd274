#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <mlr/model/linear_model.hpp>

#include "support/checks.hpp"
#include "support/synthetic_problem.hpp"

// For checking that rows which come in batches give the fit of `lm`.
namespace mlr::test {

/// Rows [first, last), whose factors have only the levels that occur, as a separate file's would.
inline DataFrame slice_rows(const DataFrame& frame, std::size_t first, std::size_t last) {
  const DataFrame rows = frame.filter([=](std::size_t row) { return row >= first && row < last; });
  DataFrame slice = rows;
  for (const std::string& name : rows.names()) {
    if (rows[name].type() != ColumnType::factor) continue;
    std::vector<std::optional<std::string>> labels(rows.rows());
    for (std::size_t row = 0; row < labels.size(); ++row) {
      if (!rows[name].is_missing(row)) labels[row] = rows[name].label(row);
    }
    slice.set(name, labels);
  }
  return slice;
}

/// Irregular rows: the first few are incomplete, levels come late and in descending order, one
/// level is only in an incomplete row, some weights are zero, and `t` is a timestamp.
inline DataFrame make_irregular_rows(std::size_t count) {
  std::mt19937_64 random(count);
  std::vector<double> y, x, z, t, w, k, firm;  // NOLINT(readability-isolate-declaration)
  std::vector<std::optional<std::string>> g;
  std::vector<std::string> h;
  std::vector<bool> flag;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t level = random() % (1 + 6 * i / count);
    x.push_back(whole_number(random, 4000) / 1024);
    z.push_back(i % 37 == 11 ? na : 5 + whole_number(random, 4000) / 1024);
    t.push_back(1.7e9 + static_cast<double>(3 * i) + whole_number(random, 1));
    w.push_back(i % 29 == 7 ? 0 : 2 + whole_number(random, 3) / 2);
    k.push_back(12 - 2.5 * static_cast<double>(random() % (1 + 5 * i / count)));
    firm.push_back(static_cast<double>(random() % 23));
    g.emplace_back(i == 2 ? "Absent" : std::string(1, "fEdcBa"[level]));
    if (i < 2 || i % 41 == 20) g.back().reset();
    h.emplace_back(i > count / 3 && random() % 2 == 0 ? "east" : "west");
    flag.push_back(i > count / 2 && random() % 2 == 0);
    y.push_back(i < 4 ? na
                      : x[i] * x[i] + static_cast<double>(level + (i >> 3U)) + k[i] +
                            whole_number(random, 999) / 256);
  }
  DataFrame frame;
  frame.add("y", y).add("x", x).add("z", z).add("t", t).add("w", w).add("k", k);
  return frame.add("firm", firm).add("g", g).add("h", h).add("flag", flag);
}

inline void check_same_numbers(const Vector<double>& actual, const Vector<double>& expected) {
  check_near(actual, {expected.begin(), expected.end()});
}

inline void check_same_fit(const LinearFit& fit, const LinearModel& model, const DataFrame& rows) {
  INFO(model.formula().text());
  REQUIRE(fit.coefficient_names() == model.coefficient_names());
  check_same_numbers(fit.coefficients(), model.coefficients());
  check_same_numbers(fit.std_errors(), model.std_errors());
  CHECK(fit.sigma() == Near{model.sigma()});
  CHECK(fit.r_squared() == Near{model.r_squared()});
  CHECK(fit.aic() == Near{model.aic()});
  CHECK(fit.nobs() == model.nobs());
  CHECK(fit.f_test().df2 == model.f_test().df2);
  CHECK(fit.dropped_as_missing() == model.dropped_as_missing());
  CHECK(fit.summary().covariance == model.summary().covariance);
  CHECK(fit.warnings().size() == model.warnings().size());
  REQUIRE(detail::Access::statistics(fit).ranges().size() ==
          detail::Access::statistics(model).ranges().size());
  for (std::size_t i = 0; i < detail::Access::statistics(fit).ranges().size(); ++i) {
    CHECK(detail::Access::statistics(fit).ranges()[i].lowest ==
          detail::Access::statistics(model).ranges()[i].lowest);
    CHECK(detail::Access::statistics(fit).ranges()[i].highest ==
          detail::Access::statistics(model).ranges()[i].highest);
  }
  const std::vector<std::size_t> fitted = model.row_indices();
  const DataFrame new_rows = rows.take({fitted.front(), fitted[fitted.size() / 2], fitted.back()});
  const Prediction actual = fit.predict(new_rows, {});
  const Prediction expected = model.predict(new_rows, {});
  check_same_numbers(actual.fit, expected.fit);
  check_same_numbers(actual.std_error, expected.std_error);
}

struct BatchCase {
  std::string formula;
  LmOptions options{};
};

/// Fits of `make_irregular_rows` that one pass can make.
inline std::vector<BatchCase> make_one_pass_cases() {
  return {{"y ~ x + log(z) + t"},
          {"y ~ x * g + h + flag", {.weights = "w"}},
          {"y ~ 0 + factor(k) + x:h + offset(z)", {.subset = "x > -3"}},
          {"y ~ t:h + g:h + I(2 * x) + x"},
          {R"-(y ~ relevel(g, "c") + C(factor(k), sum) + I(h == "east"))-"},
          {"y ~ g + ordered(k)", {.contrasts = {{"g", Contrast::treatment("B")}}}},
          {"y ~ interaction(h, flag) + cut(x, c(-9, -8, -1, 1, 3)) + poly(z, 2, raw = TRUE)"},
          {"y ~ scale(t, 1.7e9, 60) + bs(x, knots = 0, Boundary.knots = c(-4, 4))"},
          {R"-(y ~ C(factor(g), helmert) + as.numeric(factor(h, levels = c("west", "east"))))-"},
          {"y ~ . - firm"}};
}

/// Fits that need more than one pass.
inline std::vector<BatchCase> make_multi_pass_cases() {
  std::vector<BatchCase> cases = {
      {"y ~ poly(t, 3) + scale(x) * g", {.weights = "w"}},
      {"y ~ ns(x, df = 4) + bs(z, df = 5) + cut(t, 3)", {.subset = "k > 3"}},
      {"y ~ I(x - mean(x)) + I(z > median(z)) + I(t / sd(t)) + as.numeric(g)"},
      {"y ~ cut(x, quantile(x)) + factor(k, labels = \"k\")"},
      {"y ~ x + t + g", {.cluster = "firm", .second_cluster = "g"}},
      {"y ~ x + t", {.covariance = Covariance::newey_west, .lag = 40}}};
  for (const Covariance type : {Covariance::hc0, Covariance::hc1, Covariance::hc2, Covariance::hc3,
                                Covariance::newey_west}) {
    cases.push_back({"y ~ x + t + g", {.weights = "w", .covariance = type}});
    if (type == Covariance::newey_west) continue;
    cases.push_back(
        {"y ~ poly(z, 2) + g", {.weights = "w", .covariance = type, .cluster = "firm"}});
  }
  return cases;
}

}  // namespace mlr::test
