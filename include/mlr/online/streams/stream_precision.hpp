#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <utility>

#include <mlr/online/streams/batch_statistics.hpp>
#include <mlr/solver/accuracy/escalation.hpp>

// Rows that are read once cannot be summed again when `solve_adaptive` asks for quad-words. A
// stream therefore chooses their precision in advance, by `has_double_word_margin`.
namespace mlr::detail {

/// `has_double_word_margin` for the model of the rows and levels in `sums`.
template <Scalar T>
bool has_double_word_margin(OpenDesign<T> design, const RowSums<T>& sums, const LmOptions& options,
                            double margin = stream_margin) {
  const GramMatrix<Working<T>> gram = restrict_to_sums(design, sums, options);
  // A contrast in the options may need levels that have not occurred yet.
  for (DesignVariable<Working<T>>& variable : design.learned.variables) variable.contrast = {};
  const auto spec = Access::make<BasicDesignSpec<T>>(std::move(design.learned));
  return has_double_word_margin(
      gram,
      solve_normal_equations(gram, make_model_columns(spec, spec.coding(), options),
                             resolve_instruction_set(options.instruction_set)),
      margin);
}

/// Whether some column's sum of squares is over 1024 times as large in `after` as in `before`.
template <Scalar Real>
bool has_grown_sharply(const GramMatrix<Real>& before, const GramMatrix<Real>& after) {
  constexpr int max_exponent_change = 10;
  const auto get_exponent = [](const GramMatrix<Real>& gram, std::size_t j) {
    return std::ilogb(gram(j, j).hi) -
           2 * (std::ilogb(gram.scale(j)) + std::ilogb(gram.weight_scale()));
  };
  if (before.size() != after.size()) return false;
  for (std::size_t j = 0; j < after.size(); ++j) {
    if (after(j, j).hi <= 0) continue;
    if (before(j, j).hi <= 0 ||
        get_exponent(after, j) > get_exponent(before, j) + max_exponent_change) {
      return true;
    }
  }
  return false;
}

/// Merges the sums of rows that cannot be read again, in quad-words unless the total has a margin
/// in double-words. The rounding error of a part that is accurate by itself is negligible beside
/// its own X'WX, and so beside that of any total: it counts as exact.
template <Scalar T>
RowSums<T> merge_stream_sums(const OpenDesign<T>& design, RowSums<T> a, RowSums<T> b,
                             const LmOptions& options) {
  if (!a.gram.has_quad_words() && !b.gram.has_quad_words()) {
    RowSums<T> total = merge_sums(design.learned, a, b, options);
    if (!has_grown_sharply(a.gram, total.gram) || !has_grown_sharply(b.gram, total.gram))
      return total;
  }
  for (RowSums<T>* part : {&a, &b}) {
    if (part->rows_fitted() > 0 && !part->gram.has_quad_words() &&
        has_double_word_margin(design, *part, options, 1)) {
      part->gram.add_quad_words();
    }
  }
  RowSums<T> total = merge_sums(design.learned, a, b, options);
  if (total.gram.has_quad_words() && has_double_word_margin(design, total, options)) {
    total.gram.drop_quad_words();
  }
  return total;
}

/// The same for a batch. The margin costs a solution, so it is tested only at the first batch,
/// after sharp growth, and in quad-words whenever the row count passes a power of two.
template <Scalar T>
RowSums<T> add_stream_batch(const OpenDesign<T>& design, const RowSums<T>& sums,
                            const RowBatch<T>& batch, const LmOptions& options) {
  const auto sum_in = [&](Arithmetic arithmetic) {
    return sum_batch(design, batch, options, sums.ranges, arithmetic);
  };
  if (sums.gram.has_quad_words()) {
    RowSums<T> part = sum_in(Arithmetic::quad_word);
    const std::size_t row_count = sums.rows_fitted() + part.rows_fitted();
    return std::bit_width(row_count) > std::bit_width(sums.rows_fitted())
               ? merge_stream_sums(design, sums, std::move(part), options)
               : merge_sums(design.learned, sums, part, options);
  }
  RowSums<T> total = merge_sums(design.learned, sums, sum_in(Arithmetic::twice), options);
  const bool is_test_due =
      sums.rows_fitted() == 0 ? total.rows_fitted() > 0 : has_grown_sharply(sums.gram, total.gram);
  if (!is_test_due || has_double_word_margin(design, total, options)) return total;
  return merge_stream_sums(design, sums, sum_in(Arithmetic::quad_word), options);
}

}  // namespace mlr::detail
