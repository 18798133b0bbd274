#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>

#include <mlr/core/config.hpp>
#include <mlr/solver/kernels/exact.hpp>
#include <mlr/solver/kernels/pack.hpp>
#include <mlr/solver/numbers/buffer.hpp>

// Cross-products of a factor's indicators, added by level code. They are always double-words:
// a level's sum is one long recursive summation, whose error would otherwise grow with the rows.
namespace mlr::detail {

/// Writes a packed tile row by row, so that a whole row can be added to its level's sums.
template <Scalar T>
struct TransposeKernel {
  using Real = T;
  static constexpr bool is_elementwise = true;

  const Real* packed;
  std::size_t rows;
  std::size_t row_length;  ///< A multiple of `widest_vector`, which the tile is padded to.
  Real* out;

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    assert(rows % widest_vector == 0 && row_length % widest_vector == 0);
    for (std::size_t j = 0; j < row_length; j += Simd::width) {
      for (std::size_t i = 0; i < rows; i += Simd::width) {
        Vecs<Simd, Simd::width> block;
        MLR_UNROLL
        for (std::size_t k = 0; k < Simd::width; ++k) {
          load<Simd>(block[k], packed + (j + k) * tile_stride + i);
        }
        transpose<Simd>(block);
        MLR_UNROLL
        for (std::size_t k = 0; k < Simd::width; ++k) {
          store<Simd>(out + (i + k) * row_length + j, block[k]);
        }
      }
    }
  }
};

/// Adds each row, times its value, to the sums of its level.
template <Scalar T>
struct ScatterKernel {
  using Real = T;
  static constexpr bool is_elementwise = true;

  const Real* row_major;
  std::size_t rows;
  std::size_t row_length;
  const std::int32_t* codes;
  const Real* values;       ///< Null if all are 1.
  SplitPointer<Real> sums;  ///< `row_length` for each level.

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    assert(row_length % widest_vector == 0);
    const ScatterKernel local = *this;  // Stores to the sums cannot then change the arguments.
    for (std::size_t i = 0; i < local.rows; ++i) {
      const std::size_t level = static_cast<std::size_t>(local.codes[i]) * local.row_length;
      for (std::size_t j = 0; j < local.row_length; j += Simd::width) {
        const Packet<Simd> x(local.row_major + i * local.row_length + j);
        Packet<Simd> hi(local.sums.hi + level + j);
        Packet<Simd> lo(local.sums.lo + level + j);
        if (local.values == nullptr) {
          two_sum<Simd>(hi.vec, lo.vec, x);
        } else {
          const ExactProduct<Simd> product(x, Packet<Simd>(local.values[i]));
          add_double_word<Simd>(hi.vec, lo.vec, product.hi, product.lo);
        }
        store<Simd>(local.sums.hi + level + j, hi);
        store<Simd>(local.sums.lo + level + j, lo);
      }
    }
  }
};

/// Adds the products of two indicator blocks' values to a table, at `first_code * step +
/// second_code`.
template <Scalar T>
struct TableKernel {
  using Real = T;
  static constexpr bool is_elementwise = true;

  std::size_t rows;
  const std::int32_t* first_codes;
  const std::int32_t* second_codes;
  std::size_t step;
  const Real* first_values;  ///< Null if both blocks' values are all 1.
  const Real* second_values;
  SplitPointer<Real> table;

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    assert(rows <= tile_rows);
    if (first_values == nullptr) {
      for (std::size_t i = 0; i < rows; ++i) table.hi[get_cell(i)] += 1;
      return;
    }
    std::array<Real, tile_rows> products;
    std::array<Real, tile_rows> errors;
    for (std::size_t i = 0; i < rows; i += Simd::width) {
      const ExactProduct<Simd> product(Packet<Simd>(first_values + i),
                                       Packet<Simd>(second_values + i));
      store<Simd>(products.data() + i, product.hi);
      store<Simd>(errors.data() + i, product.lo);
    }
    for (std::size_t i = 0; i < rows; ++i) {
      const std::size_t at = get_cell(i);
      add_double_word<Portable<Real>>(table.hi[at], table.lo[at], products[i], errors[i]);
    }
  }

 private:
  MLR_INLINE std::size_t get_cell(std::size_t row) const {
    return static_cast<std::size_t>(first_codes[row]) * step +
           static_cast<std::size_t>(second_codes[row]);
  }
};

MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const TransposeKernel<double>&));
MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const ScatterKernel<double>&));
MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const TableKernel<double>&));

}  // namespace mlr::detail
