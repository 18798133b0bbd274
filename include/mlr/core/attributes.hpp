#pragma once

// Kernels, small fits and loops over cells must be inlined and unrolled to stay in registers.
#if defined(__GNUC__)
#define MLR_INLINE [[gnu::always_inline]] inline
#define MLR_INLINE_LAMBDA __attribute__((always_inline))
#define MLR_UNROLL _Pragma("GCC unroll 16")
#else
#define MLR_INLINE inline
#define MLR_INLINE_LAMBDA
#define MLR_UNROLL
#endif

// Most of the time that a compiler spends on mlr goes to optimising inlined copies of strings and
// vectors. These keep such copies out of code whose speed does not depend on them.

#if defined(__GNUC__)
/// For a function that costs much more than a call, and has several callers.
#define MLR_NOINLINE [[gnu::noinline]]
/// For errors and for set-up that a plain fit skips. The function is optimised for size, and so is
/// every path that must reach it: neither may hold a loop over rows. In g++, a caller whose first
/// call is cold becomes cold too, even across MLR_NOINLINE.
#define MLR_COLD [[gnu::cold, gnu::noinline]]
#else
#define MLR_NOINLINE
#define MLR_COLD
#endif
