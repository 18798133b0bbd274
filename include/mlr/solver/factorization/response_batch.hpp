#pragma once

#include <array>
#include <cassert>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>

#include <mlr/solver/accuracy/error_estimate.hpp>
#include <mlr/solver/factorization/solution.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/kernels/combine.hpp>
#include <mlr/solver/kernels/responses.hpp>
#include <mlr/solver/rows/chunks.hpp>
#include <mlr/solver/rows/packed_tile.hpp>

// Further responses to a design that has been solved. With W G W' = D known, a response's products
// c with the columns give its effects t = D^(-1/2) W c, its coefficients W' D^(-1/2) t, and its
// residual sum of squares y'y - t't.
namespace mlr::detail {

/// The products with W that every response to one design shares.
template <Scalar Real>
class ResponseBatchSolver {
 public:
  /// The results for one response.
  struct Result {
    const Real* estimates;  ///< `response_batch_size` apart.
    Real rss;
    Real tss;  ///< About the mean, if the design has a constant.
  };

  /// `design` must have come from `gram` in double-words. Its response plays no part.
  void reset(const GramMatrix<Real>& gram, const Solution<Real>& design, Real data_epsilon) {
    size_ = layout_.dense = design.size;
    scaling_ = gram.scaling;
    to_effects_.assign_zeros(size_ * size_);
    to_estimates_.assign_zeros(size_ * size_);
    precisions_.assign_zeros(size_);
    constant_ = design.constant.value_or(0);
    if (design.constant) {
      inverse_constant_sum_ = 1 / gram(constant_, constant_).hi;
      rounding_factor_ = 16 * data_epsilon * data_epsilon / inverse_constant_sum_;
    }
    error_growth_ = root(estimate_error(design, 0).inverse_norm());
    for (std::size_t j = 0; j < size_; ++j) {
      if (design.columns[j].aliased()) continue;
      precisions_[j] = 1 / design.columns[j].unit_variance;
      const Real inverse_norm = root(design.columns[j].inverse_pivot);
      for (std::size_t k = 0; k <= j; ++k) {
        to_effects_[j * size_ + k] = design.inverse_factor_at(j, k) * inverse_norm;
        to_estimates_[k * size_ + j] = design.unshifted_inverse_factor_at(j, k) * inverse_norm;
      }
    }
  }

  /// The bound on |V| of ErrorEstimate.
  Real inverse_norm() const { return error_growth_ * error_growth_; }

  /// Fits up to `response_batch_size` responses in working precision, and calls `accept(k, result)`
  /// for each one that meets the tolerance. The source's dense columns are the design's and then
  /// the responses, which are not scaled. It must have at least `widest_vector` rows, and its
  /// weights must need no scale. `packed` and `scratch` belong to the calling thread.
  template <std::invocable<std::size_t, const Result&> Accept>
  void solve(const RowSource<Real>& source, TileReader<Real>& reader, InstructionSet set,
             PackedTile<Real>& packed, Buffer<Real>& scratch, Accept accept) const {
    const std::size_t count = source.layout().dense - size_;
    assert(source.rows() >= widest_vector && count <= stride);
    scratch.assign_zeros((round_up(size_, block_side) + 2 * size_) * stride);
    Real* const effects = scratch.data();
    Real* const estimates = effects + size_ * stride;
    Real* const products = estimates + size_ * stride;
    Row shifts{};  // A response's first value, which keeps a large mean from cancelling.
    Row sums_of_squares{};
    packed.prepare(layout_, scaling_, set, size_);
    for (std::size_t first = 0; first < source.rows();) {
      const Tile<Real> tile = reader.read(first, get_next_row_count(source.rows() - first));
      const Real* const* const responses = tile.columns.data() + size_;
      if (first == 0 && source.layout().constant == 0) {
        for (std::size_t k = 0; k < count; ++k) shifts[k] = responses[k][0];
      }
      packed.load({tile.rows, tile.columns});
      dispatch(set, ResponseKernel<Real>{packed.column(0), size_, tile.rows, responses, count,
                                         shifts.data(), tile.weights, products, stride,
                                         sums_of_squares.data()});
      first += tile.rows;
    }
    const std::size_t length = round_up(count, widest_vector);
    const auto multiply = [&](SplitPointer<const Real> factors, SplitPointer<const Real> from,
                              SplitPointer<Real> to) {
      dispatch(set, CombineKernel<Real>{to, size_, from, size_, stride, length, factors, size_});
    };
    multiply({to_effects_.data()}, {products}, {effects});
    multiply({to_estimates_.data()}, {effects}, {estimates});
    for (std::size_t k = 0; k < count && size_ > 0; ++k) estimates[k] += shifts[k];
    const auto [ess, min_partial] = sum_effects(effects, estimates);
    const Real sum_error = estimate_in_place_error<Real>(source.rows(), set);
    for (std::size_t k = 0; k < count; ++k) {
      const Real total = sums_of_squares[k];
      const Real rss = total - ess[k];
      const auto error = ErrorEstimate<Real>::for_exact_design(sum_error, error_growth_, total, rss,
                                                               min_partial[k]);
      if (is_finite(total) && total < max_sum_of_squares<Real> &&
          total > 1 / max_sum_of_squares<Real> && rss > rounding_factor_ * shifts[k] * shifts[k] &&
          error.meets_tolerance()) {
        const Real sum = size_ > 0 ? products[constant_ * stride + k] : 0;
        accept(k, Result{estimates + k, rss, total - sum * sum * inverse_constant_sum_});
      }
    }
  }

 private:
  static constexpr std::size_t stride = response_batch_size;
  using Row = std::array<Real, stride>;

  /// For each response, t't and the least partial sum of squares.
  std::array<Row, 2> sum_effects(const Real* effects, const Real* estimates) const {
    Row ess{};
    Row minimum;
    minimum.fill((std::numeric_limits<Real>::max)());
    for (std::size_t j = 0; j < size_; ++j) {
      const Real precision = precisions_[j];
      if (precision == 0) continue;
      // A loop of fixed length becomes vector instructions even at -O2.
      for (std::size_t k = 0; k < stride; ++k) {
        const Real partial = estimates[j * stride + k] * estimates[j * stride + k] * precision;
        ess[k] += effects[j * stride + k] * effects[j * stride + k];
        minimum[k] = partial < minimum[k] ? partial : minimum[k];
      }
    }
    return {ess, minimum};
  }

  std::size_t size_ = 0;
  TileLayout layout_;
  Scaling<Real> scaling_;
  Buffer<Real> to_effects_;    ///< D^(-1/2) W, by rows.
  Buffer<Real> to_estimates_;  ///< Its transpose, for the unshifted columns.
  Buffer<Real> precisions_;    ///< 1 / V_jj, or 0 for an aliased column.
  std::size_t constant_ = 0;
  Real inverse_constant_sum_ = 0;  ///< 0 if no column is constant.
  /// Times the square of a response's shift, the sum of squares that its rounding accounts for.
  Real rounding_factor_ = 0;
  Real error_growth_ = 0;  ///< sqrt(|V|).
};

}  // namespace mlr::detail
