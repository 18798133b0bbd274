#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>

#include <mlr/core/config.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/solver/gram/column_map.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/limits.hpp>

// The Gram matrix of new columns Z C is C'GC, where C is a ColumnMap. So contrasts and sub-models
// need no pass over the rows.
namespace mlr::detail {

/// A new column of a ColumnMap.
template <Scalar Real>
using MappedColumn = std::span<const typename ColumnMap<Real>::Entry>;

/// The weight of an old column in a new one, when each has its own scale.
template <Scalar Real>
Real scaled_weight(const typename ColumnMap<Real>::Entry& entry, const Scaling<Real>& old_scaling,
                   Real new_scale) {
  const Real old_scale = old_scaling.scales[entry.source];
  return old_scale == new_scale ? entry.weight : entry.weight * (new_scale / old_scale);
}

/// Whether a new column is an old one as it is.
template <Scalar Real>
bool is_copy(MappedColumn<Real> entries, const Scaling<Real>& old_scaling, Real new_scale) {
  return entries.size() == 1 && scaled_weight(entries[0], old_scaling, new_scale) == 1;
}

/// The sum of `old_value(source)` over the old columns in a new one.
template <Scalar Real>
MLR_NOINLINE DoubleWord<Real> combine_entries(
    MappedColumn<Real> entries, const Scaling<Real>& old_scaling, Real new_scale,
    std::type_identity_t<FunctionRef<DoubleWord<Real>(std::size_t)>> old_value) {
  if (is_copy(entries, old_scaling, new_scale)) return old_value(entries[0].source);
  DoubleWord<Real> sum;
  for (const auto& entry : entries) {
    sum += old_value(entry.source) * scaled_weight(entry, old_scaling, new_scale);
  }
  return sum;
}

/// A new column takes the scale of the largest old column in it.
template <Scalar Real>
MLR_NOINLINE Real choose_recoded_scale(const GramMatrix<Real>& gram, MappedColumn<Real> entries) {
  Real scale = 0;
  for (const auto& entry : entries) {
    const Real old_scale = gram.scaling.scales[entry.source];
    if (gram.unshifted_sum_of_squares(entry.source) == 0) continue;
    scale = scale == 0 ? old_scale : (std::min)(scale, old_scale);
  }
  return scale == 0 ? 1 : scale;
}

/// C'GC, in double-words. If the old columns are shifted, the constant must stay column 0. Throws
/// FitError if `map` has more than `max_dense_columns` columns.
template <Scalar Real>
MLR_NOINLINE GramMatrix<Real> recode(const GramMatrix<Real>& gram, const ColumnMap<Real>& map) {
  require_dense_columns(map.size());
  GramMatrix<Real> recoded;
  recoded.reset(map.size());
  recoded.weight_totals = gram.weight_totals;
  recoded.arithmetic = gram.arithmetic;
  recoded.working_error = gram.working_error;
  recoded.scaling.weight_scale = gram.weight_scale();
  const auto combination = [&](std::size_t column, const auto& old_value) {
    return combine_entries(map[column], gram.scaling, recoded.scale(column), old_value);
  };
  // Most new columns are an old one as it is. Any other needs its column of G C.
  Buffer<std::size_t> sources;
  sources.resize(map.size());
  bool is_submatrix = gram.diagonal().count == 0;
  for (std::size_t j = 0; j < map.size(); ++j) {
    const Real scale = recoded.scaling.scales[j] = choose_recoded_scale(gram, map[j]);
    for (const auto& entry : map[j]) {
      recoded.scaling.shifts[j] +=
          scaled_weight(entry, gram.scaling, scale) * gram.shift(entry.source);
    }
    sources[j] = is_copy(map[j], gram.scaling, scale) ? map[j][0].source : gram.size();
    is_submatrix = is_submatrix && sources[j] < gram.size();
  }
  if (is_submatrix) {
    recoded.copy_submatrix(gram, sources.data());
    return recoded;
  }
  Buffer<DoubleWord<Real>> column_of_gc;
  for (std::size_t j = 0; j < map.size(); ++j) {
    const bool copied = sources[j] < gram.size();
    if (!copied) column_of_gc.resize(gram.size());
    for (std::size_t k = 0; !copied && k < gram.size(); ++k) {
      column_of_gc[k] = combination(j, [&](std::size_t source) { return gram(k, source); });
    }
    const auto with_j = [&](std::size_t k) {
      return copied ? gram(k, sources[j]) : column_of_gc[k];
    };
    for (std::size_t i = 0; i <= j; ++i) {
      recoded.set(i, j, sources[i] < gram.size() ? with_j(sources[i]) : combination(i, with_j));
    }
  }
  return recoded;
}

MLR_INSTANTIATE(SOLVER,
                GramMatrix<double> recode(const GramMatrix<double>&, const ColumnMap<double>&));

}  // namespace mlr::detail
