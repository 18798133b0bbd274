#pragma once

#include <cstddef>
#include <optional>

#include <mlr/core/matrix.hpp>
#include <mlr/estimators/ols/dense.hpp>
#include <mlr/estimators/ols/ols_fit.hpp>
#include <mlr/solver/features.hpp>
#include <mlr/solver/options.hpp>
#include <mlr/solver/rows/matrix_rows.hpp>

namespace mlr {

using OlsOptions = SolverOptions;

namespace detail {

template <Scalar T>
struct OlsData {
  StridedView<T> x;
  StridedView<T> y;
  std::optional<StridedView<T>> weights{};

  const StridedView<T>& weights_or_none() const {
    static constexpr StridedView<T> none;
    return weights ? *weights : none;
  }
};

/// The memory that an OlsWorkspace keeps.
template <Scalar T, std::size_t Size = dynamic_size>
struct OlsMemory {
  typename MatrixRows<T, Size>::Reader reader;
  Buffer<std::byte> arena;
  std::size_t max_size = 0;  ///< The columns, with the response, that `arena` suffices for.
};

/// Fits matrices: in place if that meets the tolerance, and otherwise by Solver.
template <Scalar T, int Columns, SolverFeatures Features>
class OlsSolver {
 public:
  using Fit = OlsFit<T, Columns>;
  using Memory = OlsMemory<T, solver_size(Columns)>;

  static Fit fit(const OlsData<T>& data, const OlsOptions& options);

  /// Overwrites `fit`. `memory` may be null.
  static void solve(const OlsData<T>& data, const OlsOptions& options, Memory* memory, Fit& fit);

 private:
  using Rows = MatrixRows<T, solver_size(Columns)>;

  static FitStatus solve_by_tiles(const OlsData<T>& data, const ConstantColumn<T>& constant,
                                  const OlsOptions& options, typename Rows::Reader& reader,
                                  Memory* memory, Fit& fit);
};

template <DenseOf Predictors>
using OlsFitFor = OlsFit<typename Predictors::Scalar, Predictors::ColsAtCompileTime>;

template <SolverFeatures Features, DenseOf Predictors, DenseOf... Vectors>
OlsFitFor<Predictors> fit_ols(const OlsOptions& options, const Predictors& x,
                              const Vectors&... vectors) {
  return OlsSolver<typename Predictors::Scalar, Predictors::ColsAtCompileTime, Features>::fit(
      {matrix_view(in_memory(x)), vector_view(in_memory(vectors))...}, options);
}

}  // namespace detail

/// Least squares of `y`, a vector with one value for each row of `x`, on the columns of `x`.
/// Include a column of ones for an intercept. Nothing is copied, and bad data throw nothing: see
/// `status()`. If the column count is fixed at compile time, up to 32, nothing is allocated and no
/// thread is started.
template <DenseOf Predictors, DenseOf<typename Predictors::Scalar> Response>
detail::OlsFitFor<Predictors> ols(const Predictors& x, const Response& y,
                                  const OlsOptions& options) {
  return detail::fit_ols<detail::matrix_features>(options, x, y);
}

/// The same with `weights`, which are precisions: one for each row, finite and not negative. A row
/// of zero weight counts as absent.
template <DenseOf Predictors, DenseOf<typename Predictors::Scalar> Response,
          DenseOf<typename Predictors::Scalar> Weights>
detail::OlsFitFor<Predictors> ols(const Predictors& x, const Response& y, const Weights& weights,
                                  const OlsOptions& options) {
  return detail::fit_ols<detail::matrix_features>(options, x, y, weights);
}

/// With the default options. A program that gives no others does not compile their code.
template <DenseOf Predictors, DenseOf<typename Predictors::Scalar> Response>
detail::OlsFitFor<Predictors> ols(const Predictors& x, const Response& y) {
  return detail::fit_ols<detail::default_matrix_features>({}, x, y);
}

template <DenseOf Predictors, DenseOf<typename Predictors::Scalar> Response,
          DenseOf<typename Predictors::Scalar> Weights>
detail::OlsFitFor<Predictors> ols(const Predictors& x, const Response& y, const Weights& weights) {
  return detail::fit_ols<detail::default_matrix_features>({}, x, y, weights);
}

// One short error for matrices of the wrong type, rather than a reason for each overload.
template <class Predictors, class Response>
  requires(!(DenseOf<Predictors> && DenseOf<Response, typename Predictors::Scalar>))
void ols(const Predictors&, const Response&) = delete;  // Both must be DenseOf one floating type.

/// `ols` for a loop in which the column count is known only at run time. It reuses its memory, so
/// after the first fit of a shape it allocates nothing. It works on the calling thread alone.
template <Scalar T = double>
class OlsWorkspace {
 public:
  /// `options.threads` is ignored.
  explicit OlsWorkspace(const OlsOptions& options = {}) : options_(options) {
    options_.threads = 1;
  }

  /// As `ols`. The result lives in the workspace, and the next fit overwrites it.
  template <DenseOf<T> Predictors, DenseOf<T> Response>
  const OlsFit<T>& fit(const Predictors& x, const Response& y) & {
    return solve(x, y);
  }

  template <DenseOf<T> Predictors, DenseOf<T> Response, DenseOf<T> Weights>
  const OlsFit<T>& fit(const Predictors& x, const Response& y, const Weights& weights) & {
    return solve(x, y, weights);
  }

 private:
  template <DenseOf<T> Predictors, DenseOf<T>... Vectors>
  const OlsFit<T>& solve(const Predictors& x, const Vectors&... vectors) {
    detail::OlsSolver<T, Eigen::Dynamic, detail::matrix_features>::solve(
        {detail::matrix_view(detail::in_memory(x)),
         detail::vector_view(detail::in_memory(vectors))...},
        options_, &memory_, fit_);
    return fit_;
  }

  OlsOptions options_;
  detail::OlsMemory<T> memory_;
  OlsFit<T> fit_;
};

}  // namespace mlr

#include <mlr/estimators/ols/impl/ols.hpp>
