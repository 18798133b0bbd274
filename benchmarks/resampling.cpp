// Bootstraps and a permutation test, beside minimal loops in R. The two draw different random
// numbers, so their checksums agree only roughly.

#include <string>

#include <mlr/resampling/bootstrap.hpp>
#include <mlr/resampling/permutation.hpp>

#include "harness.hpp"
#include "script_peers.hpp"

namespace bench::resampling {

inline const Suite suite("resampling", [] {
  Problem problem(1000, 5);
  problem.x.col(5) = random_matrix(1000, 1, 9);  // Now unrelated to y.
  const mlr::DataFrame data = problem.frame();
  const mlr::LinearModel model = mlr::lm("y ~ .", data);
  const ScriptPeers peers(data);
  const auto compare = [&](const std::string& name, const Job& own, const std::string& r) {
    const Timing peer = peers.r(
        "set.seed(1); m <- lm(y ~ ., d); X <- model.matrix(m); q <- m$qr; e <- resid(m)\n"
        "n <- nrow(X); e0 <- resid(lm(y ~ . - x5, d))\n"
        "f_ratio <- function(v) { a <- qr.qty(q, v); a[6]^2 / sum(a[-(1:6)]^2) }",
        r, 1);
    report_ratio(name + ", " + problem.shape() + ", 5000 replicates, one thread", "R", peer,
                 time_jobs({own})[0], 0, 0.15);
  };
  const auto error = [&](mlr::Resampling scheme) {
    return [&, scheme] { return mlr::bootstrap(model, {scheme, 5000, 1, 1}).std_errors()[5]; };
  };
  compare("case bootstrap", error(mlr::Resampling::cases),
          "sd(replicate(5000, { i <- sample(n, replace = TRUE); "
          ".lm.fit(X[i, ], d$y[i])$coefficients[6] }))");
  compare("residual bootstrap", error(mlr::Resampling::residuals),
          "sd(replicate(5000, qr.coef(q, sample(e, replace = TRUE))[6]))");
  compare("wild bootstrap", error(mlr::Resampling::wild),
          "sd(replicate(5000, qr.coef(q, e * sample(c(-1, 1), n, TRUE))[6]))");
  compare(
      "permutation test",
      [&] { return mlr::permutation_test(model, {{"x5"}, 5000, 1, 1}).p_value; },
      "mean(replicate(5000, f_ratio(sample(e0))) >= f_ratio(e0))");
});

}  // namespace bench::resampling
