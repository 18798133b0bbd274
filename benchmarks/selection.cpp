// Stepwise and exhaustive selection, from a frame to the chosen model, beside R's leaps.
#include <cmath>
#include <string>

#include <mlr/selection.hpp>

#include "harness.hpp"
#include "script_peers.hpp"

namespace bench::selection {

/// Correlated predictors, of which one in `spacing` has a small effect.
mlr::DataFrame make_sparse_frame(mlr::Index rows, mlr::Index predictors, mlr::Index spacing) {
  Problem problem(rows, predictors);
  problem.x.rightCols(predictors).colwise() += 0.5 * random_matrix(rows, 1, 4).col(0);
  problem.y = random_matrix(rows, 1, 3);
  for (mlr::Index j = 1; j <= predictors; j += spacing) {
    problem.y += 5 / std::sqrt(static_cast<double>(rows)) * problem.x.col(j);
  }
  return problem.frame();
}

/// The residual sum of squares of the model that AIC picks from those that leaps finds.
Timing time_leaps(const mlr::DataFrame& data, const std::string& method, int rounds) {
  return ScriptPeers(data).r(
      "library(leaps)",
      "rss <- regsubsets(y ~ ., d, nvmax = ncol(d), really.big = TRUE, method = '" + method +
          "')$ress[, 1]\n" + "aic <- nrow(d) * log(rss) + 2 * seq_along(rss)\n" +
          (method == "backward"  ? "rss[max(which(diff(aic) < 0)) + 1]"
           : method == "forward" ? "rss[min(which(diff(aic) > 0))]"
                                 : "rss[which.min(aic)]"),
      rounds);
}

std::string shape(const mlr::DataFrame& data) {
  return std::to_string(data.rows()) + " x " + std::to_string(data.cols() - 1);
}

void time_step(const mlr::DataFrame& data, mlr::Direction direction, double target) {
  const std::string method = direction == mlr::Direction::backward ? "backward" : "forward";
  const Job job = [&] { return mlr::step("y ~ .", data, {direction}).model.rss(); };
  report_ratio("Selection " + method + ", " + shape(data), "leaps",
               time_leaps(data, method, target > 0 ? 3 : 1), time_jobs({job}).front(), target);
}

void time_subsets(const mlr::DataFrame& data) {
  const Job job = [&] { return mlr::best_subsets("y ~ .", data).model.rss(); };
  report_ratio("Best subsets, " + shape(data), "leaps", time_leaps(data, "exhaustive", 1),
               time_jobs({job}, 2).front(), 0);
}

inline const Suite suite("selection", [] {
  time_step(make_sparse_frame(100'000, 40, 4), mlr::Direction::backward, 10);
  const mlr::DataFrame wide = make_sparse_frame(5'000, 400, 4);
  time_step(wide, mlr::Direction::backward, 0);
  time_step(wide, mlr::Direction::forward, 0);
  time_subsets(make_sparse_frame(1'000, 30, 4));
  time_subsets(make_sparse_frame(1'000, 40, 4));
});

}  // namespace bench::selection
