#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>

#include <mlr/core/parallel.hpp>
#include <mlr/solver/kernels/simd.hpp>
#include <mlr/solver/tuning.hpp>

namespace mlr::detail {

/// How many of the `remaining` rows to read next, for a kernel that reads unpadded vectors: at most
/// `max_count`, and so that the last read is never shorter than a vector.
constexpr std::size_t get_next_row_count(std::size_t remaining, std::size_t max_count = tile_rows) {
  return remaining <= max_count ? remaining : (std::min)(max_count, remaining - widest_vector);
}

/// Partitions rows into the chunks that threads take. They depend on the size of the problem alone,
/// so that sums are formed in one order whatever the number of threads.
class Chunks {
 public:
  /// `cost` is roughly the number of multiplications for each row. A chunk has at least
  /// `min_rows` rows, rounded down to whole tiles.
  Chunks(std::size_t rows, std::size_t cost, std::size_t min_rows = 0)
      : rows_(rows),
        length_(tile_rows * (std::max)(std::clamp(rows / (tile_rows * preferred_chunk_count),
                                                  min_chunk_tiles, max_chunk_tiles),
                                       min_rows / tile_rows)),
        max_workers_((std::min)(count(), rows * (cost + row_read_cost) / min_thread_cost)) {}

  std::size_t count() const { return (rows_ + length_ - 1) / length_; }
  std::size_t workers(int threads) const { return choose_worker_count(threads, max_workers_); }

  /// Calls `visit(first_row, row_count)` for each tile of a chunk.
  template <std::invocable<std::size_t, std::size_t> Visit>
  void for_each_tile(std::size_t chunk, Visit visit) const {
    const std::size_t end = (std::min)(rows_, (chunk + 1) * length_);
    for (std::size_t first = chunk * length_; first < end; first += tile_rows) {
      visit(first, (std::min)(tile_rows, end - first));
    }
  }

 private:
  std::size_t rows_;
  std::size_t length_;
  std::size_t max_workers_;
};

}  // namespace mlr::detail
