#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/parallel.hpp>
#include <mlr/solver/gram/accumulator.hpp>
#include <mlr/solver/gram/quad_word_sums.hpp>
#include <mlr/solver/kernels/cross.hpp>
#include <mlr/solver/kernels/householder.hpp>
#include <mlr/solver/kernels/rounding_errors.hpp>

namespace mlr::detail {

template <Scalar Real, SolverFeatures Features>
void Accumulator<Real, Features>::use_arena(Arena& arena) {
  arena.attach(worker_.tile, worker_.rounding_errors, worker_.norms, worker_.triangle,
               chunk_sums_.dense, chunk_sums_.quad_words);
}

template <Scalar Real, SolverFeatures Features>
bool Accumulator<Real, Features>::accumulate(const RowSource<Real>& source,
                                             TileReader<Real>& reader, const Pass<Real>& pass,
                                             GramMatrix<Real>& gram) {
  start(source.layout(), pass, gram);
  // Long chunks cost accuracy only in working precision, and save merges of large tables.
  const Chunks chunks(source.rows(),
                      width_ * width_ / 2 + 8 * width_ + 64 * layout_->indicator_blocks.size(),
                      in_double_words() || in_quad_words() ? indicator_blocks_.size() / 2 : 0);
  if constexpr (Features.formulas) {
    if (in_quad_words()) indicator_blocks_.clear();
    is_single_chunk_ = chunks.count() == 1;
    indicator_total_.assign_zeros(is_single_chunk_ ? 0 : indicator_blocks_.size());
  }
  bool finite = true;
  if (const std::size_t workers = chunks.workers(pass.threads); workers > 1) {
    finite = add_in_parallel(source, chunks, workers, gram);
  } else {
    prepare(worker_);
    prepare(chunk_sums_);
    for (std::size_t chunk = 0; chunk < chunks.count() && finite; ++chunk) {
      add_chunk(chunks, chunk, reader, worker_, chunk_sums_);
      finite = merge(chunk_sums_, gram);
    }
  }
  if constexpr (Features.formulas) {
    if (indicator_blocks_.size() > 0) {
      // Moving the sums frees them, to make room for the factorization.
      const NumberArray<DoubleWord<Real>> sums =
          std::move(is_single_chunk_ ? chunk_sums_.indicator_blocks : indicator_total_);
      indicator_blocks_.write(sums, gram);
    }
  }
  for (std::size_t j = 0; j < pass_.count_leading_columns(); ++j) {
    for (std::size_t i = 0; i <= j; ++i) gram.set(i, j, (*pass.leading_block)(i, j));
  }
  for (std::size_t j = width_; j < gram.size(); ++j) finite = finite && is_finite(gram(j, j).hi);
  return finite;
}

template <Scalar Real, SolverFeatures Features>
void Accumulator<Real, Features>::start(const TileLayout& layout, const Pass<Real>& pass,
                                        GramMatrix<Real>& gram) {
  assert(pass.scaling != nullptr &&
         (pass.arithmetic == Arithmetic::refined) == (pass.residual != nullptr));
  assert(Features.formulas || layout.indicator_blocks.empty());
  assert(Features.options || pass.arithmetic != Arithmetic::householder);
  layout_ = &layout;
  pass_ = pass;
  width_ = is_householder() ? layout.raw_columns() : layout.dense;
  if constexpr (Features.formulas) {
    is_householder() ? indicator_blocks_.clear() : indicator_blocks_.reset(layout);
  }
  gram.reset(layout.raw_columns(), pass.diagonal);
  gram.arithmetic = in_quad_words() ? Arithmetic::twice : pass.arithmetic;
  if (in_quad_words()) gram.add_quad_words();
  gram.working_error = estimate_summation_error<Real>(tile_rows / lane_count<Real>(pass.set));
  gram.scaling.weight_scale = pass.scaling->weight_scale;
  layout.for_each_column([&](std::size_t j, ColumnRange raw) {
    for (std::size_t k = raw.first; k < raw.end(); ++k) {
      gram.scaling.scales[k] = pass.scaling->scales[j];
      gram.scaling.shifts[k] = pass.scaling->shifts[j];
    }
  });
}

template <Scalar Real, SolverFeatures Features>
MLR_NOINLINE void Accumulator<Real, Features>::prepare(Worker& worker) const {
  const std::size_t padded = round_up(width_, block_side);
  worker.tile.prepare(*layout_, *pass_.scaling, pass_.set, width_);
  if (in_double_words()) worker.norms.resize(padded);
  if (is_householder()) worker.triangle.assign_zeros(padded * width_);
}

template <Scalar Real, SolverFeatures Features>
MLR_NOINLINE void Accumulator<Real, Features>::prepare(ChunkSums& sums) const {
  sums.weight_totals = {};
  if (in_quad_words()) {
    sums.quad_words.reset(layout_->raw_columns(), pass_.diagonal);
    sums.quad_words.add_quad_words();
    return;
  }
  sums.dense.assign_zeros(block_storage(width_) * (in_double_words() ? 2 : 1));
  if constexpr (Features.formulas) sums.indicator_blocks.assign_zeros(indicator_blocks_.size());
}

template <Scalar Real, SolverFeatures Features>
bool Accumulator<Real, Features>::add_in_parallel(const RowSource<Real>& source,
                                                  const Chunks& chunks, std::size_t workers,
                                                  GramMatrix<Real>& gram) {
  // Each is prepared by the thread that first uses it, which distributes the page faults.
  struct Thread {
    std::unique_ptr<TileReader<Real>> reader;
    Worker worker;
  };
  std::vector<Thread> threads(workers);
  std::vector<ChunkSums> slots(get_slot_count(workers));
  std::atomic<bool> finite = true;
  ordered_reduce(
      chunks.count(), workers,
      [&](std::size_t chunk, std::size_t worker, std::size_t slot) {
        Thread& thread = threads[worker];
        if (!thread.reader) {
          thread.reader = source.make_reader();
          prepare(thread.worker);
        }
        if (chunk < slots.size()) prepare(slots[slot]);
        if (finite) add_chunk(chunks, chunk, *thread.reader, thread.worker, slots[slot]);
      },
      [&](std::size_t slot) { finite = merge(slots[slot], gram); });
  return finite;
}

template <Scalar Real, SolverFeatures Features>
MLR_NOINLINE void Accumulator<Real, Features>::add_chunk(const Chunks& chunks, std::size_t chunk,
                                                         TileReader<Real>& reader, Worker& worker,
                                                         ChunkSums& sums) const {
  chunks.for_each_tile(chunk, [&](std::size_t first, std::size_t count) {
    add_tile(reader.read(first, count), worker, sums);
  });
  if constexpr (Features.options) {
    if (is_householder()) add_triangle_product(worker, sums);
  }
}

template <Scalar Real, SolverFeatures Features>
void Accumulator<Real, Features>::add_tile(const Tile<Real>& rows, Worker& worker,
                                           ChunkSums& sums) const {
  PackedTile<Real>& tile = worker.tile;
  if (in_quad_words()) {
    tile.load({rows.rows, rows.columns, rows.codes});
    sums.weight_totals += sum_row_weights(rows.weights, rows.rows);
    add_quad_word_sums<Features>(tile, rows.weights, pass_.scaling->weight_scale, pass_.set,
                                 sums.quad_words);
    return;
  }
  sums.weight_totals += tile.load(rows);
  if constexpr (Features.options) {
    if (is_householder()) {
      tile.expand_indicators();
      return dispatch(pass_.set, HouseholderKernel<Real>{tile.column(0), tile.padded_rows(), width_,
                                                         worker.triangle.data()});
    }
  }
  std::size_t first_column = pass_.count_leading_columns();
  if (pass_.arithmetic == Arithmetic::refined) {
    first_column = layout_->response();
    alignas(cache_line) std::array<Real, tile_rows> residuals;
    pass_.residual->apply(*layout_, rows, pass_.set, residuals.data());
    tile.replace(first_column, residuals.data());
  }
  add_dense(worker, tile.padded_rows(), first_column, rows.columns, sums);
  add_indicator_blocks(tile, tile, worker, sums);
  if (pass_.arithmetic == Arithmetic::twice && has_rounding_errors(rows, worker)) {
    add_rounding_errors(rows, worker, sums);
  }
}

template <Scalar Real, SolverFeatures Features>
void Accumulator<Real, Features>::add_dense(Worker& worker, std::size_t rows,
                                            std::size_t first_column,
                                            std::span<const Real* const> origins,
                                            ChunkSums& sums) const {
  const auto add = [&]<SolverNumber Number>(Number /*precision*/) {
    dispatch<Features.options>(
        pass_.set, CrossKernel<Number>{worker.tile.column(0), rows, width_, first_column,
                                       get_dense_sums(sums), worker.norms.data(), origins});
  };
  in_double_words() ? add(DoubleWord<Real>{}) : add(Real{});
}

template <Scalar Real, SolverFeatures Features>
void Accumulator<Real, Features>::add_indicator_blocks(const PackedTile<Real>& left,
                                                       const PackedTile<Real>& right,
                                                       Worker& worker, ChunkSums& sums) const {
  if constexpr (Features.formulas) {
    if (indicator_blocks_.size() == 0) return;
    indicator_blocks_.add(left, right, pass_.set, worker.transposed, sums.indicator_blocks.data());
  }
}

/// Whether packing may have rounded the tile. `worker.norms` must be those of its columns.
template <Scalar Real, SolverFeatures Features>
bool Accumulator<Real, Features>::has_rounding_errors(const Tile<Real>& rows,
                                                      const Worker& worker) const {
  if (rows.weights != nullptr) return pass_.exact_weighting;
  // A shift is exact for values within a factor of two of it, which a sample cannot guarantee.
  for (std::size_t j = 0; j < width_; ++j) {
    const Real shift = std::abs(pass_.scaling->shifts[j]);
    if (shift != 0 && 2 * worker.norms[j] > shift) return true;
  }
  return false;
}

/// Corrects the sums for that rounding; see kernels/rounding_errors.hpp.
template <Scalar Real, SolverFeatures Features>
void Accumulator<Real, Features>::add_rounding_errors(Tile<Real> rows, Worker& worker,
                                                      ChunkSums& sums) const {
  PackedTile<Real>& tile = worker.tile;
  PackedTile<Real>& errors = worker.rounding_errors;
  std::array<Real, tile_rows> ones;
  if (rows.weights == nullptr) {
    ones.fill(1);
    rows.weights = ones.data();
    tile.load(rows);
  }
  errors.prepare(*layout_, *pass_.scaling, pass_.set, width_);
  errors.load_rounding_errors(tile, 1);
  dispatch<Features.options>(
      pass_.set,
      CrossErrorKernel<Real>{tile.column(0), errors.column(0), tile.padded_rows(), width_,
                             pass_.count_leading_columns(), get_dense_sums(sums).lo});
  if (!Features.formulas || indicator_blocks_.size() == 0) return;
  if (indicator_blocks_.has_values()) {
    add_indicator_blocks(tile, errors, worker, sums);
  } else {
    // An indicator's only error is that of the root weight, which the other factor can carry too.
    errors.load_rounding_errors(tile, 2);
  }
  add_indicator_blocks(errors, tile, worker, sums);
}

/// Adds R'R in double-words, and clears R. That holds all that R does, so the chunks of QR are
/// merged, and its rank is decided, as for the other methods.
template <Scalar Real, SolverFeatures Features>
void Accumulator<Real, Features>::add_triangle_product(Worker& worker, ChunkSums& sums) const {
  const std::size_t padded = round_up(width_, block_side);
  for (std::size_t first = 0; first < width_; first += tile_rows) {
    const std::size_t count = (std::min)(tile_rows, width_ - first);
    const std::size_t rows = round_up(count, widest_vector);
    for (std::size_t j = 0; j < width_; ++j) {
      Real* const column = worker.tile.column(j);
      for (std::size_t i = 0; i < rows; ++i) {
        column[i] = i < count ? std::exchange(worker.triangle[(first + i) * padded + j], 0) : 0;
      }
    }
    add_dense(worker, rows, 0, {}, sums);
  }
}

/// Adds a chunk to `gram` and clears it. Returns whether the dense sums are still finite.
template <Scalar Real, SolverFeatures Features>
MLR_NOINLINE bool Accumulator<Real, Features>::merge(ChunkSums& sums, GramMatrix<Real>& gram) {
  if (in_quad_words()) {
    for_each_stored(gram, [&](std::size_t i, std::size_t j) {
      gram.set_quad_word(i, j, gram.get_quad_word(i, j) + sums.quad_words.get_quad_word(i, j));
      sums.quad_words.set_quad_word(i, j, {});
    });
  } else {
    dispatch(pass_.set,
             MergeKernel<Real>{gram.blocks(), get_dense_sums(sums), block_storage(width_)});
  }
  if (Features.formulas && indicator_blocks_.size() > 0 && !is_single_chunk_) {
    dispatch(pass_.set, MergeKernel<Real>{indicator_total_.data(), sums.indicator_blocks.data(),
                                          indicator_blocks_.size()});
  }
  gram.weight_totals += std::exchange(sums.weight_totals, {});
  for (std::size_t j = 0; j < width_; ++j) {
    if (!is_finite(gram(j, j).hi)) return false;
  }
  return is_finite(gram.weight_totals.log_weights);
}

MLR_INSTANTIATE(SOLVER, class Accumulator<double>);

}  // namespace mlr::detail
