#pragma once

#include <algorithm>
#include <cstddef>

#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/gram/scaling.hpp>
#include <mlr/solver/gram/shift.hpp>
#include <mlr/solver/kernels/outer.hpp>
#include <mlr/solver/numbers/buffer.hpp>

namespace mlr::detail {

/// The layout of a window's rows: the columns of X, then y, then zeros up to the stride.
struct WindowShape {
  std::size_t size = 0;
  bool intercept = true;  ///< Column 0 is all ones, so the others may be shifted.
  InstructionSet set = InstructionSet::portable;

  std::size_t stride() const { return round_up(size, widest_vector); }
  std::size_t matrix_size() const { return size * stride(); }
};

/// A view of a window's Gram matrix as the sum of two matrices. It models `GramMatrixOf`.
template <SolverNumber Number, std::size_t Size = dynamic_size>
struct WindowGram {
  using Real = RealOf<Number>;

  SplitPointer<const Real> older;
  SplitPointer<const Real> newer;
  std::size_t columns;
  const Real* scales;
  const Real* shifts;
  Real root_weight;
  WeightTotals<Real> weight_totals;
  Real working_error;
  std::size_t effective_rows;  ///< For the degrees of freedom: sum_i decay^(age of row i).
  static constexpr Arithmetic arithmetic =
      is_double_word<Number> ? Arithmetic::twice : Arithmetic::working;

  /// The same sums, rounded to working precision.
  template <std::size_t NewSize = dynamic_size>
  WindowGram<Real, NewSize> to_working() const {
    return {older,       newer,         columns,       scales,        shifts,
            root_weight, weight_totals, working_error, effective_rows};
  }

  std::size_t size() const { return Size == dynamic_size ? columns : Size; }
  Real scale(std::size_t j) const { return scales[j]; }
  Real shift(std::size_t j) const { return shifts[j]; }
  Real weight_scale() const { return root_weight; }

  MLR_INLINE DoubleWord<Real> operator()(std::size_t i, std::size_t j) const {
    const std::size_t index = (std::min)(i, j) * round_up(size(), widest_vector) + (std::max)(i, j);
    if constexpr (is_double_word<Number>) {
      return DoubleWord<Real>(older.hi[index], older.lo[index]) +
             DoubleWord(newer.hi[index], newer.lo[index]);
    } else {
      return older.hi[index] + newer.hi[index];
    }
  }

  MLR_INLINE Real unshifted_sum_of_squares(std::size_t j) const {
    return unshift_sum_of_squares(get_high_word(j, j), get_high_word(0, j), get_high_word(0, 0),
                                  shift(j));
  }

  /// Whether no sum of squares is huge, tiny or zero.
  MLR_INLINE bool is_in_range() const {
    Real total = 0;
    Real smallest = 1;
    for (std::size_t j = 0; j < size(); ++j) {
      total += get_high_word(j, j);
      smallest = (std::min)(smallest, get_high_word(j, j));
    }
    return is_finite(total) && total < max_sum_of_squares<Real> &&
           smallest > 1 / max_sum_of_squares<Real>;
  }

  /// Whether column j's shift is so far from its mean that centring would lose over four bits:
  /// mean^2 > 15/16 of the mean square.
  MLR_INLINE bool is_off_centre(std::size_t j) const {
    return 16 * get_high_word(0, j) * get_high_word(0, j) >
           15 * get_high_word(0, 0) * get_high_word(j, j);
  }

 private:
  MLR_INLINE Real get_high_word(std::size_t i, std::size_t j) const {
    const std::size_t index = i * round_up(size(), widest_vector) + j;
    return older.hi[index] + newer.hi[index];
  }
};

/// Slots that each hold a Gram matrix, all with one scaling. Only slot 0 starts as zeros.
template <SolverNumber Number>
class WindowSums {
 public:
  using Real = RealOf<Number>;

  Scaling<Real> scaling;

  WindowSums(const WindowShape& shape, std::size_t slot_count) : shape_(shape) {
    scaling.resize(shape.stride());
    std::fill_n(scaling.scales.data(), shape.stride(), Real{1});
    std::fill_n(scaling.shifts.data(), shape.stride(), Real{0});
    scratch_.assign_zeros(2 * shape.stride());
    numbers_.resize(slot_count * word_count * shape.matrix_size());
    clear(0);
  }

  const WindowShape& shape() const { return shape_; }

  SplitPointer<Real> operator[](std::size_t slot) {
    Real* const hi = numbers_.data() + slot * word_count * shape_.matrix_size();
    return {hi, is_double_word<Number> ? hi + shape_.matrix_size() : nullptr};
  }

  void clear(std::size_t slot) {
    std::fill_n((*this)[slot].hi, word_count * shape_.matrix_size(), Real{0});
  }

  /// Sets slot `to` to slot `from` plus w z z', where z is the scaled and shifted `row` and w is
  /// the scaled `weight`.
  void add(const Real* row, Real weight, std::size_t from, std::size_t to) {
    dispatch(shape_.set,
             OuterKernel<Number>{row, scaling.scales.data(), scaling.shifts.data(), weight,
                                 shape_.size, scratch_.data(), (*this)[from], (*this)[to]});
  }

  Real scaled_weight(Real weight) const {
    return opaque(weight * scaling.weight_scale) * scaling.weight_scale;
  }

  WindowGram<Number> sum(std::size_t older, std::size_t newer, std::size_t rows) {
    // Shifting and weighting round each product too, which outweighs a short chain of additions.
    constexpr std::size_t min_additions = 64;
    return {(*this)[older],
            (*this)[newer],
            shape_.size,
            scaling.scales.data(),
            scaling.shifts.data(),
            scaling.weight_scale,
            {rows},
            estimate_summation_error<Real>(
                is_double_word<Number> ? 0 : (std::max)(rows, min_additions)),
            rows};
  }

 private:
  static constexpr std::size_t word_count = is_double_word<Number> ? 2 : 1;

  WindowShape shape_;
  NumberArray<Number> scratch_;
  Buffer<Real> numbers_;
};

}  // namespace mlr::detail
