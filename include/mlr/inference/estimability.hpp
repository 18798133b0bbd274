#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

#include <mlr/solver/accuracy/rounding_error.hpp>
#include <mlr/solver/factorization/raw_basis.hpp>
#include <mlr/solver/rows/row_pass.hpp>

namespace mlr::detail {

/// A rank-deficient fit can estimate the mean at a row only if the row obeys the same dependencies
/// among the columns as the fitted rows did. Otherwise the value would depend on the terms' order.
/// That is, x'b is estimable if c'x = 0 for each null vector c of X (Searle 1971, Linear Models).
template <Scalar Real>
class Estimability {
 public:
  /// |c'x| may be this fraction of sum_j |c_j x_j|.
  static constexpr Real tolerance = 1e-6;

  /// `tile_scaling` must outlive this.
  Estimability(const RawBasis<Real>& basis, const GramMatrix<Real>& raw,
               const Scaling<Real>& tile_scaling)
      : raw_size_(basis.size), tile_scaling_(&tile_scaling) {
    if (basis.solution->rank == basis.solution->size) return;
    auto [factors, aliased] = basis.dependencies();
    dependencies_ = std::move(factors);
    const Solution<Real>& solution = *basis.solution;
    const Real root_weight = root(raw(0, 0).hi);  // From a column's norm to a typical entry.
    for (const std::size_t j : aliased) {
      // No fitted row of typical weight deviates by more than the whole residual norm.
      const Real max_deviation =
          root(solution.columns[j].pivot * static_cast<Real>(solution.weight_totals.rows));
      thresholds_.push_back((tolerance * sum_term_norms(solution, j) + 2 * max_deviation) /
                            root_weight);
    }
  }

  std::size_t cost(const TileLayout& layout) const {
    return thresholds_.size() * (layout.dense + 16 * layout.indicator_blocks.size());
  }

  /// Calls `reject(i)` for each row of the tile that is not estimable, perhaps more than once.
  template <std::invocable<std::size_t> Reject>
  void check(TileCursor<Real>& cursor, Reject reject) const {
    if (thresholds_.empty()) return;
    const PackedTile<Real>& tile = cursor.pack(*tile_scaling_);
    Real* const deviations = cursor.scratch(thresholds_.size());
    tile.project(dependencies_.data().hi, thresholds_.size(), deviations);
    for (std::size_t d = 0; d < thresholds_.size(); ++d) {
      for (std::size_t i = 0; i < tile.rows(); ++i) {
        const Real deviation = std::abs(deviations[d * tile_stride + i]);
        if (deviation > thresholds_[d] &&
            deviation > thresholds_[d] + tolerance * sum_absolute_terms(tile, d, i))
          reject(i);
      }
    }
  }

 private:
  Real sum_absolute_terms(const PackedTile<Real>& tile, std::size_t dependency,
                          std::size_t row) const {
    const Real* factors = dependencies_.data().hi + dependency * raw_size_;
    const TileLayout& layout = tile.layout();
    Real sum = 0;
    for (std::size_t j = 0; j < layout.dense; ++j)
      sum += std::abs(factors[j] * tile.column(j)[row]);
    factors += layout.dense;
    for (std::size_t s = 0; s < layout.indicator_blocks.size();
         factors += layout.indicator_blocks[s++].levels) {
      sum += std::abs(factors[tile.block_codes(s)[row]] * tile.block_values(s)[row]);
    }
    return sum;
  }

  NumberArray<Real> dependencies_;
  std::size_t raw_size_;
  const Scaling<Real>* tile_scaling_;
  std::vector<Real> thresholds_;
};

}  // namespace mlr::detail
