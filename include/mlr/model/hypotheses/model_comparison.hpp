#pragma once

#include <vector>

#include <mlr/model/hypotheses/anova_table.hpp>
#include <mlr/model/hypotheses/fit_with_rows.hpp>

namespace mlr {
namespace detail {

template <Scalar T>
BasicAnovaTable<T> compare_nested_models(const std::vector<FitWithRows<T>>& models);

}  // namespace detail

/// Tests each model against the one before it, as R's anova does. Throws FitError unless they share
/// their response, offsets, rows and weights, and each nests in its neighbour or the reverse.
template <FittedModel First, FittedModel Second, FittedModel... Rest>
auto anova(const First& first, const Second& second, const Rest&... rest) {
  using detail::to_fit_with_rows;
  return detail::compare_nested_models(
      std::vector{to_fit_with_rows(first), to_fit_with_rows(second), to_fit_with_rows(rest)...});
}

/// The same for at least two `models`.
template <FittedModel Model>
auto anova(const std::vector<Model>& models) {
  std::vector<decltype(detail::to_fit_with_rows(models.front()))> fits;
  fits.reserve(models.size());
  for (const Model& model : models) fits.push_back(detail::to_fit_with_rows(model));
  return detail::compare_nested_models(fits);
}

}  // namespace mlr

#include <mlr/model/hypotheses/impl/model_comparison.hpp>
