#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/model/hypotheses/anova_table.hpp>
#include <mlr/model/hypotheses/fit_with_rows.hpp>

namespace mlr {

/// The maximum number of levels for `pairwise_differences`.
inline constexpr std::size_t max_compared_levels = 500;

struct MeansOptions {
  /// Values of numeric columns, such as {{"wt", 3}}. The others are held at their means.
  std::vector<std::pair<std::string, double>> at{};
  double level = 0.95;  ///< Of the confidence interval of each mean.
};

/// One row for each level of a factor. A mean that is not estimable is NaN.
template <Scalar T>
struct BasicAdjustedMeans {
  struct Row {
    std::string level{};
    T estimate = missing<T>;
    T std_error = missing<T>;
    T lower = missing<T>;
    T upper = missing<T>;
  };

  std::string factor{};
  TestBasis basis{};
  double level = 0.95;
  std::vector<Row> rows{};

  BasicDataFrame<T> to_frame() const;
};

/// One row for each pair of levels: the first one's adjusted mean minus the second's.
template <Scalar T>
struct BasicPairwiseDifferences {
  struct Row {
    std::string first{};
    std::string second{};
    T estimate = missing<T>;
    T std_error = missing<T>;
    T t_value = missing<T>;
    T p_value = missing<T>;  ///< After Holm's correction for all the pairs that have one.
  };

  std::string factor{};
  TestBasis basis{};
  std::vector<Row> rows{};

  BasicDataFrame<T> to_frame() const;
};

using AdjustedMeans = BasicAdjustedMeans<double>;
using PairwiseDifferences = BasicPairwiseDifferences<double>;

namespace detail {

template <Scalar T>
BasicAdjustedMeans<T> compute_adjusted_means(FitWithRows<T> model, std::string_view factor,
                                             const MeansOptions& options);

template <Scalar T>
BasicPairwiseDifferences<T> compute_differences(FitWithRows<T> model, std::string_view factor,
                                                const MeansOptions& options);

}  // namespace detail

/// The fitted mean at each level of `factor`, with covariates at their means and the levels of
/// other factors averaged equally, as R's emmeans gives it. Throws FitError unless `factor` is one
/// of the model's, `options.at` names only its covariates and `options.level` is in (0, 1). Without
/// rows, `options.at` must give each covariate that is not a term by itself in an unweighted fit.
template <FittedModel Model>
auto adjusted_means(const Model& model, std::string_view factor, const MeansOptions& options = {}) {
  return detail::compute_adjusted_means(detail::to_fit_with_rows(model), factor, options);
}

/// The differences between all adjusted means, with p-values under Holm's correction. Also throws
/// FitError if `factor` has more than `max_compared_levels` levels.
template <FittedModel Model>
auto pairwise_differences(const Model& model, std::string_view factor,
                          const MeansOptions& options = {}) {
  return detail::compute_differences(detail::to_fit_with_rows(model), factor, options);
}

}  // namespace mlr

#include <mlr/model/hypotheses/impl/adjusted_means.hpp>
