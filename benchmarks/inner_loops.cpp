// What a simulation calls a million times: small fits, many responses, and prediction.

#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <mlr/lm.hpp>
#include <mlr/ols.hpp>

#include "harness.hpp"
#include "peers/eigen.hpp"
#include "peers/libraries.hpp"
#include "script_peers.hpp"

namespace bench::inner_loops {

template <class Fit>
double get_checksum(const Fit& fit) {
  do_not_optimize(fit.std_errors());
  const mlr::Index last = fit.coefficients().size() - 1;
  return fit.coefficients()[last] + fit.std_errors()[last];
}

inline void run_ols() {
  const Problem problem(100, 3);
  const Eigen::Matrix<double, Eigen::Dynamic, 4> fixed = problem.x;
  const Eigen::MatrixXd row_major = problem.x.transpose();
  const Eigen::VectorXd& y = problem.y;
  mlr::OlsWorkspace workspace;
  const auto times =
      time_jobs({[&] { return get_checksum(mlr::ols(fixed, y)); },
                 [&] { return get_checksum(mlr::ols(problem.x, y)); },
                 [&] { return get_checksum(workspace.fit(problem.x, y)); },
                 [&] { return eigen_llt(fixed, y); }, [&] { return eigen_llt(problem.x, y); },
                 [&] { return gsl_multifit(row_major.data(), {nullptr, y.data(), 100, 4}); }},
                20, 2000);
  report_ratio("ols, 100 x 4 fixed", "Eigen fixed-size LLT", times[3], times[0], 2);
  report_ratio("ols, 100 x 4 fixed", "GSL", times[5], times[0], 0);
  report_ratio("ols, 100 x 4 at run time", "Eigen dynamic LLT", times[4], times[1], 2);
  report_ratio("ols, 100 x 4 in a workspace", "Eigen dynamic LLT", times[4], times[2], 2);
}

inline void run_small_lm() {
  const mlr::DataFrame data = Problem(100, 3).frame();
  const Timing own = time_jobs({[&] {
                                 const mlr::LinearModel m = mlr::lm("y ~ x1 + x2 + x3", data);
                                 do_not_optimize(m.p_values());
                                 return get_checksum(m);
                               }},
                               20, 500)[0];
  Timing r = ScriptPeers(data).r(
      "", "for (i in 1:1000) s <- summary(lm(y ~ x1 + x2 + x3, d)); sum(coef(s)[4, 1:2])", 3);
  r.seconds /= 1000;
  report_ratio("lm from formula text, 100 x 3", "R summary(lm())", r, own, 40);
}

inline void run_many_responses(mlr::Index rows, mlr::Index predictors) {
  const Problem problem(rows, predictors);
  const Eigen::MatrixXd y = random_matrix(rows, 1000, 4).colwise() + problem.y;
  const auto times = time_jobs({[&] {
                                  const mlr::FixedDesign design(problem.x, {}, {.threads = 1});
                                  return design.fit_each(y).coefficients.sum();
                                },
                                [&] { return problem.x.householderQr().solve(y).eval().sum(); }});
  report_ratio("1,000 responses, " + problem.shape() + ", one thread", "Eigen QR and solve",
               times[1], times[0], 2);
}

inline void run_prediction() {
  const Problem problem(1'000'000, 20);
  const mlr::DataFrame data = problem.frame();
  const mlr::LinearModel m = mlr::lm("y ~ .", data, {.threads = 1});
  const Eigen::VectorXd& b = m.coefficients();
  auto times = time_jobs({[&] { return m.predict(data)[1234]; },
                          [&] {
                            const Eigen::VectorXd fitted = problem.x * b;
                            do_not_optimize(fitted);
                            return fitted[1234];
                          }},
                         10);
  report_ratio("predict, " + problem.shape() + ", one thread", "Eigen X * b", times[1], times[0],
               1);

  const Eigen::MatrixXd rows = problem.x.topRightCorner(100, 20).transpose();
  mlr::BoundPredictor score(m, m.spec().input_names());
  const auto each_row = [&](auto value_of) {
    return [&, value_of] {
      double sum = 0;
      for (mlr::Index i = 0; i < rows.cols(); ++i) {
        sum += value_of(std::span(rows.col(i).data(), mlr::detail::to_size(rows.rows())));
      }
      return sum;
    };
  };
  times = time_jobs({each_row([&](std::span<const double> row) { return score(row); }),
                     each_row([&](std::span<const double> row) {
                       return std::inner_product(row.begin(), row.end(), b.data() + 1, b[0]);
                     })},
                    20, 200);
  for (Timing& time : times) time.seconds /= 100;
  report_ratio("one row of 20 through a bound predictor", "a hand-written dot product", times[1],
               times[0], 1.0 / 3);
}

inline const Suite suite("inner_loops", [] {
  run_ols();
  run_small_lm();
  run_many_responses(100, 3);
  run_many_responses(1000, 10);
  run_many_responses(10'000, 20);
  run_prediction();
});

}  // namespace bench::inner_loops
