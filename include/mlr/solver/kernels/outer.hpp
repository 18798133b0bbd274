#pragma once

#include <algorithm>
#include <cstddef>

#include <mlr/core/config.hpp>
#include <mlr/solver/kernels/combine.hpp>
#include <mlr/solver/kernels/exact.hpp>
#include <mlr/solver/numbers/buffer.hpp>

namespace mlr::detail {

/// The rank-one update to = from + weight d d' of a square matrix with padded rows, where d is the
/// scaled and shifted row. In double-words, shifting and weighting do not round the data.
template <SolverNumber Number>
struct OuterKernel {
  using Real = RealOf<Number>;
  static constexpr bool is_elementwise = true;

  const Real* row;  ///< This and the next two are padded with zeros to `widest_vector`.
  const Real* scales;
  const Real* shifts;
  Real weight;
  std::size_t size;
  SplitPointer<Real> scratch;  ///< Room for two padded rows.
  SplitPointer<const Real> from;
  SplitPointer<Real> to;  ///< It may be `from`.

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    const std::size_t stride = round_up(size, widest_vector);
    for (std::size_t k = 0; k < stride; k += Simd::width) convert<Simd>(k, stride);
    if constexpr (is_double_word<Number>) {
      if (from.hi != to.hi) {
        std::copy_n(from.hi, size * stride, to.hi);
        std::copy_n(from.lo, size * stride, to.lo);
      }
      CombineKernel<Number>{to, size, scratch, 1, stride, stride, scratch + stride, 1}
          .template run<Simd>();
    } else {
      add_products<Simd>(size, stride, scratch.hi, from.hi, to.hi);
    }
  }

 private:
  /// CombineKernel works in place, and in working precision a copy costs as much as the sums.
  template <SimdPolicy Simd>
  MLR_INLINE static void add_products(std::size_t rows, std::size_t stride, const Real* converted,
                                      const Real* source, Real* target) {
    for (std::size_t k = 0; k < stride; k += Simd::width) {
      const Packet<Simd> values(converted + k);
      for (std::size_t i = 0; i < rows; ++i) {
        Packet<Simd> sum(source + i * stride + k);
        Simd::multiply_add(sum.vec, Packet<Simd>(converted[stride + i]), values);
        store<Simd>(target + i * stride + k, sum);
      }
    }
  }

  /// Writes a vector of d, and one of weight times d, to the scratch rows.
  template <SimdPolicy Simd>
  MLR_INLINE void convert(std::size_t k, std::size_t stride) const {
    Vec<Simd> value = Packet<Simd>(row + k).vec * Packet<Simd>(scales + k).vec;
    const Packet<Simd> shift(shifts + k);
    const Packet<Simd> factor(weight);
    if constexpr (is_double_word<Number>) {
      Vec<Simd> value_error{};
      two_sum<Simd>(value, value_error, -shift.vec);
      ExactProduct<Simd> weighted(factor, value);
      Simd::multiply_add(weighted.lo, factor, value_error);
      store<Simd>(scratch.lo + k, value_error);
      store<Simd>(scratch.lo + stride + k, weighted.lo);
      store<Simd>(scratch.hi + stride + k, weighted.hi);
    } else {
      rounded_difference<Simd>(value, value, shift);
      store<Simd>(scratch.hi + stride + k, factor.vec * value);
    }
    store<Simd>(scratch.hi + k, value);
  }
};

MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const OuterKernel<double>&));
MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const OuterKernel<DoubleWord<double>>&));

}  // namespace mlr::detail
