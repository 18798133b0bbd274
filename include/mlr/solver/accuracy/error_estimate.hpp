#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <type_traits>

#include <mlr/solver/accuracy/summation_error.hpp>
#include <mlr/solver/factorization/solution.hpp>
#include <mlr/solver/kernels/simd.hpp>
#include <mlr/solver/tuning.hpp>

namespace mlr::detail {

/// The second half of the error model: a first-order, normwise estimate of the rounding errors in a
/// solution of the normal equations (Higham 2002, "Accuracy and Stability of Numerical Algorithms",
/// chapters 10 and 20).
///
/// Scale the columns of [X | y] to unit norm. Let V = (X'X)^-1, and let c = (-b, 1), so that the
/// residuals are [X | y] c. A perturbation E of the Gram matrix with |E| ~ g then gives
///
///     dV    = -V E V,    |dV| / |V| <~ g |V|,
///     d rss = c' E c,    |d rss|    <~ g |c|^2,
///     db    = V E c,     |db_j|     <~ g |c| sqrt(|V| V_jj).
///
/// So the squared relative error of b_j is g^2 |c|^2 |V| / P_j, where P_j = b_j^2 / V_jj is its
/// partial sum of squares. With the error variance in place of P_j, it is relative to the standard
/// error.
template <Scalar Real>
class ErrorEstimate {
 public:
  /// From g, |V|, |c|^2 and the residual sum of squares. It can judge only the variances.
  ErrorEstimate(Real sum_error, Real inverse_norm, Real squared_norm, Real rss)
      : sum_error_(sum_error),
        inverse_norm_(inverse_norm),
        squared_norm_(squared_norm),
        rss_(rss),
        rss_error_(sum_error * squared_norm),
        min_reported_sum_(rss),
        has_zero_pivot_(rss == 0) {}

  /// For a response to a design whose factorization is exact, so that only X'y and y'y have errors.
  /// Then y'y replaces |c|^2, and d rss = -2 b' d(X'y) is at most 2 g sqrt(|V|) y'y. `growth` is
  /// sqrt(|V|), and `min_partial` the least P_j.
  static ErrorEstimate for_exact_design(Real sum_error, Real growth, Real sum_of_squares, Real rss,
                                        Real min_partial) {
    ErrorEstimate estimate(sum_error, growth * growth, sum_of_squares, rss);
    estimate.rss_error_ *= 2 * growth;
    estimate.min_partial_ = estimate.min_adjusted_partial_ = min_partial;
    return estimate;
  }

  /// For a solution without an absorbed factor. `MaxSize` bounds its columns, with the response.
  template <std::size_t MaxSize, std::size_t SolutionSize>
  MLR_INLINE static ErrorEstimate for_dense_solution(const Solution<Real, SolutionSize>& solution,
                                                     Real sum_error) {
    const std::size_t size = solution.size;
    const std::size_t stride = solution.stride();
    const bool is_large = solution.weight_totals.rows * (size + 1) > max_small_fit_cells;
    if (!is_large && solution.weight_totals.log_weights != 0) sum_error *= weighted_error_factor;
    Real squared_norm = solution.columns[size].sum_of_squares;
    Real trace = 0;
    Real diagonal_sum = 0;
    Real diagonal_max = 0;
    Real min_partial = unbounded;
    bool has_dependency = false;
    constexpr std::size_t max_count = MaxSize > 1 ? MaxSize - 1 : dynamic_size;
    for_bounded_range<max_count>(size, [&](std::size_t j) MLR_INLINE_LAMBDA {
      const SolvedColumn<Real>& column = solution.columns[j];
      if (column.aliased()) {
        has_dependency = has_dependency || column.sum_of_squares != 0;
        return;
      }
      // V is that of the shifted columns, which changes only the first one's variance.
      const Real first = solution.inverse_factor[j * stride];
      trace += first * first * column.inverse_pivot * solution.columns[0].sum_of_squares;
      if (j > 0) trace += column.unit_variance * column.sum_of_squares;
      diagonal_sum += column.sum_of_squares * column.inverse_pivot;
      diagonal_max = (std::max)(diagonal_max, column.sum_of_squares * column.inverse_pivot);
      const Real weight = solution.inverse_factor[size * stride + j];
      squared_norm += weight * weight * column.sum_of_squares;
      min_partial = (std::min)(min_partial, column.partial_sum_of_squares());
    });
    // |V| <= trace(V), but that grows with the number of columns even if they are orthogonal. Split
    // the triangular root of V into its diagonal A and the rest B: |V| <= 2 (|A|^2 + |B|_F^2).
    const Real inverse_norm = (std::min)(trace, 2 * (diagonal_max + (trace - diagonal_sum)));
    ErrorEstimate estimate(sum_error, inverse_norm, squared_norm, solution.rss);
    estimate.is_large_ = is_large;
    estimate.has_zero_pivot_ = estimate.has_zero_pivot_ || has_dependency;
    estimate.min_partial_ = min_partial;
    estimate.min_adjusted_partial_ =
        is_large ? find_min_adjusted_partial(solution.columns.data(), size, true) : min_partial;
    if (solution.rss > 0) {
      estimate.variance_ = solution.rss / static_cast<Real>(solution.residual_df());
    }
    // With a constant that is not first, the explained sum of squares is a difference too.
    if (solution.constant.value_or(0) > 0) {
      estimate.min_reported_sum_ =
          (std::min)(solution.rss, estimate.apply_lower_limit(solution.ess));
    }
    return estimate;
  }

  /// For any solution.
  MLR_NOINLINE static ErrorEstimate for_solution(const Solution<Real>& solution, Real sum_error) {
    if (!solution.absorbed) return for_dense_solution<dynamic_size>(solution, sum_error);
    ErrorEstimate estimate = for_solution(solution.absorbed->within, sum_error);
    estimate.min_adjusted_partial_ =
        find_min_adjusted_partial(solution.columns.data(), solution.size, estimate.is_large_);
    return estimate;
  }

  /// A bound on |V|, which is about the squared condition number of X.
  Real inverse_norm() const { return inverse_norm_; }

  /// The relative error of a combination of columns that is formed from the rounded W.
  Real whitening_error() const { return epsilon<Real> * root(inverse_norm_); }

  /// The same for the norm of the residuals; 0 for a perfect fit.
  Real residual_error() const { return rss_ > 0 ? epsilon<Real> * root(squared_norm_ / rss_) : 0; }

  /// The absolute error of the residual sum of squares.
  Real rss_error() const { return rss_error_; }

  /// Whether a non-zero column was aliased, or the fit is perfect. Working precision cannot confirm
  /// either.
  bool has_zero_pivot() const { return has_zero_pivot_; }

  /// Whether the relative errors of V and of the sums of squares are at most `limit`.
  bool are_variances_within(Real limit) const {
    return is_inverse_within(limit) && (rss_ == 0 || rss_error_ <= limit * min_reported_sum_);
  }

  /// Whether the error of each b_j is at most `limit` times the larger of |b_j| and its standard
  /// error, for an error variance of at least `min_variance`.
  bool are_coefficients_within(Real limit, Real min_variance) const {
    return is_inverse_within(limit) &&
           is_coefficient_within(limit, (std::max)({min_partial_, variance_, min_variance}));
  }

  /// Both of those, if the zero pivots are right.
  bool is_within(Real limit) const {
    return are_variances_within(limit) && (rss_ == 0 || are_coefficients_within(limit, 0));
  }

  /// Whether every result is within `accepted_error`, if the zero pivots are right. The error of
  /// b_j is relative to max(|b_j|, `accepted_error` * se_j).
  bool is_accurate() const {
    return are_variances_within(accepted_error<Real>) &&
           is_coefficient_within(accepted_error<Real>, apply_lower_limit(min_adjusted_partial_));
  }

  /// Whether a solution in working precision can be accepted.
  bool meets_tolerance() const { return !has_zero_pivot_ && is_accurate(); }

  /// True if the fit is large, its variances meet `accepted_error`, and so only the coefficients
  /// that fail `coefficient_meets_tolerance` are in question.
  bool needs_componentwise_check() const {
    return is_large_ && !has_zero_pivot_ && are_variances_within(accepted_error<Real>);
  }

  bool coefficient_meets_tolerance(const SolvedColumn<Real>& column) const {
    return is_coefficient_within(accepted_error<Real>, adjust_partial(column, is_large_));
  }

  /// Whether one step of iterative refinement would meet the tolerance. It replaces |c|^2 by rss in
  /// the error of b. It does not correct V or the sequential sums of squares, nor the one rounding
  /// of the data by shifts and weights, whose effect is epsilon |c| sqrt(|V|).
  bool is_refinable(const Solution<Real>& solution) const {
    constexpr Real limit = accepted_error<Real>;
    for (std::size_t j = 1; !is_large_ && j < solution.size; ++j) {
      const Real sum = (std::max)(solution.columns[j].sequential_sum_of_squares(), variance_);
      if (!is_coefficient_within(limit, sum)) return false;
    }
    constexpr Real margin = limit / epsilon<Real>;
    return !has_zero_pivot_ && is_inverse_within(limit) && min_reported_sum_ == rss_ &&
           is_coefficient_within(
               limit, apply_lower_limit(min_adjusted_partial_) * (squared_norm_ / rss_)) &&
           squared_norm_ * inverse_norm_ <= margin * margin * rss_;
  }

 private:
  static constexpr Real unbounded = (std::numeric_limits<Real>::max)();

  /// P_j, or in a large fit P_j / (R_j^2 + f^2), where R_j is the multiple correlation of column j
  /// with the others and f is `cancelling_sum_fraction`. Without this allowance for sums that
  /// cancel, most large fits that have an irrelevant predictor would make a second pass.
  static Real adjust_partial(const SolvedColumn<Real>& column, bool is_large) {
    if (!is_large) return column.partial_sum_of_squares();
    constexpr Real fraction = cancelling_sum_fraction<Real>;
    const Real r_squared = std::abs(1 - 1 / (column.unit_variance * column.sum_of_squares));
    return column.partial_sum_of_squares() / (r_squared + fraction * fraction);
  }

  MLR_NOINLINE static Real find_min_adjusted_partial(const SolvedColumn<Real>* columns,
                                                     std::size_t count, bool is_large) {
    Real minimum = unbounded;
    for (std::size_t j = 0; j < count; ++j) {
      if (!columns[j].aliased())
        minimum = (std::min)(minimum, adjust_partial(columns[j], is_large));
    }
    return minimum;
  }

  /// A zero has no correct digits in any precision, so an effect counts as at least
  /// `accepted_error` standard errors.
  Real apply_lower_limit(Real sum_of_squares) const {
    return (std::max)(sum_of_squares, accepted_error<Real> * accepted_error<Real> * variance_);
  }

  bool is_inverse_within(Real limit) const { return sum_error_ * inverse_norm_ <= limit; }

  bool is_coefficient_within(Real limit, Real partial) const {
    return sum_error_ * sum_error_ * squared_norm_ * inverse_norm_ <= limit * limit * partial;
  }

  Real sum_error_;     ///< g
  Real inverse_norm_;  ///< |V|
  Real squared_norm_;  ///< |c|^2
  Real rss_;
  Real rss_error_;
  Real min_reported_sum_;  ///< The least sum of squares that has the error `rss_error_`.
  bool has_zero_pivot_;
  bool is_large_ = false;
  Real variance_ = 0;     ///< Of the errors.
  Real min_partial_ = 0;  ///< The least P_j.
  Real min_adjusted_partial_ = 0;
};

/// The estimate for a solution of sums whose error is `sum_error`.
template <Scalar Real>
ErrorEstimate<Real> estimate_error(const Solution<Real>& solution,
                                   std::type_identity_t<Real> sum_error) {
  return ErrorEstimate<Real>::for_solution(solution, sum_error);
}

}  // namespace mlr::detail
