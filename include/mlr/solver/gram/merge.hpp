#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <span>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/gram/shift.hpp>
#include <mlr/solver/rows/tile.hpp>

// Adds Gram matrices that were summed apart, with different scalings and over different levels.
namespace mlr::detail {

/// The Gram matrix of at least one row, and the raw column of the result that each of its own
/// becomes. The constant is first in both, and a column that it lacks is zero in its rows.
template <Scalar Real>
struct MappedGramMatrix {
  const GramMatrix<Real>* gram = nullptr;
  std::vector<std::size_t> column_indices{};
};

/// The scaling of a layout's tile columns, from that of its raw columns.
template <Scalar Real>
Scaling<Real> get_tile_scaling(const TileLayout& layout, const Scaling<Real>& raw_scaling) {
  Scaling<Real> scaling;
  scaling.resize(layout.dense + layout.indicator_blocks.size());
  scaling.weight_scale = raw_scaling.weight_scale;
  layout.for_each_column([&](std::size_t j, ColumnRange raw) {
    scaling.scales[j] = raw_scaling.scales[raw.first];
    scaling.shifts[j] = raw_scaling.shifts[raw.first];
  });
  return scaling;
}

/// Each tile column takes the scale of the part in which it is largest.
template <Scalar Real>
void choose_common_scales(const TileLayout& layout, std::span<const MappedGramMatrix<Real>> parts,
                          Scaling<Real>& scaling) {
  Real* const scales = scaling.scales.data();
  const auto smaller = [](Real a, Real b) { return a == 0 || (b != 0 && b < a) ? b : a; };
  std::fill_n(scales, layout.raw_columns(), Real{0});
  scaling.weight_scale = 0;
  for (const auto& [gram, column_indices] : parts) {
    scaling.weight_scale = smaller(scaling.weight_scale, gram->weight_scale());
    for (std::size_t j = 0; j < column_indices.size(); ++j) {
      if (gram->unshifted_sum_of_squares(j) > 0)
        scales[column_indices[j]] = smaller(scales[column_indices[j]], gram->scale(j));
    }
  }
  layout.for_each_column([&](std::size_t /*tile_column*/, ColumnRange raw) {
    Real scale = 0;
    for (std::size_t k = raw.first; k < raw.end(); ++k) scale = smaller(scale, scales[k]);
    std::fill_n(scales + raw.first, raw.count, scale == 0 ? 1 : scale);
  });
}

/// A dense column keeps the first part's shift if every part has one near it. Otherwise its spread
/// is like its size, and a shift would gain nothing.
template <Scalar Real>
void choose_common_shifts(const TileLayout& layout, std::span<const MappedGramMatrix<Real>> parts,
                          Scaling<Real>& scaling) {
  for (const MappedGramMatrix<Real>& part : parts) {
    std::vector<Real> own(layout.dense);
    for (std::size_t j = 0; j < part.column_indices.size(); ++j) {
      const std::size_t index = part.column_indices[j];
      if (index >= layout.dense || part.gram->shift(j) == 0) continue;
      own[index] = part.gram->shift(j) * opaque(scaling.scales[index] / part.gram->scale(j));
    }
    for (std::size_t j = 0; j < layout.dense; ++j) {
      if (&part == parts.data()) scaling.shifts[j] = own[j];
      if (4 * std::abs(own[j] - scaling.shifts[j]) > std::abs(scaling.shifts[j]))
        scaling.shifts[j] = 0;
    }
  }
}

/// Adds a part to `total`, after changing its scales, which is exact, and its shifts.
template <class Sum, Scalar Real>
  requires std::same_as<Sum, DoubleWord<Real>> || std::same_as<Sum, QuadWord<Real>>
void add_gram_matrix(const MappedGramMatrix<Real>& part, GramMatrix<Real>& total) {
  using Word = DoubleWord<Real>;
  const auto get_sum = [](const GramMatrix<Real>& gram, std::size_t i, std::size_t j) {
    if constexpr (std::same_as<Sum, Word>) {
      return gram(i, j);
    } else {
      return gram.get_quad_word(i, j);
    }
  };
  struct Change {
    Real factor = 0;
    ShiftChange<Sum> shift{};  ///< In the new scale.
  };
  const GramMatrix<Real>& gram = *part.gram;
  assert(part.column_indices.size() == gram.size() && part.column_indices[0] == 0);
  const Real weight_factor = total.weight_scale() / gram.weight_scale();
  std::vector<Change> changes(gram.size());
  for (std::size_t j = 0; j < gram.size(); ++j) {
    const std::size_t index = part.column_indices[j];
    const Real ratio =
        opaque(gram.unshifted_sum_of_squares(j) > 0 ? total.scale(index) / gram.scale(j) : 0);
    const Real factor = opaque(ratio * weight_factor);
    changes[j] = {factor,
                  {get_sum(gram, 0, j).scaled(factor).scaled(weight_factor),
                   Word(gram.shift(j) * ratio, -total.shift(index))}};
  }
  const auto add = [&](std::size_t i, std::size_t j) {
    const std::size_t row = part.column_indices[i];
    const std::size_t column = part.column_indices[j];
    if (i != j && total.diagonal().holds(row) && total.diagonal().holds(column)) return;
    const Change& a = changes[i];
    const Change& b = changes[j];
    Sum sum = get_sum(gram, i, j).scaled(a.factor).scaled(b.factor);
    sum = get_sum(total, row, column) + shift_product(sum, a.shift, b.shift, changes[0].shift.sum);
    if constexpr (std::same_as<Sum, Word>) {
      total.set(row, column, sum);
    } else {
      total.set_quad_word(row, column, sum);
    }
  };
  for_each_stored(gram, add);
  total.weight_totals += gram.weight_totals;
  total.working_error = (std::max)(total.working_error, gram.working_error);
}

/// The Gram matrix of all the parts' rows, which were summed in double-words or more. It has
/// quad-words if every part has. See `GramMatrix::reset` for `diagonal`.
template <Scalar Real>
GramMatrix<Real> merge_gram_matrices(const TileLayout& layout, ColumnRange diagonal,
                                     std::span<const MappedGramMatrix<Real>> parts) {
  GramMatrix<Real> total;
  total.reset(layout.raw_columns(), diagonal);
  choose_common_scales(layout, parts, total.scaling);
  choose_common_shifts(layout, parts, total.scaling);
  if (std::ranges::all_of(parts, [](const auto& part) { return part.gram->has_quad_words(); })) {
    total.add_quad_words();
    for (const MappedGramMatrix<Real>& part : parts) add_gram_matrix<QuadWord<Real>>(part, total);
  } else {
    for (const MappedGramMatrix<Real>& part : parts) add_gram_matrix<DoubleWord<Real>>(part, total);
  }
  return total;
}

MLR_INSTANTIATE(SOLVER,
                GramMatrix<double> merge_gram_matrices(const TileLayout&, ColumnRange,
                                                       std::span<const MappedGramMatrix<double>>));

}  // namespace mlr::detail
