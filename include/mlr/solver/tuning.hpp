#pragma once

#include <cstddef>

#include <mlr/core/scalar.hpp>

// Every tunable threshold of the solver, with its reason. The accuracy thresholds are validated by
// the sweep in tests/accuracy, and the others by the benchmarks. A "cost" is a rough count of
// multiplications. Constants that an error bound implies are beside that bound instead.
namespace mlr::detail {

// Accuracy.

/// The relative error that Method::automatic accepts: 1e-11 for double, the documented 11 digits.
template <Scalar Real>
inline constexpr Real accepted_error = 45'000 * epsilon<Real>;

/// The relative error above which no result is reported: the documented six digits.
template <Scalar Real>
inline constexpr Real max_reported_error = 1e-6;

/// Up to this many cells of data a second pass is cheap, so the error estimate makes no allowance
/// for sums that cancel.
inline constexpr std::size_t max_small_fit_cells = 1 << 16;

/// The partial sums of uncorrelated columns stay small, and so do their rounding errors. The error
/// of such a sum is taken to be this fraction of that of a sum of squares.
template <Scalar Real>
inline constexpr Real cancelling_sum_fraction = Real{1} / 32;

/// Weighting rounds each product again. In a small fit one row may dominate, so that this does not
/// average out, and the error of a sum is multiplied by this factor.
inline constexpr int weighted_error_factor = 3;

/// Rows that cannot be read again must meet `accepted_error` by this factor before later ones are
/// summed in double-words, which leaves room for the condition number to grow 32-fold.
inline constexpr double stream_margin = 1024;

/// The default rank tolerance for a frame's columns, relative to their centred norms. It is R's,
/// and detects a rounded copy of a column, such as a unit conversion saved to ten digits.
inline constexpr double default_rank_tolerance = 1e-7;

// The choice of algorithm.

/// Below this cost, a fit through a formula starts in double-words: the extra work is small beside
/// that of evaluating the formula, and it never needs a second pass for lack of precision.
inline constexpr std::size_t small_fit_cost = 2'000'000;

/// Iterative refinement is tried from this many dense columns on. With fewer, a pass in
/// double-words costs little more than reading the rows.
inline constexpr std::size_t min_refinement_columns = 24;

/// A factor is absorbed from this many levels on. With fewer, the dense factorization is as fast.
inline constexpr std::size_t min_absorbed_levels = 128;

/// The most columns, counting the response, that are summed in place when their number is known
/// only at run time. Beyond it, packed tiles use the registers better.
inline constexpr std::size_t max_in_place_columns = 11;

/// The same for a number known at compile time. It is the limit of MLR_UNROLL.
inline constexpr std::size_t max_unrolled_columns = 16;

// Scales and shifts.

/// Sums of squares between this and its inverse leave room for the products of the error estimate
/// and for the low words of quad-words.
template <Scalar Real>
inline constexpr Real max_sum_of_squares = 0x1p240;

/// A column whose magnitude is between this and its inverse keeps the scale 1.
template <Scalar Real>
inline constexpr Real max_unscaled_magnitude = 0x1p30;

/// Scales and shifts are estimated from evenly spaced blocks of rows: one for each tile, within
/// these limits. A block is one cache line of a column.
inline constexpr std::size_t sample_block_rows = 8;
inline constexpr std::size_t min_sample_blocks = 2;
inline constexpr std::size_t max_sample_blocks = 8;

/// A column is shifted if its mean exceeds this multiple of its range. In working precision any
/// shift that saves bits will do. A shift is exact for values within a factor of two of it, which
/// needs a small margin if every row was seen, and a wide one for a sample.
inline constexpr double min_shift_ratio = 0.25;
inline constexpr double min_exact_shift_ratio = 3;
inline constexpr double min_sampled_exact_shift_ratio = 64;

/// A shift that multiplies a sum of squares by more than this has cost four bits of the column, so
/// the sample was not representative.
inline constexpr int max_shift_growth = 256;

// Tiles and threads.

/// The rows that are read at once. A column of a tile takes 2 kB, so a dozen stay in the L1 cache.
inline constexpr std::size_t tile_rows = 256;

/// A chunk of tiles is long enough to amortize its merge, and short enough to balance the threads
/// and to keep its sum accurate in working precision.
inline constexpr std::size_t min_chunk_tiles = 4;
inline constexpr std::size_t max_chunk_tiles = 64;
inline constexpr std::size_t preferred_chunk_count = 32;

/// The cost of reading a row.
inline constexpr std::size_t row_read_cost = 64;

/// The least cost for each thread: about twice that of starting one.
inline constexpr std::size_t min_thread_cost = 3'000'000;

/// The same for sums in place, as chunks times columns.
inline constexpr std::size_t min_thread_column_chunks = 16;

// Blocking.

/// Arrays up to this size are stored inside their Buffer. Small fits have many short arrays, and
/// would spend most of their time allocating them. It holds the solution of seven coefficients.
inline constexpr std::size_t inline_buffer_bytes = 576;

/// The columns that CrossKernel keeps in the L1 cache while it streams the others past them.
inline constexpr std::size_t cached_tile_columns = 12;

/// The columns that ApplyKernel reads at once. More streams than this defeat the prefetchers.
inline constexpr std::size_t max_streamed_columns = 11;

/// The rows of the LDL' factorization that share each pass over the rows above them.
inline constexpr std::size_t ldlt_block_rows = 4;

/// The columns of its triangular factor that are updated at once: four vectors, as in
/// CombineKernel.
inline constexpr std::size_t ldlt_block_columns = 32;

/// The absorbed levels that share each pass over the Schur complement.
inline constexpr std::size_t level_batch_size = 32;

/// The responses of a FixedDesign that share each packed tile in working precision.
inline constexpr std::size_t response_batch_size = 64;

/// The fewest that share a factorization in double-words. Each one enlarges it, so a batch has as
/// many responses as the design has columns, but at least this many.
inline constexpr std::size_t min_double_word_batch_size = 16;

}  // namespace mlr::detail
