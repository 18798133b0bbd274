#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>

#include <mlr/estimators/ols/dense.hpp>
#include <mlr/inference/estimates.hpp>
#include <mlr/online/windows/window_solver.hpp>

namespace mlr {

/// A regression over a window, given one row at a time. Its statistics are those of the window that
/// ends at the last row: the intercept's first, and NaN until there are enough rows.
template <Scalar T>
class BasicRollingLm : private Estimates<T> {
 public:
  /// `predictors` does not count the intercept. Throws FitError if the model has no coefficient,
  /// for invalid `options`, and beyond `max_window_bytes`.
  explicit BasicRollingLm(Index predictors, const WindowOptions& options = {});

  /// Advances the window by the row (x, y) and fits it, without allocating. A row that holds NaN or
  /// has zero `weight` is left out. Throws DataError, and changes nothing, if `x` does not have one
  /// value for each predictor, a value is infinite or `weight` is negative.
  void update(std::span<const T> x, T y, T weight = 1) {
    add_row({x.data(), x.size(), 1}, y, weight);
  }

  void update(std::initializer_list<T> x, T y, T weight = 1) {
    add_row({x.begin(), x.size(), 1}, y, weight);
  }

  /// The same for an Eigen vector, or a row of a matrix.
  template <DenseOf<T> Row>
  void update(const Row& x, T y, T weight = 1) {
    add_row(detail::vector_view(detail::in_memory(x)), y, weight);
  }

  /// `no_rows` until there are enough. If it is `inaccurate`, what would have fewer than six digits
  /// is NaN.
  FitStatus status() const { return detail::get_window_status(this->solution()); }

  using Estimates<T>::coefficients;
  using Estimates<T>::std_errors;
  using Estimates<T>::t_values;
  using Estimates<T>::p_values;
  using Estimates<T>::coefficient;
  using Estimates<T>::vcov;
  using Estimates<T>::confint;
  using Estimates<T>::sigma;
  using Estimates<T>::r_squared;
  using Estimates<T>::adjusted_r_squared;
  using Estimates<T>::f_test;
  using Estimates<T>::nobs;
  using Estimates<T>::rank;
  using Estimates<T>::df_residual;
  using Estimates<T>::arithmetic;

 private:
  using Real = Working<T>;

  static detail::WindowSolver<Real> make_solver(Index predictors, const WindowOptions& options);
  void add_row(const detail::StridedView<T>& x, T y, T weight);
  void solve();

  std::size_t predictors_;
  std::size_t first_predictor_;  ///< The column of the first predictor.
  std::size_t rows_ = 0;
  detail::WindowSolver<Real> solver_;
};

using RollingLm = BasicRollingLm<double>;

}  // namespace mlr

#include <mlr/online/windows/impl/rolling.hpp>
