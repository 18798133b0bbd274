#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/model/cluster_deletion.hpp>
#include <mlr/selection/cross_validation.hpp>
#include <mlr/selection/folds.hpp>
#include <mlr/selection/sub_model.hpp>

namespace mlr {
namespace detail {

/// The weighted RMSE and MAE of `rows`. Errors are scaled by the largest, so that their squares
/// stay in range.
template <Scalar T>
BasicHeldOutError<T> summarize_errors(const Vector<T>& errors, const Vector<T>& weights,
                                      std::span<const std::size_t> rows) {
  using Real = Working<T>;
  const auto get_error = [&](std::size_t i) { return std::abs(Real{errors[to_index(i)]}); };
  Real scale = 0;
  for (const std::size_t i : rows) {
    if (!is_missing(get_error(i))) scale = (std::max)(scale, get_error(i));
  }
  Index predicted = 0;
  Real total_weight = 0;
  Real absolute_sum = 0;
  Real sum_of_squares = 0;
  for (const std::size_t i : rows) {
    if (is_missing(get_error(i))) continue;
    const Real weight = weights[to_index(i)];
    const Real error = scale > 0 ? get_error(i) / scale : 0;
    ++predicted;
    total_weight += weight;
    absolute_sum += weight * error;
    sum_of_squares += weight * error * error;
  }
  return {predicted, std::ssize(rows) - predicted,
          static_cast<T>(std::sqrt(quotient(sum_of_squares, total_weight)) * scale),
          static_cast<T>(quotient(absolute_sum, total_weight) * scale)};
}

/// Writes the `predictions` of the fitted rows `held_out` from a fit without the rows
/// `excluded`, which include them. `frame_rows` is the frame's index of each fitted row.
template <Scalar T>
void predict_held_out(const BasicLinearModel<T>& model, const std::vector<std::size_t>& frame_rows,
                      std::span<const std::size_t> held_out, std::span<const std::size_t> excluded,
                      Vector<T>& predictions) {
  if (held_out.empty() || excluded.size() == frame_rows.size()) return;
  const DesignRows<T>& rows = Access::design_rows(model);
  RowSet::Bitmap training = rows.kept().bitmap();
  for (const std::size_t i : excluded) RowSet::remove(training, frame_rows[i]);
  std::vector<std::size_t> held_frame_rows(held_out.begin(), held_out.end());
  for (std::size_t& row : held_frame_rows) row = frame_rows[row];
  LmOptions options = model.options();  // Robust errors would cost a pass and change nothing.
  options.covariance = Covariance::classical;
  options.cluster.clear();
  const Vector<T> values =
      fit_known_rows(rows.with_rows({rows.frame_rows(), std::move(training)}), options)
          .predict(rows.data().take(held_frame_rows));
  for (Index k = 0; const std::size_t i : held_out) predictions[to_index(i)] = values[k++];
}

template <Scalar T>
BasicCrossValidation<T> evaluate_folds(const BasicLinearModel<T>& model,
                                       const CrossValidationOptions& options) {
  BasicCrossValidation<T> result;
  result.formula = model.formula().to_string();
  RowKeys fold_of;
  RowGroups second_folds;
  if (!options.assignment.empty()) {
    fold_of = select_assigned_folds(Access::design_rows(model).kept(), options.assignment);
  } else if (const std::vector<RowPartition> partitions = find_partitions(model);
             partitions.empty()) {
    fold_of = draw_folds(to_size(model.nobs()), options.folds, options.seed);
  } else {
    result.clusters = describe_clusters(model.options());
    fold_of = draw_cluster_folds(partitions[0], options.folds, options.seed);
    if (partitions.size() > 1) {
      second_folds = group_rows(draw_cluster_folds(partitions[1], options.folds, options.seed));
    }
  }

  result.fold_of.assign(fold_of.begin(), fold_of.end());
  const RowGroups folds = group_rows(fold_of);

  const std::vector<std::size_t> frame_rows = model.row_indices();
  const Vector<T> weights = model.weights();
  Vector<T> errors = model.response();
  result.predictions.setConstant(model.nobs(), missing<T>);
  std::vector<std::size_t> completed_rows;
  for (std::size_t k = 0; k < folds.size(); ++k) {
    const std::span<const std::size_t> fold = folds[k];
    const double fraction =
        static_cast<double>(completed_rows.size()) / static_cast<double>(model.nobs());
    result.stopped_early = options.progress && !options.progress({k, fraction});
    if (result.stopped_early) break;
    if (second_folds.size() == 0)
      predict_held_out(model, frame_rows, fold, fold, result.predictions);
    // Under two-way clusters, a training row may share neither cluster with a predicted row.
    for (std::size_t second = 0; second < second_folds.size(); ++second) {
      std::vector<std::size_t> held_out;
      std::vector<std::size_t> excluded;
      std::ranges::set_intersection(fold, second_folds[second], std::back_inserter(held_out));
      std::ranges::set_union(fold, second_folds[second], std::back_inserter(excluded));
      predict_held_out(model, frame_rows, held_out, excluded, result.predictions);
    }
    for (const std::size_t i : fold) errors[to_index(i)] -= result.predictions[to_index(i)];
    result.folds.push_back(summarize_errors(errors, weights, fold));
    completed_rows.insert(completed_rows.end(), fold.begin(), fold.end());
  }
  static_cast<BasicHeldOutError<T>&>(result) = summarize_errors(errors, weights, completed_rows);
  return result;
}

}  // namespace detail

template <Scalar T>
BasicDataFrame<T> BasicCrossValidation<T>::to_frame() const {
  using Row = BasicHeldOutError<T>;
  BasicDataFrame<T> frame;
  frame.add("predicted", detail::extract_field(folds, &Row::predicted));
  frame.add("unpredicted", detail::extract_field(folds, &Row::unpredicted));
  frame.add("rmse", detail::extract_field(folds, &Row::rmse));
  frame.add("mae", detail::extract_field(folds, &Row::mae));
  return frame;
}

template <Scalar T>
BasicCrossValidation<T> cross_validate(const std::type_identity_t<BasicFormula<T>>& formula,
                                       const BasicDataFrame<T>& data,
                                       const CrossValidationOptions& options) {
  return detail::evaluate_folds(lm(formula, data, options.fit), options);
}

template <Scalar T>
BasicCrossValidation<T> cross_validate(const BasicLinearModel<T>& model,
                                       const CrossValidationOptions& options) {
  detail::require_default_fit_options(options.fit);
  return detail::evaluate_folds(model, options);
}

MLR_INSTANTIATE(SELECTION, struct BasicCrossValidation<double>);
MLR_INSTANTIATE(SELECTION, CrossValidation cross_validate(const Formula&, const DataFrame&,
                                                          const CrossValidationOptions&));
MLR_INSTANTIATE(SELECTION,
                CrossValidation cross_validate(const LinearModel&, const CrossValidationOptions&));

}  // namespace mlr
