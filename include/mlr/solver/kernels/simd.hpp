#pragma once

#include <algorithm>
#include <cassert>
#include <concepts>
#include <cstddef>

#include <mlr/core/attributes.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/solver/options.hpp>

// A kernel is written once, over one of the policies below, and `dispatch` inlines it into a
// wrapper for each instruction set. So a plain -O2 build gets the processor's widest vectors.
// Vectors cross function boundaries only by reference: passed by value, their calling convention
// would differ between the wrappers and the code that is inlined into them.

#if defined(__GNUC__) && (defined(__x86_64__) || defined(__aarch64__))
#define MLR_HAS_VECTORS
#endif

// GCC for Windows does not align the stack for wide vectors.
#if defined(MLR_HAS_VECTORS) && defined(__x86_64__) && !defined(_WIN32)
#define MLR_HAS_WIDE_VECTORS
#define MLR_TARGET_AVX2 [[gnu::target("avx2,fma")]]
#define MLR_TARGET_AVX512 [[gnu::target("avx512f,avx512dq,avx2,fma")]]
#endif

namespace mlr::detail {

/// Arrays that kernels run over are padded to a multiple of this many numbers.
inline constexpr std::size_t widest_vector = 8;

/// A size that is known only at run time.
inline constexpr std::size_t dynamic_size = 0;

constexpr std::size_t round_up(std::size_t count, std::size_t step) {
  return (count + step - 1) / step * step;
}

/// A loop that can be told to unroll, for code that is shared by sizes fixed at compile time and
/// sizes that are not.
template <bool Unrolled, std::invocable<std::size_t> Body>
MLR_INLINE void for_range(std::size_t begin, std::size_t end, Body body) {
  if constexpr (Unrolled) {
    MLR_UNROLL
    for (std::size_t i = begin; i < end; ++i) body(i);
  } else {
    for (std::size_t i = begin; i < end; ++i) body(i);
  }
}

/// Calls `body(i)` for each i below `count`, which is at most `MaxCount` unless that is
/// `dynamic_size`. The loop is then unrolled with early exits, so one copy serves every count.
template <std::size_t MaxCount, std::invocable<std::size_t> Body>
MLR_INLINE void for_bounded_range(std::size_t count, Body body) {
  if constexpr (MaxCount != dynamic_size) {
    assert(count <= MaxCount);
    MLR_UNROLL
    for (std::size_t i = 0; i < MaxCount; ++i) {
      if (i >= count) break;
      body(i);
    }
  } else {
    for (std::size_t i = 0; i < count; ++i) body(i);
  }
}

/// `multiply_add(sum, a, b)` adds a * b to sum, with one rounding if `fused`. After `fence(v)` the
/// optimiser assumes nothing about v.
template <class Policy>
concept SimdPolicy = requires(typename Policy::Vec v) {
  requires Scalar<typename Policy::Real>;
  requires Policy::width > 0 && Policy::registers > 0;
  { Policy::fused } -> std::convertible_to<bool>;
  Policy::broadcast(v, 0);
  Policy::multiply_add(v, v, v);
  Policy::fence(v);
};

template <Scalar T>
struct Portable {
  using Real = T;
  using Vec = T;
  static constexpr std::size_t width = 1;
  static constexpr std::size_t registers = 16;
  static constexpr bool fused = false;
  static void broadcast(Vec& to, Real value) { to = value; }
  static void multiply_add(Vec& sum, const Vec& a, const Vec& b) { sum += a * b; }
  static void fence(Vec& v) { v = opaque(v); }
};

#if defined(MLR_HAS_VECTORS)
struct Baseline {
  using Real = double;
  using Vec [[gnu::vector_size(16)]] = double;
  static constexpr std::size_t width = 2;
  static void broadcast(Vec& to, Real value) { to = Vec{value, value}; }
#if defined(__aarch64__)
  static constexpr std::size_t registers = 32;
  static constexpr bool fused = true;
  static void multiply_add(Vec& sum, const Vec& a, const Vec& b) {
    asm("fmla %0.2d, %1.2d, %2.2d" : "+w"(sum) : "w"(a), "w"(b));
  }
  static void fence(Vec& v) { asm("" : "+w"(v)); }
#else
  static constexpr std::size_t registers = 16;
  static constexpr bool fused = false;
  static void multiply_add(Vec& sum, const Vec& a, const Vec& b) { sum += a * b; }
  static void fence(Vec& v) { asm("" : "+x"(v)); }
#endif
};
#endif

// One line of assembly, because <immintrin.h> is slow to compile and -ffast-math may unfuse its
// intrinsics.
#if defined(MLR_HAS_WIDE_VECTORS)
struct Avx2 {
  using Real = double;
  using Vec [[gnu::vector_size(32)]] = double;
  static constexpr std::size_t width = 4;
  static constexpr std::size_t registers = 16;
  static constexpr bool fused = true;
  MLR_TARGET_AVX2 static void broadcast(Vec& to, Real x) { to = Vec{x, x, x, x}; }
  MLR_TARGET_AVX2 static void multiply_add(Vec& sum, const Vec& a, const Vec& b) {
    Vec result = sum;
    asm("vfmadd231pd {%2, %1, %0|%0, %1, %2}" : "+x"(result) : "x"(a), "x"(b));
    sum = result;
  }
  MLR_TARGET_AVX2 static void fence(Vec& v) {
    Vec result = v;
    asm("" : "+x"(result));
    v = result;
  }
};

struct Avx512 {
  using Real = double;
  using Vec [[gnu::vector_size(64)]] = double;
  static constexpr std::size_t width = 8;
  static constexpr std::size_t registers = 32;
  static constexpr bool fused = true;
  MLR_TARGET_AVX512 static void broadcast(Vec& to, Real x) { to = Vec{x, x, x, x, x, x, x, x}; }
  MLR_TARGET_AVX512 static void multiply_add(Vec& sum, const Vec& a, const Vec& b) {
    Vec result = sum;
    asm("vfmadd231pd {%2, %1, %0|%0, %1, %2}" : "+v"(result) : "v"(a), "v"(b));
    sum = result;
  }
  MLR_TARGET_AVX512 static void fence(Vec& v) {
    Vec result = v;
    asm("" : "+v"(result));
    v = result;
  }
};

template <class Kernel>
MLR_TARGET_AVX2 void run_avx2(const Kernel& kernel) {
  kernel.template run<Avx2>();
}

template <class Kernel>
MLR_TARGET_AVX512 void run_avx512(const Kernel& kernel) {
  kernel.template run<Avx512>();
}
#endif

template <SimdPolicy Simd, class Kernel>
void run_generic(const Kernel& kernel) {
  kernel.template run<Simd>();
}

/// The best instruction set that this processor can run, but none above `limit`.
inline InstructionSet resolve_instruction_set(InstructionSet limit) {
  InstructionSet best = InstructionSet::portable;
#if defined(MLR_HAS_VECTORS)
  best = InstructionSet::baseline;
#endif
#if defined(MLR_HAS_WIDE_VECTORS)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
    best = wide ? InstructionSet::avx512 : InstructionSet::avx2;
  }
#endif
  return (std::min)(best, limit);
}

/// The numbers in one vector of `set`.
template <Scalar Real>
constexpr std::size_t lane_count(InstructionSet set) {
  return std::same_as<Real, double> ? std::size_t{1} << static_cast<int>(set) : 1;
}

/// A kernel is a struct of its arguments, with a member template `run<Simd>()`.
template <class Kernel>
concept SimdKernel =
    requires(const Kernel& kernel) { kernel.template run<Portable<typename Kernel::Real>>(); };

/// A kernel that never combines lanes, so that its results do not depend on the vector width.
template <class Kernel>
concept ElementwiseKernel = Kernel::is_elementwise;

/// Runs a kernel with an instruction set that came from `resolve_instruction_set`. Without
/// `AllowsPortable`, that must not be `portable` on a processor that has vectors.
template <bool AllowsPortable = true, SimdKernel Kernel>
void dispatch([[maybe_unused]] InstructionSet set, const Kernel& kernel) {
  using Real = typename Kernel::Real;
#if defined(MLR_HAS_VECTORS)
  if constexpr (std::same_as<Real, double>) {
#if defined(MLR_HAS_WIDE_VECTORS)
    if (set == InstructionSet::avx512) return run_avx512(kernel);
    if (set == InstructionSet::avx2) return run_avx2(kernel);
#endif
    // Unfused vectors give an elementwise kernel the same bits as scalars, and save a copy of it.
    if constexpr (AllowsPortable && (!ElementwiseKernel<Kernel> || Baseline::fused)) {
      if (set == InstructionSet::portable) return run_generic<Portable<Real>>(kernel);
    }
    assert(AllowsPortable || set != InstructionSet::portable);
    run_generic<Baseline>(kernel);
  } else {
    run_generic<Portable<Real>>(kernel);
  }
#else
  run_generic<Portable<Real>>(kernel);
#endif
}

}  // namespace mlr::detail
