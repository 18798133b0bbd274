// lm from a frame, with standard errors and p-values, beside peers that are given a ready matrix.

#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include <mlr/lm.hpp>

#include "harness.hpp"
#include "memory.hpp"
#include "peers/eigen.hpp"
#include "peers/libraries.hpp"
#include "script_peers.hpp"

namespace bench::dense {

/// A problem in the input layout of each implementation.
struct Inputs {
  Problem problem;
  mlr::DataFrame frame = problem.frame();
  DenseData data{problem.x.data(), problem.y.data(), static_cast<int>(problem.x.rows()),
                 static_cast<int>(problem.x.cols())};
  std::vector<double> scratch =
      std::vector<double>(mlr::detail::to_size(problem.x.size() + problem.y.size()));

  /// The last estimate, plus its standard error if `with_error`.
  Job lm(const mlr::LmOptions& options, bool with_error) const {
    return [this, options, with_error] {
      const mlr::LinearModel m = mlr::lm("y ~ .", frame, options);
      do_not_optimize(m.p_values());
      const mlr::Index last = data.columns - 1;
      return m.coefficients()[last] + (with_error ? m.std_errors()[last] : 0);
    };
  }

  Job dgels() {
    return [this] { return lapack_dgels(data, scratch.data()); };
  }
};

inline void compare_with_eigen(Inputs& in, const std::string& name) {
  const Problem& problem = in.problem;
  const auto times = time_jobs({in.lm({}, true), in.lm({.threads = 1}, true),
                                [&] { return eigen_llt(problem.x, problem.y); }});
  report_ratio(name, "Eigen LLT", times[2], times[0], 2);
  report_ratio(name + ", one thread", "Eigen LLT", times[2], times[1], is_native ? 0 : 2);
  report_ratio(name, "Eigen QR", time_jobs({[&] { return eigen_qr(problem.x, problem.y); }}, 1)[0],
               times[0], 0);
  const auto p = static_cast<double>(problem.x.cols());
  std::fprintf(stderr,
               "%s: %.2f MB beyond the frame; 5%% of the data is %.1f MB, and p x p is %.2f MB\n",
               name.c_str(), measure_peak_megabytes(in.lm({}, true)),
               0.05 * 8e-6 * static_cast<double>(problem.x.size()), 8e-6 * p * p);
}

inline void compare_with_libraries(Inputs& in, const std::string& name) {
  const mlr::Index p = in.problem.x.cols() - 1;
  const Eigen::MatrixXd row_major = in.problem.x.rightCols(p).transpose();
  // OpenBLAS's threads spin for a while after a call, so mlr is timed before and after the peers.
  Timing own = time_jobs({in.lm({}, false)})[0];
  const auto times = time_jobs({[&] { return blas_dsyrk(in.data, 0); }, in.dgels(),
                                [&] { return mlpack_regression(row_major.data(), in.data); }},
                               3);
  own.seconds = std::min(own.seconds, time_jobs({in.lm({}, false)})[0].seconds);
  const Timing sum_of_squares{own.seconds, in.problem.x.col(p).squaredNorm()};
  report_ratio(name, "dsyrk alone", times[0], sum_of_squares, p <= 50 ? 2 : 1);
  report_ratio(name, "LAPACK dgels", times[1], own, 5);
  report_ratio(name, "mlpack", times[2], own, 4);
  if (p == 20 || p == 50) {
    report_ratio("Method::qr, " + in.problem.shape(), "LAPACK dgels", times[1],
                 time_jobs({in.lm({.method = mlr::Method::qr}, false)})[0], 2);
  }
}

inline void compare_with_r(const Inputs& in, const std::string& name) {
  const ScriptPeers peers(in.frame);
  const Timing own = time_jobs({in.lm({}, true)})[0];
  const std::string setup =
      "f <- y ~ " + in.problem.terms() + "; last <- function(t) sum(t[nrow(t), 1:2])";
  report_ratio(name, "R lm", peers.r(setup, "last(coef(summary(lm(f, d))))", 1), own, 20);
  if (quick && in.problem.x.cols() > 100) return;
  report_ratio(name, "fixest",
               peers.r("library(fixest); setFixest_nthreads(0)\n" + setup,
                       "last(coeftable(feols(f, d)))", 2),
               own, 20);
}

inline void run_ill_conditioned() {
  Problem problem(1'000'000, 20);
  for (mlr::Index j = 2; j < problem.x.cols(); ++j)
    problem.x.col(j) = problem.x.col(1) + 1e-5 * problem.x.col(j);
  problem.generate_response();
  Inputs in{std::move(problem)};
  if (mlr::lm("y ~ .", in.frame).arithmetic() != mlr::Arithmetic::twice) {
    throw std::runtime_error("the ill-conditioned problem did not need twice the precision");
  }
  const Timing own = time_jobs({in.lm({}, false)})[0];
  report_ratio("lm, ill-conditioned " + in.problem.shape(), "LAPACK dgels",
               time_jobs({in.dgels()}, 3)[0], own, 5);
}

inline const Suite suite("dense", [] {
  for (const auto& [rows, predictors] :
       {std::pair{2'000'000, 5}, {1'000'000, 20}, {1'000'000, 50}, {200'000, 200}, {50'000, 500}}) {
    Inputs in{Problem(rows, predictors)};
    const std::string name = "lm, " + in.problem.shape();
    compare_with_eigen(in, name);
    compare_with_libraries(in, name);
    compare_with_r(in, name);
  }
  run_ill_conditioned();
});

}  // namespace bench::dense
