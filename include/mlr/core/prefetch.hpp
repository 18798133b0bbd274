#pragma once

#include <cstddef>
#include <cstdint>

#include <mlr/core/attributes.hpp>

namespace mlr::detail {

/// The prefetch distance, in loop iterations, for random accesses.
inline constexpr std::size_t prefetch_steps = 16;

enum class CacheLevel { second = 2, first = 3 };

/// As a number, since pointer arithmetic may not leave its object.
inline std::uintptr_t to_integer_address(const void* memory) {
  return reinterpret_cast<std::uintptr_t>(memory);
}

/// Prefetches `address`, which need not be valid. GCC sees no effect in a function that only
/// prefetches, and drops calls to it; so this one and those that wrap it must be inlined.
template <CacheLevel Level = CacheLevel::second>
MLR_INLINE void prefetch([[maybe_unused]] std::uintptr_t address) {
#if defined(__GNUC__)
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never dereferenced.
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, static_cast<int>(Level));
#endif
}

MLR_INLINE void prefetch(const void* base, std::size_t bytes) {
  prefetch(to_integer_address(base) + bytes);
}

}  // namespace mlr::detail
