#pragma once

#include <memory>
#include <utility>

#include <mlr/core/matrix.hpp>
#include <mlr/core/moved_from.hpp>
#include <mlr/estimators/ols/dense.hpp>
#include <mlr/estimators/ols/many_fits.hpp>
#include <mlr/estimators/ols/ols_fit.hpp>
#include <mlr/estimators/ols/response_solver.hpp>
#include <mlr/solver/options.hpp>

namespace mlr {

// Only declared, so that <mlr/ols.hpp> does not bring in formulas.
template <Scalar T>
class BasicDesignMatrix;

/// One X, kept for any number of responses. Its cross-products are summed once, so a response costs
/// one product with X. It is immutable, so threads can share it.
template <Scalar T = double>
class FixedDesign {
 public:
  using Real = Working<T>;

  /// Copies `x` and `weights`, which are empty or have one precision for each row. As for `ols`,
  /// bad data throw nothing, and show in the status of each fit.
  template <DenseOf<T> Predictors>
  explicit FixedDesign(const Predictors& x, Vector<T> weights = {},
                       const SolverOptions& options = {}) {
    initialize(Matrix<T>(x), std::move(weights), options);
  }

  /// From a DesignMatrix, with its weights and offset. A response has one value for each row of X.
  explicit FixedDesign(const BasicDesignMatrix<T>& design, const SolverOptions& options = {});

  // NOLINTNEXTLINE(readability-identifier-naming)
  const Matrix<T>& X() const { return get_solver().design(); }

  /// Fits `y`, a vector with one value for each row of X.
  template <DenseOf<T> Response>
  OlsFit<T> fit(const Response& y) const {
    return get_solver().fit(detail::vector_view(detail::in_memory(y)));
  }

  /// Fits each column of `responses`, which has the rows of X.
  template <DenseOf<T> Responses>
  BasicManyFits<T> fit_each(const Responses& responses) const {
    return get_solver().fit_each(detail::matrix_view(detail::in_memory(responses)));
  }

 private:
  void initialize(Matrix<T>&& x, Vector<T>&& weights, const SolverOptions& options);

  const detail::ResponseSolver<T>& get_solver() const {
    move_guard_.check("FixedDesign");
    return *solver_;
  }

  detail::MoveGuard<> move_guard_;
  std::shared_ptr<const detail::ResponseSolver<T>> solver_;
};

template <DenseOf Predictors, class... Rest>
FixedDesign(const Predictors&, Rest...) -> FixedDesign<typename Predictors::Scalar>;

}  // namespace mlr

#include <mlr/estimators/ols/impl/fixed_design.hpp>
