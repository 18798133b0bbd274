#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>

#include <mlr/core/config.hpp>
#include <mlr/solver/kernels/cross.hpp>
#include <mlr/solver/kernels/lanes.hpp>
#include <mlr/solver/kernels/pack.hpp>

namespace mlr::detail {

/// Adds Z'WY to `products`, and the diagonal of Y'WY to `sums_of_squares`, for a packed tile Z.
/// There are far more responses than columns, so Y is shifted and weighted as it is read, in place.
template <Scalar T>
struct ResponseKernel {
  using Real = T;

  const Real* packed;  ///< Not weighted, and padded with zero columns to whole panels.
  std::size_t columns;
  std::size_t rows;  ///< At least `widest_vector`.
  const Real* const* responses;
  std::size_t count;
  const Real* shifts;   ///< One for each response.
  const Real* weights;  ///< May be null.
  Real* products;       ///< A row for each padded column.
  std::size_t stride;   ///< Of those rows: at least `count`, rounded up to whole panels.
  Real* sums_of_squares;

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    assert(count > 0 && stride >= round_up(count, block_side));
    constexpr std::size_t block_responses = Simd::registers / 8;
    for (std::size_t first = 0; first < count; first += block_responses) {
      for (std::size_t panel = 0; panel < columns; panel += block_side) {
        add_products<Simd, block_responses>(panel, first);
      }
    }
  }

 private:
  template <SimdPolicy Simd, std::size_t Width>
  MLR_INLINE void add_products(std::size_t panel, std::size_t first) const {
    std::array<const Real*, Width> from;
    std::array<std::uintptr_t, Width> upcoming;
    Vecs<Simd, Width> shift;
    MLR_UNROLL
    for (std::size_t k = 0; k < Width; ++k) {
      // Past the last response it is read again, into padding.
      const std::size_t response = (std::min)(first + k, count - 1);
      from[k] = responses[response];
      upcoming[k] = to_integer_address(responses[(std::min)(response + 2 * Width, count - 1)]);
      Simd::broadcast(shift[k], shifts[response]);
    }
    Vecs<Simd, (block_side + 1) * Width> sums{};
    const auto add_rows = [&](std::size_t row, const Vec<Simd>* weight) MLR_INLINE_LAMBDA {
      Vecs<Simd, Width> y;
      MLR_UNROLL
      for (std::size_t k = 0; k < Width; ++k) {
        Vec<Simd> shifted;
        prefetch<CacheLevel::first>(upcoming[k] + row * sizeof(Real));
        rounded_difference<Simd>(shifted, Packet<Simd>(from[k] + row), shift[k]);
        y[k] = weight != nullptr ? shifted * *weight : shifted;
        Simd::multiply_add(sums[block_side * Width + k], y[k], shifted);
      }
      MLR_UNROLL
      for (std::size_t k = 0; k < block_side * Width; ++k) {
        const Packet<Simd> x(packed + (panel + k / Width) * tile_stride + row);
        Simd::multiply_add(sums[k], x, y[k % Width]);
      }
    };
    for_each_vector<Simd>(rows, weights, add_rows);
    std::array<Real, (block_side + 1) * Width> totals;
    store_lane_sums<Simd, totals.size()>(totals.data(), sums);
    MLR_UNROLL
    for (std::size_t j = 0; j <= block_side; ++j) {
      if (j == block_side && panel > 0) break;
      Real* const out =
          (j < block_side ? products + (panel + j) * stride : sums_of_squares) + first;
      MLR_UNROLL
      for (std::size_t k = 0; k < Width; ++k) out[k] += totals[j * Width + k];
    }
  }
};

MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const ResponseKernel<double>&));

}  // namespace mlr::detail
