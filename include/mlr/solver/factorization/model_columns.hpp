#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include <mlr/solver/factorization/ldlt.hpp>
#include <mlr/solver/factorization/solution.hpp>
#include <mlr/solver/gram/column_map.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/gram/recode.hpp>
#include <mlr/solver/options.hpp>

namespace mlr::detail {

/// A model, as combinations of the raw columns of a Gram matrix.
template <Scalar Real>
struct ModelColumns {
  /// Its columns, and last its response. Null means the raw columns as they are; otherwise raw
  /// column 0 must be all ones.
  const ColumnMap<Real>* map = nullptr;
  std::optional<std::size_t> constant{};  ///< Which of the model's columns is constant.
  Real data_epsilon = epsilon<Real>;
  /// A column is aliased if less than this fraction of its centred norm is left unexplained.
  Real tolerance = 0;
  std::shared_ptr<const InputErrors<Real>> input_errors{};  ///< As in RankRule.
  /// Whether the largest factor may be absorbed. That suits all but robust covariances.
  bool may_absorb = false;
  /// As in RankRule. If there are any, they replace `tolerance`.
  std::span<const Real> pivot_thresholds{};
  std::size_t responses = 1;  ///< As in RankRule.
};

/// The sum of squares of a column about its mean, or about zero if no column is constant.
template <Scalar Real>
MLR_NOINLINE Real centered_sum_of_squares(const GramMatrix<Real>& gram, std::size_t column,
                                          std::optional<std::size_t> constant) {
  if (!constant) return gram(column, column).hi;
  const DoubleWord<Real> sum = gram(*constant, column);
  return (gram(column, column) - sum * sum / gram(*constant, *constant)).hi;
}

/// The same for a combination of raw columns, in the scale that `recode` gives it. They are cells
/// of one term and share no row, so their sums of squares add, apart from the centring.
template <Scalar Real>
Real centered_sum_of_squares(const GramMatrix<Real>& raw, MappedColumn<Real> entries) {
  const Real scale = choose_recoded_scale(raw, entries);
  Real sum = 0;
  for (const auto& entry : entries) {
    const Real weight = scaled_weight(entry, raw.scaling, scale);
    sum += weight * weight * centered_sum_of_squares(raw, entry.source, 0);
  }
  return sum;
}

/// The rule that decides a model's rank. It may point into `storage`.
template <Scalar Real>
RankRule<Real> make_rank_rule(const GramMatrix<Real>& raw, const ModelColumns<Real>& model,
                              NumberArray<Real>& storage) {
  RankRule<Real> rule{model.data_epsilon, model.constant, model.pivot_thresholds, model.responses,
                      model.input_errors.get()};
  if (!rule.pivot_thresholds.empty()) return rule;
  const ColumnMap<Real>* const map = model.map;
  const std::size_t size = map != nullptr ? map->size() : raw.size();
  storage.assign_zeros(size);
  for (std::size_t j = 0; j + model.responses < size && model.tolerance > 0; ++j) {
    storage.set(j, model.tolerance * model.tolerance *
                       (map != nullptr ? centered_sum_of_squares(raw, (*map)[j])
                                       : centered_sum_of_squares(raw, j, model.constant)));
  }
  rule.pivot_thresholds = {storage.data().hi, size};
  return rule;
}

}  // namespace mlr::detail
