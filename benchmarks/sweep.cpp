// Shapes and kinds of data that nothing was tuned for, beside Eigen's normal equations on one
// thread.

#include <algorithm>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <mlr/lm.hpp>
#include <mlr/ols.hpp>

#include "harness.hpp"
#include "peers/eigen.hpp"

namespace bench::sweep {

template <class Fit>
double get_checksum(const Fit& fit) {
  const mlr::Index last = fit.coefficients().size() - 1;
  return fit.coefficients()[last] + fit.std_errors()[last];
}

inline void compare(const std::string& name, const Problem& problem, const Job& own,
                    const Job& peer, double tolerance = 1e-6) {
  const double work =
      static_cast<double>(problem.x.size()) * static_cast<double>(problem.x.cols() + 16);
  const int calls = static_cast<int>(std::clamp(3e6 / work, 1.0, 1000.0));
  const auto times = time_jobs({own, peer}, work > 3e9 ? 1 : work > 1e8 ? 2 : 7, calls);
  report_ratio(name + ", " + problem.shape(), "Eigen LLT", times[1], times[0], 1, tolerance);
}

inline void run_sizes() {
  for (const mlr::Index p : {1, 2, 3, 7, 13, 33, 100, 257, 1000}) {
    for (mlr::Index n = 10; n <= 10'000'000 && n * p <= (quick ? 10'000'000 : 100'000'000);
         n *= 10) {
      if (n <= p + 1) continue;
      const Problem problem(n, p);
      compare(
          "ols", problem, [&] { return get_checksum(mlr::ols(problem.x, problem.y)); },
          [&] { return eigen_llt(problem.x, problem.y); });
    }
  }
}

inline void run_matrix_kinds(const Problem& problem) {
  const Eigen::MatrixXd& x = problem.x;
  const Eigen::VectorXd& y = problem.y;
  const Eigen::VectorXd w = random_matrix(x.rows(), 1, 5).array() + 2;
  compare(
      "ols, weights", problem, [&] { return get_checksum(mlr::ols(x, y, w)); },
      [&] {
        const Eigen::VectorXd roots = w.cwiseSqrt();
        return eigen_llt(Eigen::MatrixXd(roots.asDiagonal() * x),
                         Eigen::VectorXd(roots.cwiseProduct(y)));
      });
  const Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> by_rows = x;
  compare(
      "ols, row-major", problem, [&] { return get_checksum(mlr::ols(by_rows, y)); },
      [&] { return eigen_llt(by_rows, y); });
  const Eigen::MatrixXf x_float = x.cast<float>();
  const Eigen::VectorXf y_float = y.cast<float>();
  compare(
      "ols, float", problem, [&] { return get_checksum(mlr::ols(x_float, y_float)); },
      [&] { return eigen_llt(x_float, y_float); }, 1e-2);
  // The native build gives Eigen AVX-512, which would make the comparison unfair.
  if (!is_native) {
    compare(
        "ols, AVX2 alone", problem,
        [&] {
          return get_checksum(mlr::ols(x, y, {.instruction_set = mlr::InstructionSet::avx2}));
        },
        [&] { return eigen_llt(x, y); });
  }
  Problem correlated = problem;
  for (mlr::Index j = 2; j < x.cols(); ++j)
    correlated.x.col(j) = 0.95 * correlated.x.col(j - 1) + 0.3 * x.col(j);
  correlated.x.rightCols(x.cols() - 1).array() += 10;
  correlated.generate_response();
  compare(
      "ols, correlated", problem,
      [&] { return get_checksum(mlr::ols(correlated.x, correlated.y)); },
      [&] { return eigen_llt(correlated.x, correlated.y); }, 1e-4);
}

/// Eigen is given the columns, as mlr is, and must first build its matrix from them.
inline void run_frame_kinds(const Problem& problem) {
  const mlr::Index n = problem.x.rows();
  const mlr::Index p = problem.x.cols();
  mlr::DataFrame data = problem.frame();
  compare(
      "lm", problem, [&] { return get_checksum(mlr::lm("y ~ .", data)); },
      [&] { return eigen_llt(problem.x, problem.y); });

  std::mt19937_64 random(6);
  Problem incomplete = problem;
  for (double& cell : incomplete.x.rightCols(p - 1).reshaped()) {
    if (random() % 100 == 0) cell = mlr::missing<double>;
  }
  const mlr::DataFrame incomplete_data = incomplete.frame();
  compare(
      "lm, 1% of cells missing", problem,
      [&] { return get_checksum(mlr::lm("y ~ .", incomplete_data)); },
      [&] {
        const Eigen::VectorXd sums = incomplete.x * Eigen::VectorXd::Ones(p);
        std::vector<mlr::Index> kept;
        for (mlr::Index i = 0; i < n; ++i) {
          if (!mlr::is_missing(sums[i])) kept.push_back(i);
        }
        return eigen_llt(Eigen::MatrixXd(incomplete.x(kept, Eigen::indexing::all)),
                         Eigen::VectorXd(incomplete.y(kept)));
      });

  constexpr mlr::Index levels = 6;
  std::vector<mlr::LevelCode> codes(mlr::detail::to_size(n));
  for (mlr::LevelCode& code : codes) code = static_cast<mlr::LevelCode>(random() % levels);
  data.add("g", mlr::Column::factor(codes, mlr::detail::make_numbered_labels(levels)));
  compare(
      "lm, a factor and its interaction", problem,
      [&] { return get_checksum(mlr::lm("y ~ . + x1:g", data)); },
      [&] {
        Eigen::MatrixXd x(n, p + 2 * (levels - 1));
        x.leftCols(p) = problem.x;
        x.rightCols(2 * (levels - 1)).setZero();
        for (mlr::Index i = 0; i < n; ++i) {
          const mlr::Index code = codes[mlr::detail::to_size(i)];
          if (code == 0) continue;
          x(i, p + code - 1) = 1;
          x(i, p + levels + code - 2) = problem.x(i, 1);
        }
        return eigen_llt(x, problem.y);
      });
}

inline const Suite suite("sweep", [] {
  run_sizes();
  for (const auto& [rows, predictors] :
       {std::pair{100, 3}, {1000, 13}, {30'000, 2}, {30'000, 33}, {10'000, 100}, {1'000'000, 7}}) {
    const Problem problem(rows, predictors);
    run_matrix_kinds(problem);
    // Below this, parsing and learning a formula outweigh the fit, and no C++ peer does those.
    if (rows >= 10'000) run_frame_kinds(problem);
  }
});

}  // namespace bench::sweep
