#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <utility>

#include <mlr/covariance/row_variance.hpp>
#include <mlr/covariance/score_products.hpp>
#include <mlr/solver/factorization/raw_basis.hpp>
#include <mlr/solver/rows/row_pass.hpp>

namespace mlr::detail {

/// All that a sandwich needs of an estimator. With x_i the raw columns of row i, w_i its weight and
/// e_i its residual, all in the solver's units, its score is
///
///   s_i = w_i e_i z_i,   z_i = B x_i,
///
/// where the bread factor B makes sum_i w_i z_i z_i' the identity. The covariance of the whitened
/// coefficients is then the meat alone. For least squares, B'B = (X'WX)^-1.
///
/// Scores are summed over raw columns, and B is applied once to their cross-products. If that would
/// lose digits, the bread has exact forms, and each row is whitened first.
template <Scalar Real>
class ScoreFunction {
 public:
  /// `residuals` gives e_i and `bread` gives z_i, from `raw_size` raw columns. `tile_scaling` must
  /// outlive this.
  ScoreFunction(LinearForm<Real> residuals, RowVariance<Real> bread, std::size_t raw_size,
                const Scaling<Real>& tile_scaling, const SolverOptions& options)
      : residuals_(std::move(residuals)),
        bread_(std::move(bread)),
        raw_size_(raw_size),
        tile_scaling_(tile_scaling),
        options_(options) {}

  const RowVariance<Real>& bread() const { return bread_; }
  const Scaling<Real>& tile_scaling() const { return tile_scaling_; }
  const SolverOptions& options() const { return options_; }
  std::size_t raw_size() const { return raw_size_; }
  std::size_t rank() const { return bread_.rank(); }

  /// If true, the first `rank()` entries of a score hold s_i itself, and the rest are zero.
  bool whitens_rows() const { return bread_.has_exact_forms(); }

  /// w_i of row `i` of the cursor's tile.
  Real get_weight(const TileCursor<Real>& cursor, std::size_t i) const {
    const Real* const weights = cursor.tile().weights;
    if (weights == nullptr) return 1;
    return opaque(weights[i] * tile_scaling_.weight_scale) * tile_scaling_.weight_scale;
  }

  void write_residuals(const TileCursor<Real>& cursor, Real* out) const {
    cursor.apply(residuals_, out);
  }

  /// Visits the tiles of `rows` in order, on the caller's thread.
  void for_each_tile(const RowSource<Real>& rows,
                     FunctionRef<void(TileCursor<Real>&)> visit) const {
    SolverOptions serial = options_;
    serial.threads = 1;
    visit_tiles<Real>(rows, serial, 0, visit);
  }

  /// For each row in order, adds its score to the `raw_size()` numbers at `get_sum(row)`, and then
  /// calls `finish_row(row)`.
  template <std::invocable<std::size_t> GetSum, std::invocable<std::size_t> FinishRow>
  void accumulate(const RowSource<Real>& rows, GetSum get_sum, FinishRow finish_row) const {
    const TileLayout& layout = rows.layout();
    const bool is_whitened = whitens_rows();
    for_each_tile(rows, [&](TileCursor<Real>& cursor) {
      std::array<Real, tile_rows> residuals;
      write_residuals(cursor, residuals.data());
      const PackedTile<Real>& tile = cursor.pack(tile_scaling_);
      std::array<Real, tile_rows> variances;
      const Real* const columns = is_whitened ? bread_(cursor, variances.data()) : tile.column(0);
      const std::size_t dense_count = is_whitened ? rank() : layout.dense;
      const std::size_t block_count = is_whitened ? 0 : layout.indicator_blocks.size();
      for (std::size_t i = 0; i < cursor.rows(); ++i) {
        const Real factor = residuals[i] * get_weight(cursor, i);
        Real* sum = get_sum(cursor.first() + i);
        const Real* const row = columns + i;
        for (std::size_t j = 0; j < dense_count; ++j) sum[j] += factor * row[j * tile_stride];
        sum += dense_count;
        for (std::size_t b = 0; b < block_count; sum += layout.indicator_blocks[b++].levels) {
          sum[tile.block_codes(b)[i]] += factor * tile.block_values(b)[i];
        }
        finish_row(cursor.first() + i);
      }
    });
  }

  /// The meat, from the cross-products of sums that `accumulate` made.
  Matrix<Real> whiten_products(SymmetricEntries<Real> products) const {
    NumberArray<Real> identity;
    if (whitens_rows()) {
      identity.assign_zeros(rank() * raw_size_);
      for (std::size_t k = 0; k < rank(); ++k) identity.set(k * raw_size_ + k, 1);
    }
    return whiten(products, raw_size_, whitens_rows() ? identity : bread_.whitening(), rank(),
                  options_.instruction_set);
  }

 private:
  LinearForm<Real> residuals_;
  RowVariance<Real> bread_;
  std::size_t raw_size_;
  const Scaling<Real>& tile_scaling_;
  SolverOptions options_;
};

/// The residuals of a least-squares solution in the solver's units: exactly zero in a perfect fit.
template <Scalar Real>
LinearForm<Real> make_scaled_residuals(const RawBasis<Real>& basis) {
  LinearForm<Real> residuals = basis.residuals();
  residuals.unit = basis.solution->rss == 0 ? 0 : 1;
  return residuals;
}

}  // namespace mlr::detail
