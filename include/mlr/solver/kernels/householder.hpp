#pragma once

#include <array>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <limits>

#include <mlr/core/config.hpp>
#include <mlr/solver/kernels/cross.hpp>

namespace mlr::detail {

/// One step of sequential tall-skinny QR: replaces R by the triangle of the QR factorization of R
/// stacked on a packed tile, which is overwritten (Demmel, Grigori, Hoemmen and Langou 2012,
/// "Communication-optimal parallel and sequential QR and LU factorizations").
///
/// With v column j of the tile, Householder reflection j is I + u u' / (d h), where
///
///     d = -sign(R_jj) sqrt(R_jj^2 + v'v),    h = R_jj - d,    u = (h, v).
///
/// It touches only row j of R, so it costs what it would for the tile alone.
template <Scalar T>
struct HouseholderKernel {
  using Real = T;

  Real* packed;  ///< Padded with zero columns to whole panels.
  std::size_t rows;
  std::size_t columns;
  Real* triangle;  ///< R row by row, each padded to whole panels.

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    assert(rows % widest_vector == 0 && rows <= tile_rows);
    // Below this a squared norm has lost digits to underflow, and the column is only noise.
    constexpr Real negligible = (std::numeric_limits<Real>::min)() / epsilon<Real>;
    const std::size_t padded = round_up(columns, block_side);
    for (std::size_t j = 0; j < columns; ++j) {
      Real* const r = triangle + j * padded;
      const Real* const v = packed + j * tile_stride;
      const std::size_t own_panel = j - j % block_side;
      std::array<Real, block_side> dots = dot_panel<Simd>(v, own_panel);
      const Real tail = dots[j % block_side];
      if (is_finite(tail) && tail < negligible) continue;
      const Real diagonal = -std::copysign(std::sqrt(r[j] * r[j] + tail), r[j]);
      const Real head = r[j] - diagonal;
      const Real factor = 1 / (diagonal * head);
      r[j] = diagonal;
      for (std::size_t panel = own_panel; panel < columns; panel += block_side) {
        if (panel > own_panel) dots = dot_panel<Simd>(v, panel);
        for (std::size_t c = 0; c < block_side; ++c) {
          dots[c] = panel + c > j ? (head * r[panel + c] + dots[c]) * factor : 0;
          r[panel + c] += dots[c] * head;
        }
        add_to_panel<Simd>(v, panel, dots);
      }
    }
  }

 private:
  template <SimdPolicy Simd>
  MLR_INLINE std::array<Real, block_side> dot_panel(const Real* v, std::size_t panel) const {
    Vecs<Simd, block_side> sums{};
    add_panel_products<Simd, 1>(packed + panel * tile_stride, v, rows, sums);
    std::array<Real, block_side> dots;
    store_lane_sums<Simd, block_side>(dots.data(), sums);
    return dots;
  }

  template <SimdPolicy Simd>
  MLR_INLINE void add_to_panel(const Real* v, std::size_t panel,
                               const std::array<Real, block_side>& multiples) const {
    Real* const first = packed + panel * tile_stride;
    const std::size_t count = rows;
    Vecs<Simd, block_side> factors;
    MLR_UNROLL
    for (std::size_t c = 0; c < block_side; ++c) Simd::broadcast(factors[c], multiples[c]);
    for (std::size_t i = 0; i < count; i += Simd::width) {
      const Packet<Simd> x(v + i);
      MLR_UNROLL
      for (std::size_t c = 0; c < block_side; ++c) {
        Packet<Simd> y(first + c * tile_stride + i);
        Simd::multiply_add(y.vec, factors[c], x);
        store<Simd>(first + c * tile_stride + i, y);
      }
    }
  }
};

MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const HouseholderKernel<double>&));

}  // namespace mlr::detail
