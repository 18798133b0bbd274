// Formulas that are more than a sum of columns: large factors, robust errors, transforms.

#include <cstdio>
#include <random>
#include <string>
#include <vector>

#include <mlr/lm.hpp>

#include "harness.hpp"
#include "memory.hpp"
#include "script_peers.hpp"

namespace bench::models {

inline constexpr mlr::Index rows = 1'000'000;
inline const char* const fixest = "library(fixest); setFixest_nthreads(0)\n";

/// Adds a factor to the frame, and an effect of each level to y.
inline void add_factor(mlr::DataFrame& data, const std::string& name, std::size_t count) {
  std::mt19937_64 random(count);
  std::vector<mlr::LevelCode> codes(data.rows());
  Eigen::VectorXd y = data.numbers("y");
  for (std::size_t i = 0; i < codes.size(); ++i) {
    codes[i] = static_cast<mlr::LevelCode>(i < count ? i : random() % count);
    y[mlr::detail::to_index(i)] += codes[i] % 7;
  }
  data.set("y", y).add(name, mlr::Column::factor(codes, mlr::detail::make_numbered_labels(count)));
}

/// Fits with every p-value, and gives x1's estimate plus its standard error.
inline Job fit(const std::string& formula, const mlr::DataFrame& data,
               const mlr::LmOptions& options = {}) {
  return [formula, &data, options] {
    const mlr::LinearModel m = mlr::lm(formula, data, options);
    do_not_optimize(m.p_values());
    return m.coefficient("x1").estimate + m.coefficient("x1").std_error;
  };
}

inline void run_factors(std::size_t levels, double target) {
  mlr::DataFrame data = Problem(rows, 5).frame();
  add_factor(data, "f", levels);
  add_factor(data, "g", 50);
  const Job own = fit("y ~ x1 + x2 + x3 + x4 + x5 + f + g", data);
  const std::string name =
      "1000000 rows, 5 numbers, factors of " + std::to_string(levels) + " and 50 levels";
  report_ratio(name, "fixest, absorbing both",
               ScriptPeers(data).r(
                   fixest,
                   "sum(coeftable(feols(y ~ x1 + x2 + x3 + x4 + x5 | f + g, d, vcov = 'iid', "
                   "fixef.rm = 'none'))[1, 1:2])",
                   4),
               time_jobs({own})[0], target, 1e-6);
  std::fprintf(stderr, "%s: %.1f MB beyond the frame\n", name.c_str(), measure_peak_megabytes(own));
}

inline void run_robust() {
  const Problem problem(rows, 20);
  mlr::DataFrame data = problem.frame();
  add_factor(data, "firm", 1000);
  const std::string formula = "y ~ " + problem.terms();
  const auto own = time_jobs({fit(formula, data, {.covariance = mlr::Covariance::hc1}),
                              fit(formula, data, {.covariance = mlr::Covariance::hc3}),
                              fit(formula, data, {.cluster = "firm"})});
  const ScriptPeers peers(data);
  const std::string setup = std::string(fixest) + "library(sandwich); f <- " + formula;
  const std::string shape = " errors, " + problem.shape();
  report_ratio("HC1" + shape, "fixest",
               peers.r(setup, "sum(coeftable(feols(f, d, vcov = 'hetero'))[2, 1:2])"), own[0], 15);
  report_ratio("HC3" + shape, "sandwich",
               peers.r(setup, "m <- lm(f, d); coef(m)[2] + sqrt(vcovHC(m)[2, 2])", 1), own[1], 15);
  report_ratio("clustered" + shape, "fixest",
               peers.r(setup, "sum(coeftable(feols(f, d, vcov = ~firm))[2, 1:2])"), own[2], 15);
}

inline void run_transforms() {
  mlr::DataFrame data = Problem(rows, 6).frame();
  add_factor(data, "g", 5);
  const std::string formula = "y ~ x1 * g + log(x2 + 2) + poly(x3, 3) + x4 * x5 + I(x6^2)";
  const Job own = fit(formula, data);
  const std::string name = "transforms and interactions, 1000000 rows";
  report_ratio(name, "R lm",
               ScriptPeers(data).r("", "sum(coef(summary(lm(" + formula + ", d)))[2, 1:2])"),
               time_jobs({own})[0], 20);
  std::fprintf(stderr, "%s: %.1f MB beyond the frame; X would take 144\n", name.c_str(),
               measure_peak_megabytes(own));
}

inline const Suite suite("models", [] {
  run_factors(1000, 1);
  run_factors(100'000, 0);
  run_robust();
  run_transforms();
});

}  // namespace bench::models
