#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/model/hypotheses/same_data.hpp>
#include <mlr/model/row_deletion.hpp>
#include <mlr/selection/cluster_criteria.hpp>
#include <mlr/selection/compare.hpp>

namespace mlr {
namespace detail {

/// The right side of the model that R-squared compares with: the intercept and the offsets.
template <Scalar T>
std::string format_null_formula(const BasicLinearFit<T>& fit) {
  const std::string text = formula_text(fit.spec().terms(), {});
  return text.substr(fit.spec().response_name().size());
}

/// The first row with the smallest `sign` * `field`, ignoring NaN.
template <class Row, Scalar T>
std::optional<std::size_t> find_best_row(const std::vector<Row>& rows, T Row::* field, T sign = 1) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (is_missing(rows[i].*field)) continue;
    if (!best || sign * rows[i].*field < sign * rows[*best].*field) best = i;
  }
  return best;
}

/// The clusters that the criteria of all `models` use: those of any that has some. They must agree.
template <Scalar T>
std::vector<RowPartition> find_common_partitions(const std::vector<BasicLinearModel<T>>& models,
                                                 std::string& description) {
  std::vector<RowPartition> common;
  for (std::size_t i = 0; i < models.size(); ++i) {
    std::vector<RowPartition> own = find_partitions(models[i]);
    if (own.empty()) continue;
    if (common.empty()) {
      common = std::move(own);
      description = describe_clusters(models[i].options());
    } else if (!std::ranges::is_permutation(own, common)) {
      throw_error<FitError>({"model ", i + 1, " is clustered by ",
                             Quoted{describe_clusters(models[i].options())},
                             ", but an earlier one by ", Quoted{description},
                             "; fit the models with the same clusters to compare them"});
    }
  }
  return common;
}

}  // namespace detail

template <Scalar T>
BasicDataFrame<T> BasicComparison<T>::to_frame() const {
  using Row = BasicComparedModel<T>;
  BasicDataFrame<T> frame;
  frame.add("model", detail::extract_field(rows, &Row::name)).set_row_names("model");
  frame.add("formula", detail::extract_field(rows, &Row::formula));
  frame.add("rank", detail::extract_field(rows, &Row::rank));
  frame.add("sigma", detail::extract_field(rows, &Row::sigma));
  frame.add("r_squared", detail::extract_field(rows, &Row::r_squared));
  frame.add("adjusted_r_squared", detail::extract_field(rows, &Row::adjusted_r_squared));
  frame.add("aic", detail::extract_field(rows, &Row::aic));
  frame.add("bic", detail::extract_field(rows, &Row::bic));
  frame.add("press", detail::extract_field(rows, &Row::press));
  return frame;
}

template <Scalar T>
BasicComparison<T> compare(const std::vector<BasicLinearModel<T>>& models,
                           const std::vector<std::string>& names) {
  using Row = BasicComparedModel<T>;
  if (models.empty()) throw FitError("there are no models to compare");
  if (!names.empty() && names.size() != models.size()) {
    detail::throw_error<FitError>(
        {"there are ", names.size(), " names for ", models.size(), " models"});
  }
  BasicComparison<T> result{.nobs = models.front().nobs()};
  bool same_null = true;
  for (std::size_t i = 0; i < models.size(); ++i) {
    const BasicLinearModel<T>& model = models[i];
    if (i > 0) {
      detail::require_same_data(
          detail::to_fit_with_rows(models.front()), detail::to_fit_with_rows(model),
          detail::concat({"models 1 and ", i + 1}), /*compares_offsets=*/false);
    }
    same_null = same_null &&
                detail::format_null_formula(model) == detail::format_null_formula(models.front());
    result.rows.push_back({names.empty() ? std::to_string(i + 1) : names[i],
                           model.formula().to_string(), model.rank(), model.sigma(),
                           model.r_squared(), model.adjusted_r_squared(), model.aic(),
                           model.bic()});
  }
  const std::vector<detail::RowPartition> partitions =
      detail::find_common_partitions(models, result.adjustment.clusters);
  for (std::size_t i = 0; i < models.size(); ++i) {
    if (partitions.empty()) {
      result.rows[i].press = press(models[i]);
      continue;
    }
    const detail::CovariancePenalty<T> penalties(models[i], partitions);
    detail::adjust_criteria(result.rows[i], detail::Access::solution(models[i]),
                            penalties.get_penalty(), penalties);
    result.rows[i].press = detail::compute_cluster_press(models[i], partitions);
    result.adjustment.leverage_one_count =
        (std::max)(result.adjustment.leverage_one_count, penalties.get_leverage_one_count());
  }
  if (same_null) {
    result.best.r_squared = detail::find_best_row(result.rows, &Row::r_squared, T{-1});
    result.best.adjusted_r_squared =
        detail::find_best_row(result.rows, &Row::adjusted_r_squared, T{-1});
  }
  result.best.aic = detail::find_best_row(result.rows, &Row::aic);
  result.best.bic = detail::find_best_row(result.rows, &Row::bic);
  result.best.press = detail::find_best_row(result.rows, &Row::press);
  return result;
}

template <Scalar T>
BasicComparison<T> compare(std::initializer_list<BasicLinearModel<T>> models,
                           const std::vector<std::string>& names) {
  return compare(std::vector<BasicLinearModel<T>>(models), names);
}

MLR_INSTANTIATE(SELECTION, struct BasicComparison<double>);
MLR_INSTANTIATE(SELECTION, Comparison compare(const std::vector<LinearModel>&,
                                              const std::vector<std::string>&));
MLR_INSTANTIATE(SELECTION, Comparison compare(std::initializer_list<LinearModel>,
                                              const std::vector<std::string>&));

}  // namespace mlr
