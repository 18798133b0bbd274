#pragma once

#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <mlr/core/matrix.hpp>
#include <mlr/covariance/covariance.hpp>
#include <mlr/covariance/products.hpp>
#include <mlr/solver/factorization/solution.hpp>

namespace mlr::detail {

template <Scalar Real>
struct Sandwich;

/// The hypothesis A'theta = 0 about the whitened coefficients theta, with A orthonormal.
template <Scalar Real>
struct Restriction {
  Matrix<Real> directions;  ///< A. It may have no rows if the covariance is classical.
  Vector<Real> estimates;   ///< A'theta.

  Restriction(std::size_t rows, std::size_t df)
      : directions(to_index(rows), to_index(df)), estimates(to_index(df)) {}

  /// Sets column k. `direction` has at least as many entries as A has rows.
  void set(std::size_t k, const Real* direction, Real estimate) {
    for (Index i = 0; i < directions.rows(); ++i) directions(i, to_index(k)) = direction[i];
    estimates[to_index(k)] = estimate;
  }

  Index df() const { return estimates.size(); }

  Real sum_of_squares() const {
    Real sum = 0;
    for (Index k = 0; k < df(); ++k) sum += estimates[k] * estimates[k];
    return sum;
  }
};

/// The M of a CovarianceOperator, where it is not a multiple of I. The interface is virtual so that
/// a program with only classical errors does not compile the algebra of a dense M.
template <Scalar Real>
class WhitenedCovariance {
 public:
  virtual ~WhitenedCovariance() = default;

  virtual const Sandwich<Real>& sandwich() const = 0;

  /// Of coefficient j, in scaled units. NaN if its variance is undefined.
  virtual Real get_std_error(std::size_t j) const = 0;

  /// A'MA, with NaN in the row and column of a direction whose variance is zero or unknown.
  virtual Matrix<Real> project(const Matrix<Real>& directions) const = 0;

  /// theta'A (A'MA)^-1 A'theta, or NaN unless A'MA is positive definite beyond rounding.
  virtual Real compute_wald_statistic(const Restriction<Real>& restriction) const = 0;
};

/// The covariance of any estimator's coefficients b, as the product
///
///   V = U F' M F U,   F = D^(-1/2) W,   W H W' = D.
///
/// H^-1 = F'F is the estimator's bread: H is X'X for least squares, X'P_Z X for two-stage least
/// squares, and so on. U is diagonal, and undoes the solver's scaling. Column j of F is the
/// *direction* of b_j, because b = U F' theta for whitened coefficients theta whose covariance is
/// M. A classical M is `variance` I. Any other is as well conditioned as the errors are, however
/// ill-conditioned H is, which is why V is never stored. An absorbed factor takes O(levels) memory.
template <Scalar Real, std::size_t Size = dynamic_size>
struct CovarianceOperator {
  /// W, D and the scales. Code that serves all estimators ignores its coefficients and its RSS.
  Solution<Real, Size> bread;
  Real variance = 0;            ///< Of the errors, in scaled units. NaN if it is unknown.
  bool is_perfect_fit = false;  ///< The residuals are zero to within rounding.
  InstructionSet instruction_set = InstructionSet::portable;
  std::shared_ptr<const WhitenedCovariance<Real>> meat;  ///< Null if classical; see sandwich.hpp.

  // NOLINTNEXTLINE(modernize-use-equals-default): that would zero the bread's fixed storage.
  CovarianceOperator() {}

  /// The classical V = `sigma`^2 H^-1, with `sigma` in the units of the data.
  CovarianceOperator(Solution<Real, Size> factorization, Real sigma, InstructionSet set)
      : bread(std::move(factorization)), is_perfect_fit(sigma == 0), instruction_set(set) {
    const Real scaled_sigma = sigma / bread.residual_unit();
    variance = scaled_sigma * scaled_sigma;
  }

  Real sigma() const { return std::sqrt(variance) * bread.residual_unit(); }
  const Sandwich<Real>* sandwich() const { return meat ? &meat->sandwich() : nullptr; }

  /// U_jj. It is NaN for an aliased column, so that all that is derived from it is NaN too.
  Real get_unit(std::size_t j) const {
    return bread.columns[j].aliased() ? missing<Real> : bread.coefficient_unit(j);
  }

  /// Of coefficient j, in scaled units.
  Real get_std_error(std::size_t j) const {
    return meat ? meat->get_std_error(j) : root(bread.columns[j].unit_variance * variance);
  }

  /// Whether a perfect fit would be as perfect if an `estimate` along a direction of this
  /// `squared_norm` were zero. Its t statistic is then 0 / 0, not infinite.
  bool is_negligible(Real estimate, Real squared_norm) const {
    return is_perfect_fit && estimate * estimate <= bread.negligible_rss * squared_norm;
  }

  /// Zero if the fit is perfect and `sum_of_squares` is only rounding error.
  Real discard_rounding(Real sum_of_squares) const {
    return is_perfect_fit && sum_of_squares <= bread.negligible_rss ? 0 : sum_of_squares;
  }

  /// The block of V for these `coefficients`.
  Matrix<Real> compute_block(std::span<const Index> coefficients) const {
    const Matrix<Real> directions = get_coefficient_directions(bread, coefficients);
    Matrix<Real> block = meat ? meat->project(directions)
                              : multiply(transpose(directions), directions, instruction_set);
    const Real factor = meat ? 1 : variance;
    for (Index j = 0; j < block.cols(); ++j) {
      const Real column_unit = get_unit(to_size(coefficients[to_size(j)]));
      for (Index i = 0; i <= j; ++i) {
        const Real unit = get_unit(to_size(coefficients[to_size(i)])) * column_unit;
        block(j, i) = block(i, j) = block(i, j) * factor * unit;
      }
    }
    return block;
  }

  /// Wald's statistic, which is F times the restriction's degrees of freedom.
  Real compute_wald_statistic(const Restriction<Real>& restriction) const {
    if (restriction.df() == 0) return 0;
    if (meat && !is_perfect_fit) return meat->compute_wald_statistic(restriction);
    return quotient(discard_rounding(restriction.sum_of_squares()), variance);
  }
};

}  // namespace mlr::detail
