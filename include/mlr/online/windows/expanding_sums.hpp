#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include <mlr/online/windows/window_gram.hpp>
#include <mlr/solver/gram/shift.hpp>

namespace mlr::detail {

/// The Gram matrix of an expanding or exponentially weighted window,
///
///   G_t = sum_{i <= t} decay^(t - i) w_i z_i z_i'.
///
/// Its rows are not kept, so the sums are in double-word precision and their scaling adapts to each
/// row. Multiplying G by the decay would round every entry, so row i is instead weighted by
/// decay^-i (Cormode, Shkapenyuk, Srivastava and Xu 2009, "Forward decay").
template <Scalar Real>
class ExpandingSums {
 public:
  ExpandingSums(const WindowShape& shape, Real decay) : sums_(shape, 2), decay_(decay) {
    sums_.clear(sum_slot);
  }

  std::size_t rows() const { return rows_; }

  WindowGram<DoubleWord<Real>> get_gram() {
    auto result = sums_.sum(zero_slot, sum_slot, rows_);
    result.root_weight *= std::sqrt(growth_);
    // Counting decayed rows in full would shrink the standard errors without bound.
    result.effective_rows = static_cast<std::size_t>(std::round(effective_rows_));
    return result;
  }

  /// Advances the time by one row. Only exact powers of two rescale the sums.
  void apply_decay() {
    constexpr int step = 32;
    effective_rows_ *= decay_;
    growth_ /= decay_;
    if (growth_ < Real{1ULL << step}) return;
    growth_ = std::ldexp(growth_, -step);
    scale_all(-step);
    if (total_weight_ > 1 / max_sum_of_squares<Real>) return;
    // After a long gap without usable rows, the total weight has underflowed.
    sums_.clear(sum_slot);
    rows_ = 0;
    effective_rows_ = total_weight_ = 0;
  }

  void add(const Real* row, Real weight) {
    Scaling<Real>& scaling = sums_.scaling;
    const WindowShape& shape = sums_.shape();
    const int change =
        find_scale_exponent(total_weight_, std::sqrt(weight), scaling.weight_scale, 1);
    if (change != 0) {
      scaling.weight_scale = std::ldexp(scaling.weight_scale, change);
      scale_all(2 * change);
    }
    weight = sums_.scaled_weight(weight) * growth_;
    if (weight == 0) return;
    for (std::size_t j = shape.intercept ? 1 : 0; j < shape.size; ++j) {
      rescale_column(j, row[j], std::sqrt(weight));
      // A row that outweighs all earlier rows becomes the new shift.
      if (shape.intercept && weight > total_weight_) change_shift(j, row[j] * scaling.scales[j]);
    }
    sums_.add(row, weight, sum_slot, sum_slot);
    ++rows_;
    effective_rows_ += 1;
    total_weight_ += weight;
    for (std::size_t j = 1; shape.intercept && j < shape.size; ++j) {
      if (view().is_off_centre(j)) change_shift(j, scaling.shifts[j] + (at(0, j) / at(0, 0)).hi);
    }
  }

 private:
  static constexpr std::size_t zero_slot = 0;
  static constexpr std::size_t sum_slot = 1;
  static constexpr int max_exponent = std::numeric_limits<Real>::max_exponent - 4;

  WindowGram<DoubleWord<Real>> view() { return sums_.sum(zero_slot, sum_slot, rows_); }
  DoubleWord<Real> at(std::size_t i, std::size_t j) { return view()(i, j); }

  void set(std::size_t i, std::size_t j, DoubleWord<Real> sum) {
    const std::size_t stride = sums_.shape().stride();
    const SplitPointer<Real> slot = sums_[sum_slot];
    slot.hi[i * stride + j] = slot.hi[j * stride + i] = sum.hi;
    slot.lo[i * stride + j] = slot.lo[j * stride + i] = sum.lo;
  }

  void scale_entry(std::size_t i, std::size_t j, int exponent) {
    const DoubleWord<Real> sum = at(i, j);
    set(i, j, {std::ldexp(sum.hi, exponent), std::ldexp(sum.lo, exponent)});
  }

  void scale_all(int exponent) {
    total_weight_ = std::ldexp(total_weight_, exponent);
    for (std::size_t j = 0; j < sums_.shape().size; ++j) {
      for (std::size_t i = 0; i <= j; ++i) scale_entry(i, j, exponent);
    }
  }

  /// The power of two by which `scale` must change, so that the larger of the norm so far and of
  /// value * scale * root_weight is near 1. It is 0 while that lies between 2^-60 and 2^60.
  static int find_scale_exponent(Real sum_of_squares, Real value, Real scale, Real root_weight) {
    const Real incoming = opaque(value * scale) * root_weight;
    const Real larger = (std::max)(sum_of_squares, incoming * incoming);
    if (is_finite(larger) && larger > Real{0x1p-120} && larger < Real{0x1p120}) return 0;
    if (sum_of_squares == 0 && value == 0) return 0;
    int exponent =
        sum_of_squares > 0 ? std::ilogb(sum_of_squares) / 2 : (std::numeric_limits<int>::min)();
    if (value != 0) {
      exponent =
          (std::max)(exponent, std::ilogb(value) + std::ilogb(scale) + std::ilogb(root_weight));
    }
    const int current = std::ilogb(scale);
    return std::clamp(current - exponent, -max_exponent, max_exponent) - current;
  }

  void rescale_column(std::size_t j, Real value, Real root_weight) {
    Scaling<Real>& scaling = sums_.scaling;
    const Real sum_of_squares = view().unshifted_sum_of_squares(j);
    if (sum_of_squares == 0) scaling.shifts[j] = 0;
    const int change = find_scale_exponent(sum_of_squares, value, scaling.scales[j], root_weight);
    if (change == 0) return;
    // A column that has been zero until its sums have nearly underflowed is reset.
    const bool is_negligible =
        value == 0 && std::ilogb(scaling.scales[j]) + change > max_exponent / 3;
    for (std::size_t k = 0; k < sums_.shape().size; ++k) {
      if (is_negligible) set(k, j, {});
      scale_entry(k, j, k == j ? 2 * change : change);
    }
    scaling.scales[j] = is_negligible ? 1 : std::ldexp(scaling.scales[j], change);
    scaling.shifts[j] = is_negligible ? 0 : std::ldexp(scaling.shifts[j], change);
  }

  void change_shift(std::size_t j, Real shift) {
    using Change = ShiftChange<DoubleWord<Real>>;
    const Change change{at(0, j), {sums_.scaling.shifts[j], -shift}};
    for (std::size_t k = 0; k < sums_.shape().size; ++k) {
      set(k, j, shift_product(at(k, j), change, k == j ? change : Change{at(0, k)}, at(0, 0)));
    }
    sums_.scaling.shifts[j] = shift;
  }

  WindowSums<DoubleWord<Real>> sums_;
  Real decay_;
  Real growth_ = 1;        ///< What a new row's weight is multiplied by.
  Real total_weight_ = 0;  ///< In the solver's scaling.
  Real effective_rows_ = 0;
  std::size_t rows_ = 0;
};

}  // namespace mlr::detail
