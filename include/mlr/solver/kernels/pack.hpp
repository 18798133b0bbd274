#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>

#include <mlr/core/config.hpp>
#include <mlr/solver/kernels/lanes.hpp>
#include <mlr/solver/rows/tile.hpp>

namespace mlr::detail {

/// The distance between the columns of a packed tile. The extra vector spreads them over the sets
/// of the cache.
inline constexpr std::size_t tile_stride = tile_rows + widest_vector;

/// Writes (x * scale - shift) * root_weights for each column of a tile, padded with zero rows.
template <Scalar T>
struct PackKernel {
  using Real = T;
  static constexpr bool is_elementwise = true;

  const Real* const* columns;  ///< A null column is all ones.
  std::size_t count;
  std::size_t rows;
  const Real* scales;
  const Real* shifts;
  const Real* root_weights;  ///< May be null.
  Real* packed;

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    assert(rows <= tile_rows);
    const std::size_t padded = round_up(rows, widest_vector);
    for (std::size_t j = 0; j < count; ++j) {
      Real* const out = packed + j * tile_stride;
      const std::size_t vector_rows = rows - rows % Simd::width;
      if (padded > rows) std::fill_n(out + padded - widest_vector, widest_vector, Real{0});
      pack<Simd>(j, 0, vector_rows, out);
      pack<Portable<Real>>(j, vector_rows, rows, out);
    }
  }

 private:
  template <SimdPolicy Simd>
  MLR_INLINE void pack(std::size_t column, std::size_t begin, std::size_t end, Real* out) const {
    const Real* const in = columns[column];
    const Real* const weights = root_weights;
    const Packet<Simd> scale(scales[column]);
    const Packet<Simd> offset(-shifts[column]);
    Packet<Simd> x(Real{1});
    for (std::size_t i = begin; i < end; i += Simd::width) {
      if (in != nullptr) load<Simd>(x.vec, in + i);
      Vec<Simd> value = offset.vec;
      Simd::multiply_add(value, x, scale);
      if (weights != nullptr) {
        Simd::fence(value);
        value *= Packet<Simd>(weights + i).vec;
      }
      store<Simd>(out + i, value);
    }
  }
};

MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const PackKernel<double>&));

}  // namespace mlr::detail
