#pragma once

#include <algorithm>
#include <cstddef>

#include <mlr/solver/fit_status.hpp>
#include <mlr/solver/gram/accumulator.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/gram/scaling.hpp>
#include <mlr/solver/rows/tile.hpp>
#include <mlr/solver/tuning.hpp>

namespace mlr::detail {

/// Accumulates a Gram matrix, with scales and shifts estimated from a sample of rows. If the sums
/// show that the sample was not representative, it reads every row and makes the pass again.
template <Scalar Real, SolverFeatures Features = all_features>
class GramBuilder {
 public:
  Accumulator<Real, Features> accumulator;  ///< For further passes with the same scaling.

  void use_arena(Arena& arena) { arena.attach(statistics_, accumulator); }

  /// Call this first for each source, which must have a row. Returns false if it meets a number
  /// that is not finite.
  bool collect_statistics(const RowSource<Real>& source, TileReader<Real>& reader,
                          bool every_row = false) {
    return statistics_.collect(source, reader, every_row);
  }

  /// Sets `tile_scaling`, which replaces that of `pass`, and `gram`. `may_shift` needs a model that
  /// includes the constant.
  MLR_NOINLINE FitStatus build(const RowSource<Real>& source, TileReader<Real>& reader,
                               Pass<Real> pass, bool may_shift, Scaling<Real>& tile_scaling,
                               GramMatrix<Real>& gram) {
    const TileLayout& layout = source.layout();
    Shifting shifting = get_shifting(pass.arithmetic);
    if (shifting == Shifting::exact_in_all_rows && !statistics_.is_complete() &&
        !statistics_.collect(source, reader, true)) {
      return FitStatus::not_finite;
    }
    if (!may_shift || layout.constant != 0) shifting = Shifting::none;
    pass.scaling = &tile_scaling;
    const GramMatrix<Real>* const leading = pass.leading_block;
    while (true) {
      if (statistics_.has_negative_weight()) return FitStatus::negative_weight;
      statistics_.choose_scaling(layout, shifting, tile_scaling);
      if (leading != nullptr) tile_scaling.copy_leading(leading->scaling, leading->size());
      const bool finite = accumulator.accumulate(source, reader, pass, gram);
      if (finite && (statistics_.is_complete() || validate_scaling(layout, pass, gram))) break;
      if (statistics_.is_complete() || !statistics_.collect(source, reader, true)) {
        return FitStatus::not_finite;
      }
    }
    return gram.weight_totals.rows == 0 ? FitStatus::no_rows : FitStatus::ok;
  }

 private:
  static bool validate_scaling(const TileLayout& layout, const Pass<Real>& pass,
                               const GramMatrix<Real>& gram) {
    bool is_valid = true;
    layout.for_each_column([&](std::size_t j, ColumnRange raw) {
      Real sum = 0;
      for (std::size_t k = raw.first; k < raw.end(); ++k) sum += gram(k, k).hi;
      const bool is_shifted = pass.scaling->shifts[j] != 0;
      // A shifted column without a sum of squares is constant, but any other may have underflowed.
      if (j < pass.count_leading_columns() || (sum == 0 && is_shifted)) return;
      is_valid = is_valid && sum <= max_sum_of_squares<Real> &&
                 sum >= 1 / max_sum_of_squares<Real> &&
                 (!is_shifted || sum <= max_shift_growth * gram.unshifted_sum_of_squares(j));
    });
    return is_valid;
  }

  ColumnStatistics<Real> statistics_;
};

}  // namespace mlr::detail
