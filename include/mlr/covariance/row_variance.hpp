#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include <mlr/covariance/sandwich.hpp>
#include <mlr/solver/factorization/raw_basis.hpp>
#include <mlr/solver/rows/row_pass.hpp>

namespace mlr::detail {

/// The variance of the fitted value at each row of a tile, in scaled units: z'Mz, with z = Fx the
/// whitened row (see CovarianceOperator). Without a sandwich it is z'z, which times the row's
/// weight is its leverage.
template <Scalar Real>
class RowVariance {
 public:
  /// `whitening` has `rank` rows, each with one factor for each raw column.
  RowVariance(NumberArray<Real> whitening, std::size_t rank, const Scaling<Real>& tile_scaling,
              InstructionSet set)
      : whitening_(std::move(whitening)),
        rank_(rank),
        tile_scaling_(&tile_scaling),
        sandwich_(nullptr),
        set_(set) {}

  /// The arguments' targets must outlive this. If it is `compact`, an absorbed factor costs no more
  /// than one column, but only the norms of the whitened rows are valid.
  RowVariance(const RawBasis<Real>& basis, const Scaling<Real>& tile_scaling,
              const Sandwich<Real>* sandwich, InstructionSet set, bool compact = false)
      : rank_(basis.solution->rank), tile_scaling_(&tile_scaling), sandwich_(sandwich), set_(set) {
    if (compact) {
      auto [factors, columns] = basis.compact_whitening();
      whitening_ = std::move(factors);
      rank_ = columns.size();
    } else {
      whitening_ = basis.whitening();
    }
  }

  const NumberArray<Real>& whitening() const { return whitening_; }
  bool has_exact_forms() const { return !forms_.empty(); }

  /// Whitens rows by these double-word `forms` instead, unless there are none. See
  /// `compute_exact_whitening`.
  void whiten_by(std::vector<LinearForm<Real>> forms) { forms_ = std::move(forms); }

  std::size_t rank() const { return rank_; }

  std::size_t cost(const TileLayout& layout) const {
    return rank_ * (layout.dense + 16 * layout.indicator_blocks.size() +
                    (sandwich_ != nullptr ? rank_ : 0));
  }

  /// Writes the variances to `out`, and returns the whitened rows as columns `tile_stride` apart.
  const Real* operator()(TileCursor<Real>& cursor, Real* out) const {
    const PackedTile<Real>& tile = cursor.pack(*tile_scaling_);
    Real* const whitened = cursor.scratch(sandwich_ != nullptr ? 2 * rank_ : rank_);
    if (forms_.empty()) tile.project(whitening_.data().hi, rank_, whitened);
    std::fill_n(whitened, forms_.size() * tile_stride, Real{0});
    for (std::size_t k = 0; k < forms_.size(); ++k)
      cursor.apply(forms_[k], whitened + k * tile_stride);
    Real* weighted = whitened;
    if (sandwich_ != nullptr) {
      weighted += rank_ * tile_stride;
      std::fill_n(weighted, rank_ * tile_stride, Real{0});
      dispatch(set_, CombineKernel<Real>{{weighted},
                                         rank_,
                                         {whitened},
                                         rank_,
                                         tile_stride,
                                         tile.padded_rows(),
                                         {sandwich_->meat.data()},
                                         rank_});
    }
    for (std::size_t first = 0; first < tile.rows(); first += widest_vector) {
      std::array<Real, widest_vector> sums{};
      for (std::size_t offset = first; offset < rank_ * tile_stride; offset += tile_stride) {
        MLR_UNROLL
        for (std::size_t i = 0; i < widest_vector; ++i)
          sums[i] += whitened[offset + i] * weighted[offset + i];
      }
      std::copy_n(sums.data(), (std::min)(widest_vector, tile.rows() - first), out + first);
    }
    for (std::size_t i = 0; sandwich_ != nullptr && i < tile.rows(); ++i) {
      out[i] = sandwich_->mask_undefined(out[i], whitened + i, tile_stride);
    }
    return whitened;
  }

 private:
  NumberArray<Real> whitening_;
  std::vector<LinearForm<Real>> forms_;
  std::size_t rank_;
  const Scaling<Real>* tile_scaling_;
  const Sandwich<Real>* sandwich_;
  InstructionSet set_;
};

}  // namespace mlr::detail
