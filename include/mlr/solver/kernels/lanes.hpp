#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include <mlr/core/prefetch.hpp>
#include <mlr/solver/kernels/simd.hpp>

// Moving numbers between memory, vectors and the lanes of vectors.
namespace mlr::detail {

template <SimdPolicy Simd>
using Vec = typename Simd::Vec;

template <SimdPolicy Simd, std::size_t Count>
using Vecs = std::array<Vec<Simd>, Count>;

template <SimdPolicy Simd>
MLR_INLINE void load(Vec<Simd>& to, const typename Simd::Real* from) {
  Vec<Simd> loaded;
  std::memcpy(&loaded, from, sizeof loaded);
  to = loaded;
}

template <SimdPolicy Simd>
MLR_INLINE void store(typename Simd::Real* to, const Vec<Simd>& from) {
  const Vec<Simd> stored = from;
  std::memcpy(to, &stored, sizeof stored);
}

/// An operand that is loaded from memory, or that has one number in every lane. It is a class
/// because a function must not return a vector; see simd.hpp.
template <SimdPolicy Simd>
struct Packet {
  MLR_INLINE explicit Packet(const typename Simd::Real* from) { load<Simd>(vec, from); }
  MLR_INLINE explicit Packet(typename Simd::Real value) { Simd::broadcast(vec, value); }
  MLR_INLINE operator const Vec<Simd>&() const { return vec; }

  Vec<Simd> vec;
};

/// Calls `visit(row, weight)` for each vector of `rows` unpadded rows, at least `widest_vector`.
/// The last vector overlaps the one before, and the rows that it repeats get no weight. A null
/// `weight`, like null `weights`, stands for ones.
template <SimdPolicy Simd, std::invocable<std::size_t, const Vec<Simd>*> Visit>
MLR_INLINE void for_each_vector(std::size_t rows, const typename Simd::Real* weights, Visit visit) {
  static constexpr std::array<typename Simd::Real, 2 * widest_vector> zeros_then_ones{
      0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1};
  assert(rows >= widest_vector);
  std::size_t row = 0;
  for (; weights == nullptr && row + Simd::width <= rows; row += Simd::width) visit(row, nullptr);
  for (; row < rows; row += Simd::width) {
    const std::size_t start = (std::min)(row, rows - Simd::width);
    Packet<Simd> weight(zeros_then_ones.data() + widest_vector - (row - start));
    if (weights != nullptr) weight.vec *= Packet<Simd>(weights + start).vec;
    visit(start, &weight.vec);
  }
}

/// The even lanes (`Parity` 0) or the odd lanes of `a` and then of `b`.
template <SimdPolicy Simd, std::size_t Parity, std::size_t... Lane>
MLR_INLINE void alternate_lanes(Vec<Simd>& to, const Vec<Simd>& a, const Vec<Simd>& b,
                                std::index_sequence<Lane...> /*lanes*/) {
#if defined(__clang__)
  to = __builtin_shufflevector(a, b, (2 * Lane + Parity)...);
#elif defined(__GNUC__)
  using Positions = decltype(a < b);
  to = __builtin_shuffle(a, b, Positions{(2 * Lane + Parity)...});
#endif
}

template <SimdPolicy Simd>
MLR_INLINE void split_lanes(Vec<Simd>& even, Vec<Simd>& odd, const Vec<Simd>& a,
                            const Vec<Simd>& b) {
  alternate_lanes<Simd, 0>(even, a, b, std::make_index_sequence<Simd::width>{});
  alternate_lanes<Simd, 1>(odd, a, b, std::make_index_sequence<Simd::width>{});
}

/// Sums the lanes of each vector. Total i lands in lane i % width of vector i / width.
template <SimdPolicy Simd, std::size_t Count, std::size_t Lanes = Simd::width>
MLR_INLINE void sum_lanes(Vecs<Simd, Count>& vectors) {
  if constexpr (Lanes > 1) {
    constexpr std::size_t live = (Count * Lanes + Simd::width - 1) / Simd::width;
    MLR_UNROLL
    for (std::size_t i = 0; i < live; i += 2) {
      Vec<Simd> even;
      Vec<Simd> odd;
      split_lanes<Simd>(even, odd, vectors[i], vectors[i + 1 < live ? i + 1 : i]);
      vectors[i / 2] = even + odd;
    }
    sum_lanes<Simd, Count, Lanes / 2>(vectors);
  }
}

/// Writes the sum of the lanes of each vector to `totals`, and overwrites the vectors.
template <SimdPolicy Simd, std::size_t Count>
MLR_INLINE void store_lane_sums(typename Simd::Real* totals, Vecs<Simd, Count>& vectors) {
  sum_lanes<Simd, Count>(vectors);
  constexpr std::size_t whole = Count / Simd::width;
  MLR_UNROLL
  for (std::size_t i = 0; i < whole; ++i) store<Simd>(totals + i * Simd::width, vectors[i]);
  if constexpr (Count % Simd::width > 0) {
    // A copy that spanned two vectors would stall until both had reached the cache.
    const Vec<Simd> last = vectors[whole];
    std::memcpy(totals + whole * Simd::width, &last, Count % Simd::width * sizeof *totals);
  }
}

/// Transposes a square block that is held as one vector for each row.
template <SimdPolicy Simd>
MLR_INLINE void transpose(Vecs<Simd, Simd::width>& block) {
  if constexpr (Simd::width > 1) {
    constexpr std::size_t half = Simd::width / 2;
    MLR_UNROLL
    for (std::size_t round = 1; round <= half; round *= 2) {
      const Vecs<Simd, Simd::width> old = block;
      MLR_UNROLL
      for (std::size_t i = 0; i < half; ++i) {
        split_lanes<Simd>(block[i], block[half + i], old[2 * i], old[2 * i + 1]);
      }
    }
  }
}

}  // namespace mlr::detail
