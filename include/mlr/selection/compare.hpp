#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include <mlr/model/linear_model.hpp>
#include <mlr/selection/options.hpp>

namespace mlr {

template <Scalar T>
struct BasicComparedModel {
  std::string name{};
  std::string formula{};
  Index rank = 0;
  T sigma = missing<T>;
  T r_squared = missing<T>;
  T adjusted_r_squared = missing<T>;
  T aic = missing<T>;
  T bic = missing<T>;
  T press = missing<T>;
};

/// The row that is best by each measure, or the first of several. There is none if the measure is
/// undefined for all, nor by R-squared if the models differ in their intercept or their offsets.
struct BestModels {
  std::optional<std::size_t> r_squared{};
  std::optional<std::size_t> adjusted_r_squared{};
  std::optional<std::size_t> aic{};
  std::optional<std::size_t> bic{};
  std::optional<std::size_t> press{};
};

template <Scalar T>
struct BasicComparison {
  std::vector<BasicComparedModel<T>> rows{};
  BestModels best{};
  Index nobs = 0;
  ClusterAdjustment adjustment{};

  BasicDataFrame<T> to_frame() const;
};

using ComparedModel = BasicComparedModel<double>;
using Comparison = BasicComparison<double>;

/// Measures of fit for `models` of the same response, rows and weights. They need not be nested.
/// Without `names` they are numbered from 1. If one has clusters, the criteria of all allow for
/// them.
///
/// Throws FitError if `models` is empty, if `names` is neither empty nor of the same length, or if
/// the models differ in their data or their clusters.
template <Scalar T>
BasicComparison<T> compare(const std::vector<BasicLinearModel<T>>& models,
                           const std::vector<std::string>& names = {});

/// The same for a braced list.
template <Scalar T>
BasicComparison<T> compare(std::initializer_list<BasicLinearModel<T>> models,
                           const std::vector<std::string>& names = {});

/// The same for models that are given one by one.
template <Scalar T, std::same_as<BasicLinearModel<T>>... More>
BasicComparison<T> compare(const BasicLinearModel<T>& first, const More&... more) {
  return compare({first, more...});
}

}  // namespace mlr

#include <mlr/selection/impl/compare.hpp>
