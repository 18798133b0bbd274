#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/model/formula_fit.hpp>
#include <mlr/model/hypotheses/anova_table.hpp>

namespace mlr {

/// The joint test of some linear equations in the coefficients.
template <Scalar T>
struct BasicHypothesisTest {
  std::vector<std::string> equations{};  ///< Those that were tested: one for each of `df`.
  std::vector<std::string> redundant{};  ///< Those that follow from earlier ones, and add nothing.
  std::string formula{};
  TestBasis basis{};
  Index df = 0;
  T sum_sq = missing<T>;  ///< What the equations would add to `rss`.
  T f_value = missing<T>;
  T p_value = missing<T>;
  Index df_residual = 0;
  T rss = missing<T>;  ///< NaN, as `sum_sq` then is, if the estimator has none.

  BasicDataFrame<T> to_frame() const;
};

using HypothesisTest = BasicHypothesisTest<double>;

namespace detail {

template <Scalar T>
BasicHypothesisTest<T> test_hypothesis(const FitResult<T>& fit, std::span<const std::string> texts);

template <Scalar T>
BasicHypothesisTest<T> test_hypothesis(const FitResult<T>& fit, const Matrix<T>& weights,
                                       const Vector<T>& values);

}  // namespace detail

/// Tests equations such as "wt = 2 * hp" jointly, under the covariance of any estimator's `fit`. A
/// text may hold several, between commas or in a chain such as "wt = hp = 0". One without = is set
/// to zero. Throws FormulaError for a text that is malformed or not linear, and FitError if the
/// equations are not estimable, are contradictory or restrict nothing.
template <Scalar T, detail::EstimatesOf<T> Base>
BasicHypothesisTest<T> linear_hypothesis(const FormulaFit<T, Base>& fit,
                                         const std::vector<std::string>& texts) {
  return detail::test_hypothesis(detail::Access::result(fit), texts);
}

// Without this, {"a", "b"} could be read as a pair of iterators.
template <Scalar T, detail::EstimatesOf<T> Base>
BasicHypothesisTest<T> linear_hypothesis(const FormulaFit<T, Base>& fit,
                                         std::initializer_list<std::string> texts) {
  return detail::test_hypothesis(detail::Access::result(fit), texts);
}

template <Scalar T, detail::EstimatesOf<T> Base>
BasicHypothesisTest<T> linear_hypothesis(const FormulaFit<T, Base>& fit, std::string_view text) {
  return linear_hypothesis(fit, {std::string(text)});
}

/// Tests `weights` * coefficients = `values`, which are zeros unless they are given. `weights` has
/// a column for every coefficient, aliased or not. Also throws FitError if the sizes do not match,
/// and DataError for a number that is not finite.
template <Scalar T, detail::EstimatesOf<T> Base, class Weights>
BasicHypothesisTest<T> linear_hypothesis(const FormulaFit<T, Base>& fit,
                                         const Eigen::MatrixBase<Weights>& weights,
                                         const std::type_identity_t<Vector<T>>& values = {}) {
  return detail::test_hypothesis<T>(detail::Access::result(fit), weights.derived(), values);
}

}  // namespace mlr

#include <mlr/model/hypotheses/impl/linear_hypothesis.hpp>
