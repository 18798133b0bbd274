#pragma once

#include <cstddef>

#include <mlr/core/access.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/estimators/ols/dense.hpp>
#include <mlr/inference/estimates.hpp>
#include <mlr/solver/features.hpp>
#include <mlr/solver/fit_status.hpp>
#include <mlr/solver/options.hpp>

namespace mlr {

namespace detail {
template <Scalar T, int Columns, SolverFeatures Features>
class OlsSolver;
}  // namespace detail

/// The result of `ols`. It keeps no rows. Unless `ok()`, all its statistics are NaN.
template <Scalar T = double, int Columns = Eigen::Dynamic>
class OlsFit : public Estimates<T, Columns> {
 public:
  using Real = Working<T>;

  /// A fit with the status `no_rows`.
  OlsFit();

  FitStatus status() const {
    this->require_not_moved_from();
    return status_;
  }

  /// Whether there is a fit, perhaps with aliased columns.
  bool ok() const { return detail::is_solved(status()); }

  /// X times the coefficients, without the aliased columns. Throws DataError unless `x` has the
  /// fit's number of columns.
  template <DenseOf<T> Predictors>
  Vector<T> fitted(const Predictors& x) const {
    return evaluate(detail::matrix_view(detail::in_memory(x)), nullptr);
  }

  /// y minus the fitted values, not weighted. Throws DataError unless `x` has the fit's number of
  /// columns and one row for each value of `y`.
  template <DenseOf<T> Predictors, DenseOf<T> Response>
  Vector<T> residuals(const Predictors& x, const Response& y) const {
    const auto& stored = detail::in_memory(y);
    const detail::StridedView<T> response = detail::vector_view(stored);
    return evaluate(detail::matrix_view(detail::in_memory(x)), &response);
  }

 private:
  friend struct detail::Access;
  template <Scalar, int, detail::SolverFeatures>
  friend class detail::OlsSolver;

  struct Uninitialized {};
  explicit OlsFit(Uninitialized /*tag*/) {}

  /// `solution` is not used if `status` is a failure.
  OlsFit(FitStatus status, detail::Solution<Real, detail::solver_size(Columns)>&& solution,
         std::size_t columns, const SolverOptions& options);

  void set_failure(FitStatus status, std::size_t columns);

  /// The residuals of `y`, or the fitted values if that is null.
  Vector<T> evaluate(const detail::StridedView<T>& x, const detail::StridedView<T>* y) const;

  FitStatus status_ = FitStatus::no_rows;
  SolverOptions options_;
};

}  // namespace mlr

#include <mlr/estimators/ols/impl/ols_fit.hpp>
