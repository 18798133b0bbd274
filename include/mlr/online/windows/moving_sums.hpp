#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstddef>

#include <mlr/online/windows/row_ring.hpp>
#include <mlr/online/windows/window_gram.hpp>

namespace mlr::detail {

/// The slots of a moving window of w rows. A suffix sum for every row would take w p^2 numbers, so
/// a long window keeps one checkpoint for each block of at least sqrt(w) rows, and expands a block
/// when the start of the window reaches it.
struct BlockLayout {
  std::size_t block_size;
  std::size_t block_count;

  BlockLayout(const WindowShape& shape, std::size_t capacity) {
    constexpr std::size_t cache_size = 32'768;
    const auto balanced = static_cast<std::size_t>(std::sqrt(static_cast<double>(capacity)));
    block_size = std::clamp(cache_size / shape.matrix_size(), balanced, capacity);
    block_count = (capacity - 1) / block_size + 1;
  }

  static std::size_t checkpoint_slot(std::size_t block) { return block; }
  std::size_t suffix_slot(std::size_t rows) const { return block_count + rows - 1; }
  std::size_t back_slot() const { return block_count + block_size; }
  std::size_t get_slot_count() const { return back_slot() + 1; }
};

/// The Gram matrix of a moving window, by two-stack sliding-window aggregation (as described by
/// Tangwongsan, Hirzel and Schneider 2017, "Low-latency sliding-window aggregation in worst-case
/// constant time"). For a pivot m inside the window [a, b),
///
///   G(a, b) = G(a, m) + G(m, b),   G(a, b) = sum_{a <= i < b} w_i z_i z_i'.
///
/// The front stack holds the suffix sums G(i, m), and the back stack is the running sum G(m, b).
/// When a reaches m, the pivot moves to b and the suffix sums are rebuilt. Nothing is subtracted,
/// so an expired row leaves no rounding error. The sums are updated lazily, at an amortised cost of
/// three additions for each row.
template <SolverNumber Number>
class MovingSums {
 public:
  using Real = RealOf<Number>;

  MovingSums(const WindowShape& shape, std::size_t capacity)
      : layout_(shape, capacity), sums_(shape, layout_.get_slot_count()) {}

  /// `rows` must be the same ring in every call, and not empty. The view lasts until the next call.
  WindowGram<Number> update_gram(const RowRing<Real>& rows) {
    assert(rows.size() > 0);
    const bool stale = rows.begin() >= pivot_;
    if (stale) rebuild(rows);
    for (; end_ < rows.end(); ++end_) add_row(rows, end_, layout_.back_slot(), layout_.back_slot());
    const WindowGram<Number> gram = get_gram(rows);
    // In working precision a poor shift shows in the error estimate, so it can wait for a rebuild.
    if (!is_double_word<Number> && !stale && gram.is_in_range()) return gram;
    if (is_scaling_valid(gram, rows)) return gram;
    rows.estimate_scaling(sums_.scaling);
    rebuild(rows);
    return get_gram(rows);
  }

 private:
  void add_row(const RowRing<Real>& rows, std::size_t row, std::size_t from, std::size_t to) {
    sums_.add(rows[row], sums_.scaled_weight(rows.weight(row)), from, to);
  }

  void rebuild(const RowRing<Real>& rows) {
    pivot_ = end_ = rows.end();
    sums_.clear(layout_.back_slot());
    for (std::size_t i = 0; i < (rows.size() - 1) / layout_.block_size * layout_.block_size; ++i) {
      const std::size_t to = BlockLayout::checkpoint_slot(i / layout_.block_size + 1);
      add_row(rows, pivot_ - 1 - i, i % layout_.block_size == 0 ? to - 1 : to, to);
    }
    expand_block(rows);
  }

  /// Computes the suffix sums of the block in which the window starts.
  void expand_block(const RowRing<Real>& rows) {
    const std::size_t block = (pivot_ - rows.begin() - 1) / layout_.block_size;
    block_end_ = pivot_ - block * layout_.block_size;
    std::size_t from = BlockLayout::checkpoint_slot(block);
    for (std::size_t count = 1; count <= block_end_ - rows.begin(); ++count) {
      add_row(rows, block_end_ - count, from, layout_.suffix_slot(count));
      from = layout_.suffix_slot(count);
    }
  }

  WindowGram<Number> get_gram(const RowRing<Real>& rows) {
    if (rows.begin() >= block_end_) expand_block(rows);
    return sums_.sum(layout_.suffix_slot(block_end_ - rows.begin()), layout_.back_slot(),
                     rows.size());
  }

  bool is_scaling_valid(const WindowGram<Number>& gram, const RowRing<Real>& rows) const {
    Real total = 0;
    for (std::size_t j = 0; j < gram.size(); ++j) {
      const Real sum_of_squares = gram.unshifted_sum_of_squares(j);
      total += sum_of_squares;
      if (sum_of_squares < 1 / max_sum_of_squares<Real> && !rows.is_all_zeros(j)) return false;
      if (sums_.shape().intercept && j > 0 && gram.is_off_centre(j)) return false;
    }
    return is_finite(total) && total < max_sum_of_squares<Real>;
  }

  BlockLayout layout_;
  WindowSums<Number> sums_;
  std::size_t pivot_ = 0;
  std::size_t block_end_ = 0;  ///< Just past the last row of the expanded block.
  std::size_t end_ = 0;        ///< Just past the last row that is summed.
};

}  // namespace mlr::detail
