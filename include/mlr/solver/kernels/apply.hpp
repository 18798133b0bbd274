#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>

#include <mlr/core/config.hpp>
#include <mlr/solver/kernels/exact.hpp>
#include <mlr/solver/numbers/buffer.hpp>
#include <mlr/solver/rows/tile.hpp>

namespace mlr::detail {

/// The matrix-vector product sums[i] = sum_k factors[k] columns[k][i], read in place. The terms of
/// a residual cancel, so it is a compensated dot product (Dot2); it is bound by memory even so.
template <Scalar T>
struct ApplyKernel {
  using Real = T;
  static constexpr bool is_elementwise = true;

  const Real* const* columns;  ///< A null column is all ones.
  std::size_t count;
  std::size_t rows;  ///< At most `tile_rows`.
  SplitPointer<const Real> factors;
  SplitPointer<Real> sums;  ///< Used as scratch if there is a `rounded`.
  Real* rounded = nullptr;  ///< If not null, it gets each sum times `scale`.
  Real scale = 1;

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    assert(rows <= tile_rows);
    const std::size_t groups =
        std::max<std::size_t>(1, (count + max_streamed_columns - 1) / max_streamed_columns);
    const std::size_t group_size = (count + groups - 1) / groups;
    const ApplyKernel local = *this;  // The stores cannot alias a copy.
    std::size_t first = 0;
    do {
      Group group{first, (std::min)(group_size, count - first)};
      first += group.count;
      group.is_last = first == count;
      for (std::size_t k = 0; k < group.count; ++k) {
        group.columns[k] = columns[group.first + k];
        // Each column fetches one of the next group, or of the next tile's first.
        const std::size_t next = group.first + k + group_size;
        const Real* const upcoming = columns[next < count ? next : next - count];
        group.upcoming[k] = upcoming == nullptr ? to_integer_address(sums.hi)
                                                : to_integer_address(upcoming) +
                                                      (next < count ? 0 : tile_rows * sizeof(Real));
      }
      std::size_t row = 0;
      for (; row + Simd::width <= rows; row += Simd::width) local.add_group<Simd>(group, row);
      for (; row < rows; ++row) local.add_group<Portable<Real>>(group, row);
    } while (first < count);
  }

 private:
  struct Group {
    std::size_t first = 0;
    std::size_t count = 0;
    bool is_last = false;
    std::array<const Real*, max_streamed_columns> columns{};
    std::array<std::uintptr_t, max_streamed_columns> upcoming{};
  };

  template <SimdPolicy Simd>
  MLR_INLINE void add_group(const Group& group, std::size_t row) const {
    Vec<Simd> hi{};
    Vec<Simd> lo{};
    if (group.first > 0) {
      load<Simd>(hi, sums.hi + row);
      load<Simd>(lo, sums.lo + row);
    }
    // Where one instruction reads all the columns, the processor takes their spacing for a stride
    // and fetches the wrong memory. Narrow vectors are bound by arithmetic anyway.
    for_range<(Simd::width >= 4)>(0, max_streamed_columns, [&](std::size_t k) MLR_INLINE_LAMBDA {
      if (k >= group.count) return;
      Vec<Simd> x;
      group.columns[k] != nullptr ? load<Simd>(x, group.columns[k] + row) : Simd::broadcast(x, 1);
      prefetch<CacheLevel::first>(group.upcoming[k] + row * sizeof(Real));
      ExactProduct<Simd> product(Packet<Simd>(factors.hi[group.first + k]), x);
      Simd::multiply_add(product.lo, Packet<Simd>(factors.lo[group.first + k]), x);
      product.add_to(hi, lo);
    });
    if (group.is_last && rounded != nullptr) {
      prefetch<CacheLevel::first>(to_integer_address(rounded + row) + tile_rows * sizeof(Real));
      rounded_sum<Simd>(hi, hi, lo);
      store<Simd>(rounded + row, hi * scale);
    } else {
      store<Simd>(sums.hi + row, hi);
      store<Simd>(sums.lo + row, lo);
    }
  }
};

MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const ApplyKernel<double>&));

}  // namespace mlr::detail
