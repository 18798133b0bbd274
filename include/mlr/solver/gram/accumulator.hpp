#pragma once

#include <cstddef>
#include <span>

#include <mlr/solver/features.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/gram/indicator_block_sums.hpp>
#include <mlr/solver/rows/chunks.hpp>
#include <mlr/solver/rows/linear_form.hpp>
#include <mlr/solver/rows/packed_tile.hpp>

namespace mlr::detail {

/// The parameters of one pass over rows.
template <Scalar Real>
struct Pass {
  /// Of the tile columns. For `Arithmetic::quad_word`, every shift must be exact.
  const Scaling<Real>* scaling = nullptr;
  Arithmetic arithmetic = Arithmetic::twice;
  InstructionSet set = InstructionSet::portable;  ///< From `resolve_instruction_set`.
  int threads = 1;
  /// For `Arithmetic::refined`: this combination of raw columns replaces the response, and only
  /// its own cross-products are sure to be summed.
  const LinearForm<Real>* residual = nullptr;
  ColumnRange diagonal{};  ///< See GramMatrix::reset.
  /// The Gram matrix of the leading dense columns, with the same scaling, if it was summed before.
  /// The other columns are then responses, whose products with each other may be left out.
  const GramMatrix<Real>* leading_block = nullptr;
  /// For `Arithmetic::twice`: whether to correct for the rounding of weighted values. It is not
  /// worth its cost where the weights are themselves rounded.
  bool exact_weighting = true;

  std::size_t count_leading_columns() const { return leading_block ? leading_block->size() : 0; }
};

/// Computes G = Z'Z in one pass, where Z holds the scaled, shifted and weighted raw columns.
///
/// The summation is blocked: rows are added in the lanes of a vector, tiles into the sums of their
/// chunk, and chunks into G, in double-words and in order. So the rounding error does not grow with
/// the number of rows, and the bits do not depend on the number of threads.
template <Scalar Real, SolverFeatures Features = all_features>
class Accumulator {
 public:
  void use_arena(Arena& arena);

  /// Overwrites `gram`. `reader` is used if one thread does the work. Returns false if a sum is not
  /// finite: the rows hold NaN or infinity, or the scaling does not suit them.
  bool accumulate(const RowSource<Real>& source, TileReader<Real>& reader, const Pass<Real>& pass,
                  GramMatrix<Real>& gram);

 private:
  /// The scratch space of one thread.
  struct alignas(cache_line) Worker {
    PackedTile<Real> tile;
    PackedTile<Real> rounding_errors;
    Buffer<Real> norms;
    Buffer<Real> triangle;  ///< R of Householder QR.
    Buffer<Real> transposed;
  };

  /// The sums of one chunk.
  struct alignas(cache_line) ChunkSums {
    Buffer<Real> dense;
    NumberArray<DoubleWord<Real>> indicator_blocks;
    GramMatrix<Real> quad_words;  ///< In place of the above, for `Arithmetic::quad_word`.
    WeightTotals<Real> weight_totals;
  };

  bool is_householder() const {
    return Features.options && pass_.arithmetic == Arithmetic::householder;
  }
  bool in_double_words() const { return pass_.arithmetic == Arithmetic::twice || is_householder(); }
  bool in_quad_words() const { return pass_.arithmetic == Arithmetic::quad_word; }

  SplitPointer<Real> get_dense_sums(ChunkSums& sums) const {
    Real* const hi = sums.dense.data();
    return {hi, in_double_words() ? hi + block_storage(width_) : nullptr};
  }

  void start(const TileLayout& layout, const Pass<Real>& pass, GramMatrix<Real>& gram);
  void prepare(Worker& worker) const;
  void prepare(ChunkSums& sums) const;
  bool add_in_parallel(const RowSource<Real>& source, const Chunks& chunks, std::size_t workers,
                       GramMatrix<Real>& gram);
  void add_chunk(const Chunks& chunks, std::size_t chunk, TileReader<Real>& reader, Worker& worker,
                 ChunkSums& sums) const;
  void add_tile(const Tile<Real>& rows, Worker& worker, ChunkSums& sums) const;
  void add_dense(Worker& worker, std::size_t rows, std::size_t first_column,
                 std::span<const Real* const> origins, ChunkSums& sums) const;
  void add_indicator_blocks(const PackedTile<Real>& left, const PackedTile<Real>& right,
                            Worker& worker, ChunkSums& sums) const;
  bool has_rounding_errors(const Tile<Real>& rows, const Worker& worker) const;
  void add_rounding_errors(Tile<Real> rows, Worker& worker, ChunkSums& sums) const;
  void add_triangle_product(Worker& worker, ChunkSums& sums) const;
  bool merge(ChunkSums& sums, GramMatrix<Real>& gram);

  const TileLayout* layout_ = nullptr;
  Pass<Real> pass_;
  std::size_t width_ = 0;  ///< The number of columns that the dense kernels see.
  IndicatorBlockSums<Real> indicator_blocks_;
  /// The indicator blocks' sums can outweigh the data, so those of a single chunk are not copied.
  bool is_single_chunk_ = false;
  NumberArray<DoubleWord<Real>> indicator_total_;
  Worker worker_;
  ChunkSums chunk_sums_;
};

}  // namespace mlr::detail

#include <mlr/solver/gram/impl/accumulator.hpp>
