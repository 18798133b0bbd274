#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/design/design_rows.hpp>
#include <mlr/model/fit_rows.hpp>
#include <mlr/online/streams/batch_training.hpp>
#include <mlr/solver/factorization/absorption.hpp>
#include <mlr/solver/gram/gram_builder.hpp>
#include <mlr/solver/gram/merge.hpp>

namespace mlr::detail {

using LevelLists = std::vector<std::vector<std::string>>;  ///< By variable; empty for a number.

/// The sufficient statistics of some rows.
template <Scalar T>
struct RowSums {
  std::size_t rows_read = 0;
  std::size_t dropped_as_missing = 0;
  std::string design_signature{};  ///< From `make_design_signature`, once a row is fitted.
  /// Those in the fitted rows, in any order. They say what the raw columns of `gram` are.
  LevelLists levels{};
  GramMatrix<Working<T>> gram{};
  std::vector<InputRange<T>> ranges{};
  Sensitivity<Working<T>> sensitivity{};

  std::size_t rows_fitted() const { return gram.weight_totals.rows; }
};

/// Text that is equal for designs whose sums can be merged.
template <Scalar T>
std::string make_design_signature(const LearnedDesign<T>& design) {
  std::string text = design.formula.to_string();
  if (design.weights) text += concat({", weights = ", design.weights->name});
  if (design.subset) text += concat({", subset = ", design.subset->name});
  return text;
}

/// The factor that is stored as a diagonal block. Robust errors need a dense Gram matrix.
inline ColumnRange choose_batch_diagonal(const TileLayout& layout, const LmOptions& options) {
  return choose_diagonal_block(layout, [&](ColumnRange /*levels*/) { return !is_robust(options); });
}

/// Returns false if the rows hold NaN or infinity.
template <Scalar T>
bool compute_gram(const DesignRows<T>& rows, const LmOptions& options, Arithmetic arithmetic,
                  GramMatrix<Working<T>>& gram) {
  using Real = Working<T>;
  const Pass<Real> pass{.arithmetic = arithmetic,
                        .set = resolve_instruction_set(options.instruction_set),
                        .threads = options.threads,
                        .diagonal = choose_batch_diagonal(rows.layout(), options)};
  const auto reader = rows.make_reader();
  GramBuilder<Real> builder;
  Scaling<Real> tile_scaling;
  return builder.collect_statistics(rows, *reader, /*every_row=*/true) &&
         builder.build(rows, *reader, pass, rows.spec().has_intercept(), tile_scaling, gram) !=
             FitStatus::not_finite;
}

/// For each of a design's inputs, the width of its entry in `ranges`, or 0.
template <Scalar T>
std::vector<Working<T>> get_range_widths(const LearnedDesign<T>& design,
                                         const std::vector<InputRange<T>>& ranges) {
  std::vector<Working<T>> widths(design.inputs.size());
  for (std::size_t k = 0, next = 0; k < widths.size() && next < ranges.size(); ++k) {
    if (design.inputs[k].name != ranges[next].name) continue;
    const Working<T> width = Working<T>{ranges[next].highest} - ranges[next].lowest;
    if (is_finite(width)) widths[k] = width;
    ++next;
  }
  return widths;
}

/// The sums of one batch, over only the levels that it has. `earlier_ranges` has the ranges of the
/// rows before it, since a batch of sorted rows understates an input's spread.
template <Scalar T>
RowSums<T> sum_batch(const OpenDesign<T>& design, const RowBatch<T>& batch,
                     const LmOptions& options, const std::vector<InputRange<T>>& earlier_ranges,
                     Arithmetic arithmetic = Arithmetic::twice,
                     RowCheck check = RowCheck::optimistic) {
  BoundBatch<T> bound(design.learned, design.learned.inputs, batch, check, options.threads);
  try {
    bound.selection.keep_complete_rows(design.learned);
  } catch (const Error&) {
    if (check == RowCheck::full) throw;
    return sum_batch(design, batch, options, earlier_ranges, arithmetic, RowCheck::full);
  }
  RowSums<T> sums{.rows_read = batch.frame.rows()};
  LearnedDesign<T> local = design.learned;
  const bool has_rows = bound.selection.rows().size() > 0;
  for (const std::size_t v : design.droppable) {
    if (has_rows) keep_seen_levels(local.variables[v], bound.selection.levels_seen()[v]);
  }
  KeptRows kept = std::move(bound.selection).release();
  sums.dropped_as_missing = kept.dropped_as_missing;
  if (!has_rows) return sums;
  sums.sensitivity =
      measure_sensitivity<T>(local, {&local.formula, &bound.inputs.columns(), batch.row_offset},
                             kept.rows, get_range_widths(local, earlier_ranges));
  for (DesignVariable<Working<T>>& variable : local.variables) {
    variable.contrast = {};  // The chosen contrast may need levels that this batch lacks.
    sums.levels.emplace_back();
    if (variable.is_categorical()) sums.levels.back() = variable.levels();
  }
  const DesignRows<T> rows(make_design_spec<T>(std::move(local)), std::move(bound.inputs).release(),
                           std::move(kept), RowUse::fit);
  if (!compute_gram(rows, options, arithmetic, sums.gram)) {
    if (rows.fully_checked()) throw_fit_status(FitStatus::not_finite);
    return sum_batch(design, batch, options, earlier_ranges, arithmetic, RowCheck::full);
  }
  sums.design_signature = make_design_signature(design.learned);
  sums.ranges = rows.compute_input_ranges();
  return sums;
}

/// The raw columns that a design has if its factors have these levels.
template <Scalar T>
DesignLayout lay_out_levels(const LearnedDesign<T>& design, const LevelLists& levels) {
  std::vector<DesignVariable<Working<T>>> shapes(design.variables.size());
  for (std::size_t v = 0; v < shapes.size(); ++v) {
    Access::transform(shapes[v]) = {.kind = Access::transform(design.variables[v]).kind,
                                    .width = Access::transform(design.variables[v]).width,
                                    .labels = levels[v]};
  }
  return compute_layout<Working<T>>(design.terms, shapes, design.weights.has_value());
}

/// Whether `sums` can be those of `design`.
template <Scalar T>
bool sums_match_design(const LearnedDesign<T>& design, const RowSums<T>& sums) {
  if (sums.rows_fitted() == 0) return true;
  const auto has_levels = [](const auto& variable, const std::vector<std::string>& levels) {
    return variable.is_categorical() != levels.empty() &&
           intersect_labels(variable.levels(), levels).size() == levels.size();
  };
  return sums.design_signature == make_design_signature(design) &&
         std::ranges::equal(design.variables, sums.levels, has_levels) &&
         sums.gram.size() == lay_out_levels(design, sums.levels).tile.raw_columns();
}

/// Maps the raw columns of `sums` into the layout `to`, whose `levels` include those of `sums`.
template <Scalar T>
MappedGramMatrix<Working<T>> map_raw_columns(const LearnedDesign<T>& design, const RowSums<T>& sums,
                                             const LevelLists& levels, const DesignLayout& to) {
  const DesignLayout from = lay_out_levels(design, sums.levels);
  std::vector<std::size_t> column_indices(from.tile.raw_columns());
  column_indices[from.tile.response()] = to.tile.response();
  for (std::size_t t = 0; t < from.terms.size(); ++t) {
    std::vector<std::size_t> cells = {0};
    std::size_t stride = 1;
    for (const std::size_t v : design.terms.terms[t].variables) {
      if (levels[v].empty()) continue;
      std::vector<std::size_t> crossed;
      for (const double level : find_label_indices<double>(sums.levels[v], levels[v], 0)) {
        for (const std::size_t cell : cells)
          crossed.push_back(cell + static_cast<std::size_t>(level) * stride);
      }
      cells = std::move(crossed);
      stride *= levels[v].size();
    }
    for (std::size_t product = 0; product < from.terms[t].products; ++product) {
      for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        column_indices[from.terms[t].raw_column(product, cell)] =
            to.terms[t].raw_column(product, cells[cell]);
      }
    }
  }
  return {&sums.gram, std::move(column_indices)};
}

/// The Gram matrix of all `parts`, each of which has a fitted row, in the layout of `levels`.
template <Scalar T>
GramMatrix<Working<T>> merge_over_levels(const LearnedDesign<T>& design, const LevelLists& levels,
                                         const std::vector<const RowSums<T>*>& parts,
                                         const LmOptions& options) {
  const DesignLayout layout = lay_out_levels(design, levels);
  const ColumnRange diagonal = choose_batch_diagonal(layout.tile, options);
  std::vector<MappedGramMatrix<Working<T>>> mapped;
  mapped.reserve(parts.size());
  for (const RowSums<T>* part : parts)
    mapped.push_back(map_raw_columns(design, *part, levels, layout));
  return merge_gram_matrices<Working<T>>(layout.tile, diagonal, mapped);
}

template <Scalar T>
void widen_ranges(std::vector<InputRange<T>>& ranges, const std::vector<InputRange<T>>& others) {
  for (std::size_t i = 0; i < others.size(); ++i) {
    if (is_missing(others[i].lowest)) continue;
    const auto match = i < ranges.size() && ranges[i].name == others[i].name
                           ? ranges.begin() + static_cast<std::ptrdiff_t>(i)
                           : std::ranges::find(ranges, others[i].name, &InputRange<T>::name);
    if (match == ranges.end()) {
      ranges.push_back(others[i]);
    } else if (is_missing(match->lowest)) {
      *match = others[i];
    } else {
      match->lowest = (std::min)(match->lowest, others[i].lowest);
      match->highest = (std::max)(match->highest, others[i].highest);
    }
  }
}

/// The sums of the rows of both.
template <Scalar T>
RowSums<T> merge_sums(const LearnedDesign<T>& design, const RowSums<T>& a, const RowSums<T>& b,
                      const LmOptions& options) {
  RowSums<T> total;
  if (a.rows_fitted() == 0 || b.rows_fitted() == 0) {
    total = a.rows_fitted() == 0 ? b : a;
  } else {
    total.design_signature = a.design_signature;
    total.levels = a.levels;
    for (std::size_t v = 0; v < a.levels.size(); ++v) add_labels(total.levels[v], b.levels[v]);
    total.gram = merge_over_levels<T>(design, total.levels, {&a, &b}, options);
    total.ranges = a.ranges;
    widen_ranges(total.ranges, b.ranges);
    total.sensitivity = a.sensitivity;
    total.sensitivity.merge(b.sensitivity);
  }
  total.rows_read = a.rows_read + b.rows_read;
  total.dropped_as_missing = a.dropped_as_missing + b.dropped_as_missing;
  return total;
}

}  // namespace mlr::detail
