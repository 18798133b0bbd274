#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <span>

#include <mlr/core/config.hpp>
#include <mlr/solver/kernels/exact.hpp>
#include <mlr/solver/kernels/pack.hpp>
#include <mlr/solver/numbers/buffer.hpp>

namespace mlr::detail {

/// Cross-products are summed in square blocks of the upper triangle. A panel is `block_side`
/// columns of a packed tile, and a block holds the products of two panels.
inline constexpr std::size_t block_side = 4;
inline constexpr std::size_t block_size = block_side * block_side;

constexpr std::size_t panel_count(std::size_t columns) {
  return round_up(columns, block_side) / block_side;
}

/// The numbers in all the blocks of so many columns.
constexpr std::size_t block_storage(std::size_t columns) {
  return panel_count(columns) * (panel_count(columns) + 1) / 2 * block_size;
}

/// The index of the product of columns i <= j.
constexpr std::size_t block_position(std::size_t i, std::size_t j) {
  const std::size_t panel = j / block_side;
  return (panel * (panel + 1) / 2 + i / block_side) * block_size + j % block_side * block_side +
         i % block_side;
}

/// Adds, lane by lane, the products of the panel at `left` with `Width` packed columns at `right`.
template <SimdPolicy Simd, std::size_t Width, Scalar Real>
MLR_INLINE void add_panel_products(const Real* left, const Real* right, std::size_t rows,
                                   Vecs<Simd, block_side * Width>& sums) {
  for (std::size_t row = 0; row < rows; row += Simd::width) {
    MLR_UNROLL
    for (std::size_t k = 0; k < block_side * Width; ++k) {
      Simd::multiply_add(sums[k], Packet<Simd>(left + k % block_side * tile_stride + row),
                         Packet<Simd>(right + k / block_side * tile_stride + row));
    }
  }
}

/// The symmetric update sums += Z'Z (SYRK) for a packed tile Z. Vectors run down the rows, so the
/// columns of a frame need no transposing. For double-words see `add_product_to_bias`.
template <SolverNumber Number>
struct CrossKernel {
  using Real = RealOf<Number>;

  const Real* packed;  ///< Padded with zero columns to whole panels.
  std::size_t rows;    ///< A multiple of `widest_vector`.
  std::size_t columns;
  /// If not 0, only the products of earlier columns with later ones, and the later ones' squares,
  /// are sure to be summed.
  std::size_t first_column;
  SplitPointer<Real> sums;
  Real* norms;  ///< Scratch for each padded column, used for double-words.
  /// The columns that the tile was packed from. What follows them in memory is probably the next
  /// tile, and is fetched while the arithmetic runs.
  std::span<const Real* const> origins;

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    assert(rows % widest_vector == 0 && rows <= tile_rows &&
           (!is_double_word<Number> || (sums.lo != nullptr && norms != nullptr)));
    // As many of a block's columns at once as keep the sums in registers.
    constexpr std::size_t width = Simd::registers / (is_double_word<Number> ? 16 : 8);
    static_assert(cached_tile_columns % block_side == 0);
    if constexpr (is_double_word<Number>) bound_norms<Simd>();
    Prefetcher next_tile(origins, panel_count(columns));
    const std::size_t first = first_column - first_column % block_side;
    for (std::size_t group = first; group < columns; group += cached_tile_columns) {
      const std::size_t group_end = (std::min)(columns, group + cached_tile_columns);
      for (std::size_t i = 0; i < group_end; i += block_side) {
        const bool only_diagonal = first_column > 0 && i >= first_column;
        const std::size_t end = only_diagonal ? (std::min)(group_end, i + block_side) : group_end;
        for (std::size_t j = (std::max)(i, group); j < end; j += width) {
          add_products<Simd, width>(i, j, next_tile.advance(packed));
        }
      }
    }
  }

 private:
  /// Hands each block two columns to fetch, spread so that memory and arithmetic overlap.
  class Prefetcher {
   public:
    MLR_INLINE Prefetcher(std::span<const Real* const> origins, std::size_t panels)
        : origins_(origins), interval_(panels / 8) {}

    MLR_INLINE std::array<const Real*, 2> advance(const Real* fallback) {
      std::array<const Real*, 2> addresses{fallback, fallback};
      if (skipped_++ < interval_) return addresses;
      skipped_ = 0;
      for (const Real*& address : addresses) {
        while (next_ < origins_.size() && origins_[next_] == nullptr) ++next_;
        if (next_ == origins_.size()) break;
        address = origins_[next_++];
      }
      return addresses;
    }

   private:
    std::span<const Real* const> origins_;
    std::size_t interval_;
    std::size_t skipped_ = 0;
    std::size_t next_ = 0;
  };

  /// By Cauchy-Schwarz, the product of two of these bounds every partial sum of two columns.
  template <SimdPolicy Simd>
  MLR_INLINE void bound_norms() const {
    for (std::size_t j = 0; j < columns; j += block_side) {
      Vecs<Simd, block_side> sums_of_squares{};
      for (std::size_t row = 0; row < rows; row += Simd::width) {
        MLR_UNROLL
        for (std::size_t c = 0; c < block_side; ++c) {
          const Packet<Simd> x(packed + (j + c) * tile_stride + row);
          Simd::multiply_add(sums_of_squares[c], x, x);
        }
      }
      store_lane_sums<Simd, block_side>(norms + j, sums_of_squares);
      for (std::size_t c = j; c < j + block_side; ++c) norms[c] = std::sqrt(norms[c]);
    }
  }

  /// Adds the products of the panel at column i with `Width` columns from j.
  template <SimdPolicy Simd, std::size_t Width>
  MLR_INLINE void add_products(std::size_t i, std::size_t j,
                               const std::array<const Real*, 2>& upcoming) const {
    constexpr std::size_t count = block_side * Width;
    Vecs<Simd, count> hi{};
    Vecs<Simd, count> lo{};
    std::array<Real, count> bias{};
    if constexpr (is_double_word<Number>) {
      MLR_UNROLL
      for (std::size_t k = 0; k < count; ++k) {
        // The sum stays between 2 and 4 bounds, so the difference of two of its values is exact.
        bias[k] = opaque(3 * norms[i + k % block_side] * norms[j + k / block_side]);
        Simd::broadcast(hi[k], bias[k]);
      }
    }
    const Real* const left = packed + i * tile_stride;
    const Real* const right = packed + j * tile_stride;
    for (std::size_t row = 0; row < rows; row += Simd::width) {
      prefetch(upcoming[0], (tile_rows + row) * sizeof(Real));
      prefetch(upcoming[1], (tile_rows + row) * sizeof(Real));
      Vecs<Simd, block_side> a;
      MLR_UNROLL
      for (std::size_t r = 0; r < block_side; ++r) load<Simd>(a[r], left + r * tile_stride + row);
      Vec<Simd> b{};
      MLR_UNROLL
      for (std::size_t k = 0; k < count; ++k) {
        if (k % block_side == 0) load<Simd>(b, right + k / block_side * tile_stride + row);
        if constexpr (is_double_word<Number>) {
          add_product_to_bias<Simd>(hi[k], lo[k], a[k % block_side], b);
        } else {
          Simd::multiply_add(hi[k], a[k % block_side], b);
        }
      }
    }
    if constexpr (is_double_word<Number>) {
      MLR_UNROLL
      for (std::size_t k = 0; k < count; ++k) {
        // What is left is a multiple of an ulp of the bias, so the lanes add exactly.
        rounded_difference<Simd>(hi[k], hi[k], Packet<Simd>(bias[k]));
      }
      sum_lanes<Simd, count>(lo);
    }
    sum_lanes<Simd, count>(hi);
    add_to_sums<Simd, count>(block_position(i, j), hi, lo);
  }

  template <SimdPolicy Simd, std::size_t Count>
  MLR_INLINE void add_to_sums(std::size_t position, Vecs<Simd, Count>& hi,
                              Vecs<Simd, Count>& lo) const {
    MLR_UNROLL
    for (std::size_t k = 0; k < Count / Simd::width; ++k) {
      const std::size_t at = position + k * Simd::width;
      Packet<Simd> sum(sums.hi + at);
      if constexpr (is_double_word<Number>) {
        Packet<Simd> error(sums.lo + at);
        Simd::fence(hi[k]);
        add_double_word<Simd>(sum.vec, error.vec, hi[k], lo[k]);
        store<Simd>(sums.lo + at, error);
      } else {
        sum.vec += hi[k];
      }
      store<Simd>(sums.hi + at, sum);
    }
  }
};

/// Adds `part` to the double-words `total`, and clears `part`.
template <Scalar T>
struct MergeKernel {
  using Real = T;
  static constexpr bool is_elementwise = true;

  SplitPointer<Real> total;
  SplitPointer<Real> part;
  std::size_t size;  ///< A multiple of `widest_vector`.

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    assert(size % widest_vector == 0);
    const Vec<Simd> zero{};
    for (std::size_t i = 0; i < size; i += Simd::width) {
      Packet<Simd> hi(total.hi + i);
      Packet<Simd> lo(total.lo + i);
      const Packet<Simd> value(part.hi + i);
      Vec<Simd> error{};
      store<Simd>(part.hi + i, zero);
      if (part.lo != nullptr) {
        load<Simd>(error, part.lo + i);
        store<Simd>(part.lo + i, zero);
      }
      add_double_word<Simd>(hi.vec, lo.vec, value, error);
      store<Simd>(total.hi + i, hi);
      store<Simd>(total.lo + i, lo);
    }
  }
};

MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const CrossKernel<double>&));
MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const CrossKernel<DoubleWord<double>>&));
MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const MergeKernel<double>&));

}  // namespace mlr::detail
