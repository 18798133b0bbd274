#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <limits>

#include <mlr/core/config.hpp>
#include <mlr/solver/kernels/cross.hpp>

// Shifting and weighting round the data, so a column is really a + r: its packed values and their
// rounding errors. Double-word sums of a alone would have the backward error of QR. To first order,
//
//     (a_i + r_i)' (a_j + r_j) = a_i' a_j + a_i' r_j + r_i' a_j.
namespace mlr::detail {

/// Writes the rounding errors of PackKernel's values: those of the shift, of the square root of
/// the weight, and of the product of the two.
template <Scalar T>
struct PackErrorKernel {
  using Real = T;
  static constexpr bool is_elementwise = true;

  PackKernel<Real> values;  ///< It must have root weights. The errors go to its `packed`.
  const Real* weights;
  Real weight_scale;
  Real root_error_count;  ///< How many times the error of the square root is counted.

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    assert(values.rows <= tile_rows && values.root_weights != nullptr);
    const std::size_t rows = values.rows;
    const std::size_t vector_rows = rows - rows % Simd::width;
    std::array<Real, tile_rows> root_errors;
    find_root_errors<Simd>(0, vector_rows, root_errors.data());
    find_root_errors<Portable<Real>>(vector_rows, rows, root_errors.data());
    for (std::size_t j = 0; j < values.count; ++j) {
      Real* const out = values.packed + j * tile_stride;
      pack<Simd>(j, 0, vector_rows, root_errors.data(), out);
      pack<Portable<Real>>(j, vector_rows, rows, root_errors.data(), out);
      std::fill(out + rows, out + round_up(rows, widest_vector), Real{0});
    }
  }

 private:
  /// One step of Newton's method: (weight - root^2) / (2 root).
  template <SimdPolicy Simd>
  MLR_INLINE void find_root_errors(std::size_t begin, std::size_t end, Real* out) const {
    for (std::size_t i = begin; i < end; i += Simd::width) {
      Vec<Simd> weight = Packet<Simd>(weights + i).vec;
      const Packet<Simd> root(values.root_weights + i);
      // The square of the scale may be out of range.
      for (int times = 0; times < 2; ++times) {
        weight *= weight_scale;
        Simd::fence(weight);
      }
      const ExactProduct<Simd> square(root, root);
      rounded_difference<Simd>(weight, weight, square.hi);
      const Vec<Simd> positive = root.vec + (std::numeric_limits<Real>::min)();
      store<Simd>(out + i, (weight - square.lo) / positive * (root_error_count / 2));
    }
  }

  template <SimdPolicy Simd>
  MLR_INLINE void pack(std::size_t column, std::size_t begin, std::size_t end,
                       const Real* root_errors, Real* out) const {
    const Real* const in = values.columns[column];
    const Real* const roots = values.root_weights;
    const bool shifted = values.shifts[column] != 0;
    const Packet<Simd> scale(values.scales[column]);
    const Packet<Simd> offset(-values.shifts[column]);
    Packet<Simd> x(Real{1});
    for (std::size_t i = begin; i < end; i += Simd::width) {
      Vec<Simd> shift_error{};
      if (in != nullptr) load<Simd>(x.vec, in + i);
      Vec<Simd> value = x.vec * scale.vec;
      Simd::fence(value);
      if (shifted) two_sum<Simd>(value, shift_error, offset);
      const Packet<Simd> root(roots + i);
      ExactProduct<Simd> product(value, root);
      Simd::multiply_add(product.lo, shift_error, root);
      Simd::multiply_add(product.lo, value, Packet<Simd>(root_errors + i));
      store<Simd>(out + i, product.lo);
    }
  }
};

/// Adds a_i' r_j + r_i' a_j to the low parts of CrossKernel's sums. The terms are so small that
/// working precision is enough.
template <Scalar T>
struct CrossErrorKernel {
  using Real = T;

  const Real* packed;
  const Real* errors;  ///< Laid out as `packed` is.
  std::size_t rows;
  std::size_t columns;
  std::size_t first_column;  ///< Products of two columns before this are left alone.
  Real* low_sums;

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    assert(rows % widest_vector == 0);
    constexpr std::size_t width = Simd::registers / 8;
    for (std::size_t j = first_column - first_column % block_side; j < columns; j += width) {
      for (std::size_t i = 0; i <= j; i += block_side) {
        Vecs<Simd, block_side * width> sums{};
        add_panel_products<Simd, width>(packed + i * tile_stride, errors + j * tile_stride, rows,
                                        sums);
        add_panel_products<Simd, width>(errors + i * tile_stride, packed + j * tile_stride, rows,
                                        sums);
        std::array<Real, block_side * width> totals;
        store_lane_sums<Simd, block_side * width>(totals.data(), sums);
        Real* const out = low_sums + block_position(i, j);
        for (std::size_t k = 0; k < totals.size(); ++k) out[k] += totals[k];
      }
    }
  }
};

MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const PackErrorKernel<double>&));
MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const CrossErrorKernel<double>&));

}  // namespace mlr::detail
