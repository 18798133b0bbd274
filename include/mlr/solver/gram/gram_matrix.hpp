#pragma once

#include <algorithm>
#include <cassert>
#include <concepts>
#include <cstddef>
#include <utility>

#include <mlr/solver/accuracy/summation_error.hpp>
#include <mlr/solver/gram/column_map.hpp>
#include <mlr/solver/gram/scaling.hpp>
#include <mlr/solver/gram/shift.hpp>
#include <mlr/solver/gram/weight_totals.hpp>
#include <mlr/solver/kernels/cross.hpp>
#include <mlr/solver/numbers/buffer.hpp>
#include <mlr/solver/numbers/double_word.hpp>
#include <mlr/solver/numbers/quad_word.hpp>
#include <mlr/solver/options.hpp>

namespace mlr::detail {

/// A GramMatrix, or a view of sums in another layout.
template <class Gram, class Real>
concept GramMatrixOf = requires(const Gram& gram, std::size_t j) {
  { gram.size() } -> std::same_as<std::size_t>;
  { gram(j, j) } -> std::same_as<DoubleWord<Real>>;
  { gram.scale(j) * gram.shift(j) * gram.unshifted_sum_of_squares(j) } -> std::same_as<Real>;
  { gram.weight_scale() * gram.working_error } -> std::same_as<Real>;
  { gram.weight_totals } -> std::convertible_to<WeightTotals<Real>>;
  { gram.arithmetic } -> std::convertible_to<Arithmetic>;
};

/// The symmetric matrix G = Z'Z of the scaled, shifted and weighted columns, in double-words or
/// quad-words. It is a sufficient statistic: any model of these columns can be solved from it, at a
/// cost that does not depend on the number of rows.
template <Scalar Real>
class GramMatrix {
 public:
  Scaling<Real> scaling;
  WeightTotals<Real> weight_totals;
  Arithmetic arithmetic = Arithmetic::twice;  ///< The precision that the sums were formed in.
  /// The error of a sum that is formed in working precision, relative to its columns' norms.
  Real working_error = estimate_summation_error<Real>(0);

  void use_arena(Arena& arena) { arena.attach(scaling, sums_, low_sums_); }

  /// Becomes a copy of a view.
  template <GramMatrixOf<Real> View>
  void assign(const View& view) {
    reset(view.size());
    weight_totals = view.weight_totals;
    arithmetic = view.arithmetic;
    working_error = view.working_error;
    scaling.weight_scale = view.weight_scale();
    for (std::size_t j = 0; j < size_; ++j) {
      scaling.scales[j] = view.scale(j);
      scaling.shifts[j] = view.shift(j);
      for (std::size_t i = 0; i <= j; ++i) sums_.set(block_position(i, j), view(i, j));
    }
  }

  /// Becomes a matrix of zeros. The scaling becomes the identity. The columns `diagonal`
  /// are a factor's indicators, whose products with each other are zero and take no memory.
  MLR_NOINLINE void reset(std::size_t columns, ColumnRange diagonal = {}) {
    assert(diagonal.end() <= columns);
    size_ = columns;
    diagonal_ = diagonal;
    scaling.set_identity(columns);
    weight_totals = {};
    sums_.assign_zeros(storage_size());
    drop_quad_words();
  }

  /// Whether the sums have two more words, which only `get_quad_word` reads. `arithmetic` is then
  /// `twice`, which describes the first two.
  bool has_quad_words() const { return has_quad_words_; }

  /// Extends every sum by two words of zeros.
  void add_quad_words() {
    has_quad_words_ = true;
    low_sums_.assign_zeros(storage_size());
  }

  void drop_quad_words() {
    has_quad_words_ = false;
    low_sums_.assign_zeros(0);
  }

  QuadWord<Real> get_quad_word(std::size_t i, std::size_t j) const {
    assert(has_quad_words_);
    const std::size_t index = position(i, j);
    return QuadWord<Real>::from_parts(sums_[index], low_sums_[index]);
  }

  void set_quad_word(std::size_t i, std::size_t j, const QuadWord<Real>& sum) {
    const std::size_t index = position(i, j);
    sums_.set(index, sum.high());
    low_sums_.set(index, sum.low());
  }

  /// Sets each sum (i, j) to other(sources[i], sources[j]). Neither may have a diagonal block.
  void copy_submatrix(const GramMatrix& other, const std::size_t* sources) {
    assert(diagonal_.count == 0 && other.diagonal_.count == 0);
    const SplitPointer<const Real> from = other.sums_.data();
    const SplitPointer<Real> to = sums_.data();
    for (std::size_t j = 0; j < size_; ++j) {
      for (std::size_t i = 0; i <= j; ++i) {
        const std::size_t source =
            block_position((std::min)(sources[i], sources[j]), (std::max)(sources[i], sources[j]));
        to.hi[block_position(i, j)] = from.hi[source];
        to.lo[block_position(i, j)] = from.lo[source];
      }
    }
  }

  ColumnRange diagonal() const { return diagonal_; }
  std::size_t size() const { return size_; }
  MLR_INLINE DoubleWord<Real> operator()(std::size_t i, std::size_t j) const {
    return sums_[position(i, j)];
  }
  MLR_INLINE void set(std::size_t i, std::size_t j, DoubleWord<Real> sum) {
    sums_.set(position(i, j), sum);
  }

  Real scale(std::size_t j) const { return scaling.scales[j]; }
  Real shift(std::size_t j) const { return scaling.shifts[j]; }
  Real weight_scale() const { return scaling.weight_scale; }

  /// The sums in the layout of CrossKernel, where those of the leading columns come first.
  SplitPointer<Real> blocks() { return sums_.data(); }

  /// A column of the diagonal block against the columns outside it, in their order.
  SplitPointer<const Real> level_sums(std::size_t column) const {
    return sums_.data() + level_position(column);
  }

  /// The sum of squares that column j had before it was shifted.
  MLR_NOINLINE Real unshifted_sum_of_squares(std::size_t j) const {
    if (shift(j) == 0) return (*this)(j, j).hi;
    return unshift_sum_of_squares((*this)(j, j).hi, (*this)(0, j).hi, (*this)(0, 0).hi, shift(j));
  }

 private:
  std::size_t storage_size() const {
    const std::size_t others = size_ - diagonal_.count;
    return block_storage(others) + (diagonal_.count > 0 ? diagonal_.count * (others + 1) + 1 : 0);
  }

  MLR_INLINE std::size_t position(std::size_t i, std::size_t j) const {
    if (diagonal_.count > 0) return position_beside_diagonal(i, j);
    return block_position((std::min)(i, j), (std::max)(i, j));
  }

  /// After the blocks of the other columns comes a row for each level: its products with those and
  /// with itself. Last is one zero, for any two different levels.
  MLR_NOINLINE std::size_t position_beside_diagonal(std::size_t i, std::size_t j) const {
    if (!diagonal_.holds(i) && !diagonal_.holds(j)) {
      return block_position(diagonal_.index_outside((std::min)(i, j)),
                            diagonal_.index_outside((std::max)(i, j)));
    }
    if (!diagonal_.holds(j)) std::swap(i, j);
    const std::size_t others = size_ - diagonal_.count;
    if (!diagonal_.holds(i)) return level_position(j) + diagonal_.index_outside(i);
    return i == j ? level_position(j) + others : level_position(diagonal_.end());
  }

  std::size_t level_position(std::size_t column) const {
    const std::size_t others = size_ - diagonal_.count;
    return block_storage(others) + (column - diagonal_.first) * (others + 1);
  }

  ColumnRange diagonal_;
  std::size_t size_ = 0;
  NumberArray<DoubleWord<Real>> sums_;
  bool has_quad_words_ = false;
  NumberArray<DoubleWord<Real>> low_sums_;
};

/// Calls `visit(i, j)` with i <= j for every sum that `gram` stores.
template <Scalar Real, std::invocable<std::size_t, std::size_t> Visit>
void for_each_stored(const GramMatrix<Real>& gram, Visit visit) {
  for (std::size_t j = 0; j < gram.size(); ++j) {
    const std::size_t end = gram.diagonal().holds(j) ? gram.diagonal().first : j;
    for (std::size_t i = 0; i < end; ++i) visit(i, j);
    visit(j, j);
  }
}

}  // namespace mlr::detail
