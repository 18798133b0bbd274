#pragma once

#include <cstddef>

#include <mlr/core/access.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/core/moved_from.hpp>
#include <mlr/covariance/operator.hpp>

namespace mlr {

/// One coefficient and the two-sided test that it is zero.
template <Scalar T>
struct BasicCoefficient {
  T estimate = missing<T>;
  T std_error = missing<T>;
  T t_value = missing<T>;
  T p_value = missing<T>;
};

/// An F statistic with the degrees of freedom of its numerator and denominator.
template <Scalar T>
struct BasicFTest {
  T statistic = missing<T>;
  Index df1 = 0;
  Index df2 = 0;
  T p_value = missing<T>;
};

using Coefficient = BasicCoefficient<double>;
using FTest = BasicFTest<double>;

namespace detail {

/// Above this, the solver's arena would be too large for a thread's stack.
inline constexpr int max_fixed_columns = 32;

/// The solver's size for a model of `columns` coefficients, which may be Eigen::Dynamic.
constexpr std::size_t solver_size(int columns) {
  const bool is_fixed = columns != Eigen::Dynamic && columns <= max_fixed_columns;
  return is_fixed ? static_cast<std::size_t>(columns) + 1 : dynamic_size;
}

/// The estimator states all three: none follows from the rank once effects are absorbed.
struct DegreesOfFreedom {
  std::size_t observations = 0;
  std::size_t residual = 0;
  std::size_t inference = 0;  ///< Of t, and of the denominator of F.
};

}  // namespace detail

/// The coefficients of any estimator, and the inference that follows from their covariance. An
/// aliased coefficient keeps its index and is NaN, as is any undefined statistic. Every member
/// throws FitError if the object has been moved from.
template <Scalar T, int Columns = Eigen::Dynamic>
class CoefficientEstimates {
 public:
  using Real = Working<T>;

  const Vector<T, Columns>& coefficients() const& { return checked(coefficients_); }
  const Vector<T, Columns>& std_errors() const& { return checked(std_errors_); }
  Vector<T, Columns> coefficients() const&& { return checked(coefficients_); }
  Vector<T, Columns> std_errors() const&& { return checked(std_errors_); }

  Vector<T, Columns> t_values() const;

  /// Two-sided, from Student's t with `df_inference()` degrees of freedom.
  Vector<T, Columns> p_values() const;

  /// Throws FitError unless `j` is in [0, coefficients().size()).
  BasicCoefficient<T> coefficient(Index j) const;

  /// The covariance matrix of the coefficients.
  Matrix<T, Columns> vcov() const;

  /// The lower and upper limit of each coefficient. Throws FitError unless `level` is in (0, 1).
  Matrix<T, Columns, 2> confint(double level = 0.95) const;

  /// The number of rows that were fitted; those of zero weight do not count.
  Index nobs() const { return detail::to_index(checked(df_).observations); }
  /// The number of coefficients that are not aliased.
  Index rank() const { return detail::to_index(covariance().bread.rank); }
  Index df_residual() const { return detail::to_index(checked(df_).residual); }
  /// The degrees of freedom of t and F: `df_residual()`, or one less than the number of clusters.
  Index df_inference() const { return detail::to_index(checked(df_).inference); }

 protected:
  friend struct detail::Access;

  using CovarianceOperator = detail::CovarianceOperator<Real, detail::solver_size(Columns)>;

  // NOLINTNEXTLINE(modernize-use-equals-default): that would zero the fixed storage.
  CoefficientEstimates() {}

  /// `estimates` has one entry for each coefficient, in the scaled units of `covariance`.
  CoefficientEstimates(const Real* estimates, CovarianceOperator covariance,
                       detail::DegreesOfFreedom df);

  const CovarianceOperator& covariance() const { return checked(covariance_); }
  const detail::Sandwich<Real>* sandwich() const { return covariance_.sandwich(); }

  /// Fills `coefficients_` from `estimates`, as above, and `std_errors_` from `covariance_`.
  void set_coefficients(const Real* estimates);

  /// A fit of fixed size is copied by a move, and needs no check.
  void require_not_moved_from() const {
    if constexpr (detail::solver_size(Columns) == detail::dynamic_size) move_guard_.check("fit");
  }

  template <class Member>
  const Member& checked(const Member& member) const {
    require_not_moved_from();
    return member;  // NOLINT(bugprone-return-const-ref-from-parameter): it is a member of *this.
  }

  CovarianceOperator covariance_;
  detail::DegreesOfFreedom df_;
  Vector<T, Columns> coefficients_;
  Vector<T, Columns> std_errors_;

 private:
  Real compute_t_value(Index j) const;
  Real compute_p_value(Index j) const;

  detail::MoveGuard<> move_guard_;
};

}  // namespace mlr

#include <mlr/inference/impl/coefficient_estimates.hpp>
