#pragma once

#include <mlr/covariance/operator.hpp>
#include <mlr/covariance/sandwich.hpp>
#include <mlr/inference/coefficient_estimates.hpp>
#include <mlr/inference/linear_predictor.hpp>
#include <mlr/model/sufficient_statistics.hpp>

namespace mlr::detail {

/// The estimator-neutral result: a view of a FormulaFit, which must outlive it. Prediction,
/// hypotheses and warnings read only this, so each is compiled once for all estimators.
template <Scalar T>
struct FitResult {
  const SufficientStatistics<T>& statistics;
  const LinearPredictor<Working<T>>& predictor;
  const CovarianceOperator<Working<T>>& covariance;
  DegreesOfFreedom df;
  T sigma = missing<T>;  ///< NaN if the estimator has none, and so no prediction intervals.
  T rss = missing<T>;    ///< NaN unless the estimator minimizes it.

  const BasicDesignSpec<T>& spec() const { return *statistics.spec; }

  /// The bread's factorization, over the raw columns.
  RawBasis<Working<T>> basis() const { return statistics.basis(spec().coding(), covariance.bread); }
};

}  // namespace mlr::detail
