#pragma once

#include <cassert>
#include <cstddef>

#include <mlr/core/config.hpp>
#include <mlr/solver/kernels/exact.hpp>
#include <mlr/solver/numbers/buffer.hpp>

namespace mlr::detail {

/// The matrix product targets += factors * sources (GEMM), with all three stored by rows. In
/// double-words each entry is a compensated dot product (Dot2).
template <SolverNumber Number>
struct CombineKernel {
  using Real = RealOf<Number>;
  static constexpr bool is_elementwise = true;

  SplitPointer<Real> targets;
  std::size_t target_count;
  SplitPointer<const Real> sources;
  std::size_t source_count;
  std::size_t stride;  ///< From one target to the next, and from one source to the next.
  std::size_t length;  ///< A multiple of `widest_vector`.
  SplitPointer<const Real> factors;
  std::size_t factor_stride;  ///< From one target's factors to the next's.

  template <SimdPolicy Simd>
  MLR_INLINE void run() const {
    assert(length % widest_vector == 0);
    std::size_t t = 0;
    if constexpr (!is_double_word<Number>) {
      // Several targets share each load. Double-words are bound by arithmetic anyway.
      constexpr std::size_t block_rows = Simd::registers / 8;
      for (; t + block_rows <= target_count; t += block_rows) update_rows<Simd, block_rows>(t);
    }
    for (; t < target_count; ++t) update_rows<Simd, 1>(t);
  }

 private:
  template <SimdPolicy Simd, std::size_t Targets>
  MLR_INLINE void update_rows(std::size_t target) const {
    constexpr std::size_t vectors = is_double_word<Number> ? 2 : 4;
    std::size_t i = 0;
    for (; i + vectors * Simd::width <= length; i += vectors * Simd::width) {
      update<Simd, Targets, vectors>(target, i);
    }
    if constexpr (vectors * Simd::width > widest_vector) {
      for (; i < length; i += Simd::width) update<Simd, Targets, 1>(target, i);
    }
  }

  template <SimdPolicy Simd, std::size_t Targets, std::size_t Vectors>
  MLR_INLINE void update(std::size_t target, std::size_t start) const {
    constexpr std::size_t count = Targets * Vectors;
    Vecs<Simd, count> hi{};
    Vecs<Simd, count> lo{};
    for (std::size_t k = 0; k < source_count; ++k) {
      MLR_UNROLL
      for (std::size_t n = 0; n < count; ++n) {
        add_term<Simd>(hi[n], lo[n], (target + n / Vectors) * factor_stride + k,
                       k * stride + start + n % Vectors * Simd::width);
      }
    }
    MLR_UNROLL
    for (std::size_t n = 0; n < count; ++n) {
      const std::size_t at = (target + n / Vectors) * stride + start + n % Vectors * Simd::width;
      const Packet<Simd> old(targets.hi + at);
      if constexpr (is_double_word<Number>) {
        add_double_word<Simd>(hi[n], lo[n], old, Packet<Simd>(targets.lo + at));
        store<Simd>(targets.lo + at, lo[n]);
      } else {
        hi[n] += old.vec;
      }
      store<Simd>(targets.hi + at, hi[n]);
    }
  }

  template <SimdPolicy Simd>
  MLR_INLINE void add_term(Vec<Simd>& hi, Vec<Simd>& lo, std::size_t factor_at,
                           std::size_t source_at) const {
    const Packet<Simd> factor(factors.hi[factor_at]);
    const Packet<Simd> source(sources.hi + source_at);
    if constexpr (is_double_word<Number>) {
      ExactProduct<Simd> product(factor, source);
      Simd::multiply_add(product.lo, Packet<Simd>(factors.lo[factor_at]), source);
      Simd::multiply_add(product.lo, factor, Packet<Simd>(sources.lo + source_at));
      product.add_to(hi, lo);
    } else {
      Simd::multiply_add(hi, factor, source);
    }
  }
};

MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const CombineKernel<double>&));
MLR_INSTANTIATE(KERNELS, void dispatch(InstructionSet, const CombineKernel<DoubleWord<double>>&));

}  // namespace mlr::detail
