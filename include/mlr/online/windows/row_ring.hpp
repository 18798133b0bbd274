#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <vector>

#include <mlr/online/windows/window_gram.hpp>
#include <mlr/solver/gram/scaling.hpp>

namespace mlr::detail {

/// The usable rows of a moving window, in a ring buffer. They are numbered from the first that was
/// ever added.
template <Scalar Real>
class RowRing {
 public:
  /// `capacity` is the largest number of rows in the window.
  RowRing(const WindowShape& shape, std::size_t capacity)
      : shape_(shape), row_info_(std::bit_ceil(capacity + 1)), nonzero_end_(shape.size) {
    values_.resize(row_info_.size() * shape.stride());
    std::fill_n(values_.data(), row_info_.size() * shape.stride(), Real{0});
    for (std::size_t i = 0; shape.intercept && i < row_info_.size(); ++i)
      values_[i * shape.stride()] = 1;
  }

  std::size_t begin() const { return begin_; }
  std::size_t end() const { return end_; }
  std::size_t size() const { return end_ - begin_; }
  const Real* operator[](std::size_t i) const {
    return values_.data() + get_slot(i) * shape_.stride();
  }
  Real weight(std::size_t i) const { return row_info_[get_slot(i)].weight; }
  bool is_all_zeros(std::size_t column) const { return nonzero_end_[column] <= begin_; }

  /// The storage of the row that `add` will append.
  Real* next_row() { return values_.data() + get_slot(end_) * shape_.stride(); }

  void add(Real weight, std::size_t time) {
    const Real* const row = next_row();
    row_info_[get_slot(end_)] = {weight, time};
    const std::size_t end = ++end_;
    for (std::size_t j = 0, size = shape_.size; j < size; ++j) {
      nonzero_end_[j] = row[j] != 0 ? end : nonzero_end_[j];
    }
  }

  /// Removes the oldest row if it was added at `time`.
  void expire(std::size_t time) {
    if (begin_ < end_ && row_info_[get_slot(begin_)].time == time) ++begin_;
  }

  /// Estimates scales and shifts from the present rows, of which there must be at least one.
  void estimate_scaling(Scaling<Real>& scaling) const {
    std::size_t heaviest = begin_;
    for (std::size_t i = begin_; i < end_; ++i) {
      if (weight(i) > weight(heaviest)) heaviest = i;
    }
    scaling.weight_scale = choose_scale(std::sqrt(weight(heaviest)));
    for (std::size_t j = shape_.intercept ? 1 : 0; j < shape_.size; ++j) {
      Real magnitude = 0;
      for (std::size_t i = begin_; i < end_; ++i) {
        magnitude = (std::max)(magnitude, std::abs((*this)[i][j]));
      }
      scaling.scales[j] = choose_scale(magnitude);
      if (shape_.intercept) scaling.shifts[j] = estimate_shift(j, scaling.scales[j], heaviest);
    }
  }

 private:
  struct RowInfo {
    Real weight;
    std::size_t time;
  };

  std::size_t get_slot(std::size_t i) const { return i & (row_info_.size() - 1); }

  /// The weighted mean, which is exact for a constant column; or 0 if centring gains at most one
  /// bit.
  Real estimate_shift(std::size_t column, Real scale, std::size_t heaviest) const {
    const Real origin = (*this)[heaviest][column] * scale;
    Real total = 0;
    Real sum = 0;
    Real sum_of_squares = 0;
    for (std::size_t i = begin_; i < end_; ++i) {
      const Real relative_weight = quotient(weight(i), weight(heaviest));
      const Real value = opaque((*this)[i][column] * scale);
      total += relative_weight;
      sum += relative_weight * opaque(value - origin);
      sum_of_squares += relative_weight * value * value;
    }
    const Real mean = origin + sum / total;
    return 2 * mean * mean * total <= sum_of_squares ? 0 : mean;
  }

  WindowShape shape_;
  Buffer<Real> values_;
  std::vector<RowInfo> row_info_;
  std::vector<std::size_t> nonzero_end_;  ///< For each column, just past its last non-zero row.
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace mlr::detail
