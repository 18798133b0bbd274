// Rolling fits with standard errors, beside statsmodels and a sum that adds and subtracts rows.

#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>

#include <Eigen/Cholesky>

#include <mlr/estimators/ols/ols.hpp>
#include <mlr/online/windows/rolling.hpp>
#include <mlr/online/windows/rolling_lm.hpp>

#include "harness.hpp"
#include "script_peers.hpp"

namespace bench::rolling {

using mlr::Index;
constexpr Index window = 250;

/// `rows` holds a row of [X | y] in each column. Returns the last slope plus its error.
double add_and_subtract(const Eigen::MatrixXd& rows) {
  const Index p = rows.rows() - 1;
  Eigen::MatrixXd coefficients(p, rows.cols());
  Eigen::MatrixXd errors(p, rows.cols());
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(p + 1, p + 1);
  Eigen::MatrixXd root(p, p);
  Eigen::LLT<Eigen::MatrixXd> llt(p);
  for (Index i = 0; i < rows.cols(); ++i) {
    gram.noalias() += rows.col(i) * rows.col(i).transpose();
    if (i >= window) gram.noalias() -= rows.col(i - window) * rows.col(i - window).transpose();
    if (i + 1 < window) continue;
    llt.compute(gram.topLeftCorner(p, p));
    coefficients.col(i) = llt.solve(gram.col(p).head(p));
    const double rss = gram(p, p) - coefficients.col(i).dot(gram.col(p).head(p));
    llt.matrixL().solveInPlace(root.setIdentity());
    errors.col(i) =
        (root.colwise().squaredNorm() * (rss / static_cast<double>(window - p))).cwiseSqrt();
  }
  return coefficients(p - 1, rows.cols() - 1) + errors(p - 1, rows.cols() - 1);
}

void time_fits() {
  const Problem problem(100'000, 5);
  const mlr::DataFrame data = problem.frame();
  Eigen::MatrixXd rows(7, problem.y.size());
  rows << problem.x.transpose(), problem.y.transpose();
  const Index last = rows.cols() - 1;
  const auto fit = [&](const mlr::RollingOptions& options) {
    return [&, options] {
      const mlr::RollingFit rolled = mlr::rolling_lm("y ~ .", data, options);
      return rolled.coefficients(last, 5) + rolled.std_errors(last, 5);
    };
  };
  const auto update = [&] {
    mlr::RollingLm rolling_fit(5, {.window = window});
    for (Index i = 0; i <= last; ++i) rolling_fit.update(rows.col(i).segment(1, 5), rows(6, i));
    return rolling_fit.coefficients()[5] + rolling_fit.std_errors()[5];
  };
  const auto times =
      time_jobs({[&] { return add_and_subtract(rows); }, fit({.window = window, .threads = 1}),
                 update, fit({.window = window}), fit({}), fit({.decay = 0.99})},
                9);
  const std::string name = ", " + problem.shape() + ", window 250";
  const std::string peer = "Eigen add-and-subtract";
  report_ratio("rolling_lm" + name + ", one thread", peer, times[0], times[1], 2);
  report_ratio("RollingLm" + name, peer, times[0], times[2], 2);
  report_ratio("rolling_lm" + name, peer, times[0], times[3], 0);
  std::fprintf(stderr, "expanding: %s; decaying: %s\n", format_duration(times[4].seconds).c_str(),
               format_duration(times[5].seconds).c_str());
  const Timing statsmodels = ScriptPeers(data).python(
      "from statsmodels.regression.rolling import RollingOLS\n"
      "X = np.column_stack([np.ones(len(d['y']))] + [d[n] for n in d if n != 'y'])",
      "(lambda f: f.params[-1, -1] + f.bse[-1, -1])(RollingOLS(d['y'], X, window=250).fit())", 1);
  report_ratio("rolling_lm" + name + ", one thread", "statsmodels", statsmodels, times[1], 50);
}

/// Ten million steps along a trend, with a value of 1e12 every 100,000.
void check_drift() {
  constexpr Index steps = 10'000'000;
  constexpr Index period = 9973;
  const Eigen::MatrixXd noise = random_matrix(period, 2, 4);
  Eigen::MatrixXd x = Eigen::MatrixXd::Ones(window, 3);
  Eigen::VectorXd y(window);
  mlr::RollingLm rolling_fit(2, {.window = window});
  for (Index i = 0; i < steps; ++i) {
    const Index slot = i % window;
    x(slot, 1) = 1.7e9 + static_cast<double>(i);
    x(slot, 2) = (steps - window - 1 - i) % 100'000 == 0 ? 1e12 : noise(i % period, 0);
    y[slot] = 0.01 * static_cast<double>(i) + noise(i % period, 0) + noise(i % period, 1);
    rolling_fit.update(x.row(slot).tail(2), y[slot]);
  }
  const Eigen::VectorXd fresh = mlr::ols(x, y).coefficients();
  const double drift =
      (rolling_fit.coefficients() - fresh).cwiseQuotient(fresh).cwiseAbs().maxCoeff();
  std::fprintf(stderr, "after ten million steps, a fresh fit differs by %.1e\n", drift);
  if (!(drift < 1e-9)) throw std::runtime_error("RollingLm has drifted");
}

inline const Suite suite("rolling", [] {
  check_drift();
  time_fits();
});

}  // namespace bench::rolling
