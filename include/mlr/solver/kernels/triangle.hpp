#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>

#include <mlr/solver/kernels/lanes.hpp>

namespace mlr::detail {

/// The index of the product of columns i <= j in a packed upper triangle.
constexpr std::size_t triangle_position(std::size_t i, std::size_t j) {
  return j * (j + 1) / 2 + i;
}

/// The upper triangle of X'WX for a few columns, read in place. For so few, packing a tile and
/// padding it to whole blocks would cost more than the products themselves.
///
/// The triangle is summed in groups of columns that fit in the registers. Only the last group
/// depends on `count`, so all counts from `MinCount` to `MaxCount` share the code of the others.
template <Scalar T, std::size_t MinCount, std::size_t MaxCount>
struct TriangleKernel {
  using Real = T;

  const Real* const* columns;
  std::size_t count;
  std::size_t rows;     ///< At least `widest_vector`.
  const Real* weights;  ///< May be null.
  Real* sums;           ///< A packed triangle and a vector's padding, which are overwritten.

  /// Sums the columns from `First` on. There are at least `Last` columns.
  template <SimdPolicy Simd, std::size_t First = 0, std::size_t Last = 1>
  MLR_INLINE void run() const {
    assert(count >= (std::max)(MinCount, Last) && count <= MaxCount);
    if constexpr (Last == MaxCount) {
      sum_columns<Simd, First, Last>();
    } else if constexpr (count_registers(First, Last + 1) > Simd::registers) {
      sum_columns<Simd, First, Last>();
      if (Last < MinCount || count > Last) run<Simd, Last, Last + 1>();
    } else {
      if constexpr (Last >= MinCount) {
        if (count == Last) return sum_columns<Simd, First, Last>();
      }
      run<Simd, First, Last + 1>();
    }
  }

 private:
  /// For the sums of a group, its columns, one earlier column and the weight.
  static constexpr std::size_t count_registers(std::size_t first, std::size_t last) {
    return triangle_position(0, last) - triangle_position(0, first) + (last - first) + 2;
  }

  template <SimdPolicy Simd, std::size_t First, std::size_t Last>
  MLR_INLINE void sum_columns() const {
    constexpr std::size_t offset = triangle_position(0, First);
    constexpr std::size_t sum_count = triangle_position(0, Last) - offset;
    Vecs<Simd, sum_count> totals{};
    for_each_vector<Simd>(rows, weights,
                          [&](std::size_t row, const Vec<Simd>* weight) MLR_INLINE_LAMBDA {
                            add_rows<Simd, First, Last>(totals, row, weight);
                          });
    sum_lanes<Simd, sum_count>(totals);
    MLR_UNROLL
    for (std::size_t k = 0; k < sum_count; k += Simd::width) {
      store<Simd>(sums + offset + k, totals[k / Simd::width]);
    }
  }

  template <SimdPolicy Simd, std::size_t First, std::size_t Last, std::size_t Sums>
  MLR_INLINE void add_rows(Vecs<Simd, Sums>& totals, std::size_t row,
                           const Vec<Simd>* weight) const {
    Vecs<Simd, Last - First> right;
    MLR_UNROLL
    for (std::size_t j = First; j < Last; ++j) {
      load<Simd>(right[j - First], columns[j] + row);
      if (weight != nullptr) right[j - First] *= *weight;
    }
    MLR_UNROLL
    for (std::size_t i = 0; i < Last; ++i) {
      Vec<Simd> left;
      const bool in_register = i >= First && weight == nullptr;
      if (!in_register) load<Simd>(left, columns[i] + row);
      MLR_UNROLL
      for (std::size_t j = First; j < Last; ++j) {
        if (j < i) continue;
        Simd::multiply_add(totals[triangle_position(i, j) - triangle_position(0, First)],
                           in_register ? right[i - First] : left, right[j - First]);
      }
    }
  }
};

}  // namespace mlr::detail
