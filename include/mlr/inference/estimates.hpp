#pragma once

#include <cstddef>

#include <mlr/core/access.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/inference/coefficient_estimates.hpp>
#include <mlr/inference/write_estimates.hpp>
#include <mlr/solver/factorization/solution.hpp>

namespace mlr {

/// The numbers of a least-squares fit, without names or rows: the base of OlsFit and LinearFit.
/// Any undefined statistic is NaN.
template <Scalar T, int Columns = Eigen::Dynamic>
class Estimates : public CoefficientEstimates<T, Columns> {
 public:
  using Real = Working<T>;

  /// The precision that the solver needed.
  Arithmetic arithmetic() const { return solution().arithmetic; }

  /// The residual standard error, sqrt(RSS / `df_residual()`).
  T sigma() const { return static_cast<T>(this->covariance().sigma()); }

  /// The residual, explained and total sums of squares. The last two are about the mean
  /// if the model has a constant, and about zero otherwise.
  T rss() const { return detail::unscale_sum_of_squares<T>(solution(), solution().rss); }
  T ess() const { return detail::unscale_sum_of_squares<T>(solution(), solution().ess); }
  T tss() const { return detail::unscale_sum_of_squares<T>(solution(), scaled_tss()); }

  T r_squared() const { return static_cast<T>(detail::quotient(solution().ess, scaled_tss())); }
  T adjusted_r_squared() const;

  /// The test that every coefficient but the constant is zero, under the fit's covariance.
  BasicFTest<T> f_test() const;

  /// Under normal errors, at the maximum-likelihood variance RSS / n.
  T log_likelihood() const;

  /// As R's AIC and BIC, these count sigma as a parameter.
  T aic() const;
  T bic() const;

 protected:
  friend struct detail::Access;

  using Solution = detail::Solution<Real, detail::solver_size(Columns)>;

  // NOLINTNEXTLINE(modernize-use-equals-default): that would zero the fixed storage.
  Estimates() {}
  Estimates(Solution&& solution, InstructionSet set);

  /// The factorization of [X | y], for sequential sums of squares and diagnostics. Least squares is
  /// the estimator whose bread also yields its coefficients and its RSS.
  const Solution& solution() const { return this->covariance().bread; }

  /// For a driver that solves in place, and then calls `update_estimates`.
  Solution& solution_storage() { return this->covariance_.bread; }

  /// Derives the classical result from the solution. It allocates only if the size has changed.
  void update_estimates(InstructionSet set) {
    const Solution& solved = solution_storage();
    const Real variance = detail::compute_residual_variance(solved);
    this->covariance_.variance = variance;
    this->covariance_.is_perfect_fit = solved.rss == 0;
    this->covariance_.instruction_set = set;
    this->df_ = {solved.weight_totals.rows, solved.residual_df(), solved.residual_df()};
    if constexpr (Columns == Eigen::Dynamic) {
      detail::resize_safely(this->coefficients_, detail::to_index(solved.size));
      detail::resize_safely(this->std_errors_, detail::to_index(solved.size));
    }
    detail::write_estimates<T>(solved, variance,
                               {this->coefficients_.data(), this->std_errors_.data()});
  }

 private:
  Real scaled_tss() const { return solution().ess + solution().rss; }

  std::size_t model_df() const {
    return solution().rank - (solution().constant && solution().rank > 0 ? 1 : 0);
  }

  Real compute_deviance() const;
};

}  // namespace mlr

#include <mlr/inference/impl/estimates.hpp>
