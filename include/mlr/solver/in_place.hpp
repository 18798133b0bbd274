#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/parallel.hpp>
#include <mlr/solver/accuracy/escalation.hpp>
#include <mlr/solver/features.hpp>
#include <mlr/solver/kernels/triangle.hpp>
#include <mlr/solver/rows/chunks.hpp>
#include <mlr/solver/tuning.hpp>

// Step 1 of the escalation policy for a narrow matrix, whose columns are summed where they lie:
// sampling, shifting and packing them would take longer than the fit.
namespace mlr::detail {

/// Tiles are added in working precision within a chunk, and chunks with compensation.
inline constexpr std::size_t in_place_chunk_rows = max_chunk_tiles * tile_rows;

/// The output of TriangleKernel over some rows.
template <Scalar Real>
struct TriangleSums {
  std::array<Real, triangle_position(0, max_unrolled_columns) + widest_vector> sums;
  WeightTotals<Real> weight_totals;
};

/// Those sums as the Gram matrix of columns that are neither shifted nor scaled.
template <Scalar Real>
struct TriangleView {
  static constexpr Arithmetic arithmetic = Arithmetic::working;

  const Real* sums;
  std::size_t columns;
  WeightTotals<Real> weight_totals;
  Real working_error;

  std::size_t size() const { return columns; }
  static constexpr Real scale(std::size_t /*column*/) { return 1; }
  static constexpr Real shift(std::size_t /*column*/) { return 0; }
  static constexpr Real weight_scale() { return 1; }
  Real unshifted_sum_of_squares(std::size_t j) const { return sums[triangle_position(j, j)]; }

  DoubleWord<Real> operator()(std::size_t i, std::size_t j) const {
    return sums[triangle_position((std::min)(i, j), (std::max)(i, j))];
  }

  /// Whether all is finite, and no column needs a scale.
  template <std::size_t MaxSize>
  MLR_INLINE bool is_in_range() const {
    Real total = 0;
    Real minimum = max_sum_of_squares<Real>;
    for_bounded_range<MaxSize>(columns, [&](std::size_t j) MLR_INLINE_LAMBDA {
      total += unshifted_sum_of_squares(j);
      minimum = (std::min)(minimum, unshifted_sum_of_squares(j));
    });
    return is_finite(total + weight_totals.log_weights) && total <= max_sum_of_squares<Real> &&
           minimum >= 1 / max_sum_of_squares<Real>;
  }
};

/// Sets the sums to those of `count` rows from `first`.
template <Scalar Real>
using SumChunk =
    FunctionRef<void(TileReader<Real>&, std::size_t first, std::size_t count, TriangleSums<Real>&)>;

/// Adds every chunk but the first to `total`, in an order that does not depend on the threads.
template <Scalar Real>
MLR_NOINLINE void add_remaining_chunks(const RowSource<Real>& source, TileReader<Real>& reader,
                                       int threads, SumChunk<Real> sum_chunk,
                                       TriangleSums<Real>& total) {
  const std::size_t rows = source.rows();
  const std::size_t size = source.layout().dense;
  const auto sum = [&](TileReader<Real>& chunk_reader, std::size_t chunk,
                       TriangleSums<Real>& part) {
    const std::size_t first = (std::min)((chunk + 1) * in_place_chunk_rows, rows - widest_vector);
    sum_chunk(chunk_reader, first, get_next_row_count(rows - first, in_place_chunk_rows), part);
  };
  const std::size_t chunks = (rows - 1) / in_place_chunk_rows;
  const std::size_t workers =
      choose_worker_count(threads, chunks * size / min_thread_column_chunks);
  std::vector<TriangleSums<Real>> parts(workers > 1 ? chunks : 0);
  if (workers > 1) {
    parallel_for(chunks, workers, [&](std::size_t chunk, std::size_t /*worker*/) {
      sum(*source.make_reader(), chunk, parts[chunk]);
    });
  }
  decltype(total.sums) errors{};
  TriangleSums<Real> next;
  for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
    if (workers == 1) sum(reader, chunk, next);
    const TriangleSums<Real>& part = workers > 1 ? parts[chunk] : next;
    for (std::size_t k = 0; k < triangle_position(0, size); ++k) {
      add_double_word<Portable<Real>>(total.sums[k], errors[k], part.sums[k], 0);
    }
    total.weight_totals += part.weight_totals;
  }
}

/// Sets `result` to the sums of `count` rows from `first`, of `size` columns.
template <std::size_t MinSize, std::size_t MaxSize, bool AllowsPortable, Scalar Real,
          std::derived_from<TileReader<Real>> Reader>
MLR_INLINE void sum_in_place(Reader& reader, std::size_t size, std::size_t first, std::size_t count,
                             InstructionSet set, TriangleSums<Real>& result) {
  result.weight_totals = {};
  decltype(result.sums) next;
  const std::size_t sum_count = triangle_position(0, MinSize == MaxSize ? MaxSize : size);
  for (std::size_t done = 0; done < count;) {
    const Tile<Real> tile = reader.read(first + done, get_next_row_count(count - done));
    dispatch<AllowsPortable>(set, TriangleKernel<Real, MinSize, MaxSize>{
                                      tile.columns.data(), size, tile.rows, tile.weights,
                                      done == 0 ? result.sums.data() : next.data()});
    for (std::size_t k = 0; done > 0 && k < sum_count; ++k) result.sums[k] += next[k];
    result.weight_totals += sum_row_weights(tile.weights, tile.rows);
    done += tile.rows;
  }
}

/// Fits the last dense column of `source` on the others, of which `constant` is constant. Returns
/// false, and leaves `solution` unspecified, if the source or the options do not suit this method
/// or the result misses the tolerance. A solution of fixed `Size` starts no thread.
template <SolverFeatures Features, class Source, Scalar Real, std::size_t Size>
  requires std::derived_from<Source, RowSource<Real>>
MLR_INLINE bool try_solve_in_place(const Source& source, typename Source::Reader& reader,
                                   std::optional<std::size_t> constant,
                                   const SolverOptions& options, InstructionSet set,
                                   Solution<Real, Size>& solution) {
  if constexpr (std::same_as<Real, double> && Size <= max_unrolled_columns) {
    constexpr bool is_fixed = Size != dynamic_size;
    constexpr std::size_t min_size = is_fixed ? Size : 2;
    constexpr std::size_t max_size = is_fixed ? Size : max_in_place_columns;
    const std::size_t size = is_fixed ? Size : source.layout().dense;
    if (options.method != Method::automatic || options.tolerance || source.rows() < widest_vector ||
        size < min_size || size > max_size) {
      return false;
    }
    const std::size_t first_rows = get_next_row_count(source.rows(), in_place_chunk_rows);
    const Real sum_error = estimate_in_place_error<Real>(first_rows, set);
    TriangleSums<Real> total;
    sum_in_place<min_size, max_size, Features.options>(reader, size, 0, first_rows, set, total);
    // The first chunk is solved alone, so that a long pass is not wasted on data that need shifts.
    for (bool is_complete = first_rows == source.rows();; is_complete = true) {
      const TriangleView<Real> view{total.sums.data(), size, total.weight_totals, sum_error};
      if (!view.template is_in_range<max_size>()) break;
      LdltFactorization<Real, max_size> ldlt;
      const ErrorEstimate<Real> error =
          solve_tentatively(ldlt, view, {.constant = constant}, set, solution);
      if (is_complete) return error.meets_tolerance();
      if (error.has_zero_pivot() || !error.is_within(accepted_error<Real>)) break;
      const auto sum_chunk = [=](TileReader<Real>& chunk_reader, std::size_t first,
                                 std::size_t count, TriangleSums<Real>& part) {
        sum_in_place<min_size, max_size, Features.options>(chunk_reader, size, first, count, set,
                                                           part);
      };
      add_remaining_chunks<Real>(source, reader, is_fixed ? 1 : options.threads, sum_chunk, total);
    }
  }
  return false;
}

MLR_INSTANTIATE(SOLVER, void add_remaining_chunks(const RowSource<double>&, TileReader<double>&,
                                                  int, SumChunk<double>, TriangleSums<double>&));
MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet,
                                       const TriangleKernel<double, 2, max_in_place_columns>&));

}  // namespace mlr::detail
