#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace mlr {

template <class T>
concept Scalar =
    std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, long double>;

/// The type in which data of type T are transformed and fitted. Floats are widened as they are
/// read: their products are then exact, and cannot overflow.
template <Scalar T>
using Working = std::conditional_t<std::same_as<T, float>, double, T>;

/// The marker of a missing number, and of a statistic that is undefined.
template <Scalar T = double>
inline constexpr T missing = std::numeric_limits<T>::quiet_NaN();

namespace detail {

template <Scalar T>
inline constexpr T epsilon = std::numeric_limits<T>::epsilon();

/// From its bits, because under -ffast-math Clang warns of every call to `infinity()`.
template <Scalar T>
inline constexpr T infinity = static_cast<T>(std::bit_cast<float>(std::uint32_t{0x7f800000}));

/// Returns `value` unchanged, but the optimiser may assume nothing about it. This keeps
/// -ffast-math and contraction from rewriting arithmetic whose rounding matters.
template <Scalar T>
inline T opaque(T value) {
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__aarch64__))
  if constexpr (sizeof(T) <= sizeof(double)) {
#if defined(__x86_64__)
    asm("" : "+x"(value));
#else
    asm("" : "+w"(value));
#endif
    return value;
  }
#endif
  const volatile T stored = value;
  return stored;
}

enum class NumberClass { finite, infinite, nan };

/// Classifies by bits, because -ffast-math folds std::isnan and std::isfinite to constants.
template <Scalar T>
inline NumberClass classify(T value) {
  value = opaque(value);
  if constexpr (sizeof(T) <= sizeof(double)) {
    using Bits = std::conditional_t<sizeof(T) == sizeof(double), std::uint64_t, std::uint32_t>;
    constexpr Bits infinite = std::bit_cast<Bits>(infinity<T>);
    const Bits magnitude = std::bit_cast<Bits>(value) & (~Bits{0} >> 1);
    if (magnitude < infinite) return NumberClass::finite;
    return magnitude == infinite ? NumberClass::infinite : NumberClass::nan;
  } else {
    // Narrowing keeps NaN and infinity, but may also overflow: the tiny factor tells those apart.
    const NumberClass narrowed = classify(static_cast<double>(value));
    if (narrowed != NumberClass::infinite) return narrowed;
    return classify(static_cast<double>(value * opaque((std::numeric_limits<T>::min)())));
  }
}

template <Scalar T>
inline bool is_finite(T value) {
  return classify(value) == NumberClass::finite;
}

/// False for NaN and infinity.
template <Scalar T>
inline bool is_positive(T value) {
  return is_finite(value) && value > 0;
}

/// a / b as IEEE arithmetic defines it for zeros, infinities and NaN, whatever the compiler's
/// flags.
template <Scalar T>
inline T quotient(T a, T b) {
  return opaque(opaque(a) / opaque(b));
}

}  // namespace detail

/// Whether `value` is NaN. Unlike std::isnan, it also works under -ffast-math.
template <Scalar T>
inline bool is_missing(T value) {
  return detail::classify(value) == detail::NumberClass::nan;
}

}  // namespace mlr
