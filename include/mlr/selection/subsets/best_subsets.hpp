#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

#include <mlr/model/linear_model.hpp>
#include <mlr/selection/options.hpp>

namespace mlr {

/// The model that fits best among those of its size.
template <Scalar T>
struct BasicSubset {
  Index size = 0;  ///< Its estimable coefficients, not counting the intercept.
  std::vector<std::string> terms{};
  std::string formula{};
  T rss = missing<T>;
  T r_squared = missing<T>;
  T adjusted_r_squared = missing<T>;
  T cp = missing<T>;  ///< Mallows's RSS / s^2 + 2 rank - n, with the full model's s^2.
  T aic = missing<T>;
  T bic = missing<T>;
};

template <Scalar T>
struct BasicBestSubsets {
  BasicLinearModel<T> model;  ///< That of `rows[best]`, on the rows of the full model.
  BasicLinearModel<T> full;
  /// By size, from the model of only the forced terms. A size is left out if none of its models
  /// fits better than a smaller one.
  std::vector<BasicSubset<T>> rows{};
  std::size_t best = 0;
  Criterion criterion = Criterion::aic;
  bool stopped_early = false;  ///< By the progress callback, so the rows are only the best so far.
  ClusterAdjustment adjustment{};

  /// Fits any of the rows as `model` was fitted.
  BasicLinearModel<T> fit(const BasicSubset<T>& subset) const;

  BasicDataFrame<T> to_frame() const;
};

using Subset = BasicSubset<double>;
using BestSubsets = BasicBestSubsets<double>;

/// The best model of each size among the terms of `full`, on the rows of `data` that are complete
/// for all of them.
///
/// Throws as `lm` does; FormulaError for an unknown forced term; and FitError if the criterion is a
/// p-value, `max_size` is below the size of the forced terms, or beyond `max_subset_columns` or
/// `max_unbounded_subset_terms`.
template <Scalar T>
BasicBestSubsets<T> best_subsets(const std::type_identity_t<BasicFormula<T>>& full,
                                 const BasicDataFrame<T>& data, const SubsetOptions& options = {});

/// The same among the terms of a fitted model, with its rows and its options. Throws FitError if
/// `options.fit` is set.
template <Scalar T>
BasicBestSubsets<T> best_subsets(const BasicLinearModel<T>& full,
                                 const SubsetOptions& options = {});

}  // namespace mlr

#include <mlr/selection/subsets/impl/best_subsets.hpp>
