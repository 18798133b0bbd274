#pragma once

#include <atomic>
#include <cerrno>
#include <concepts>
#include <cstddef>
#include <cstdlib>

#include <doctest/doctest.h>

// Counts allocations at the level of malloc, which both operator new and Eigen end in. A sanitizer
// owns malloc and offers a hook; otherwise glibc lets a program put its own malloc in front.

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define MLR_COUNT_BY_HOOK
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define MLR_COUNT_BY_HOOK
#endif
#endif

namespace mlr::test {

inline std::atomic<std::size_t> total_allocation_count = 0;

/// The value of `total_allocation_count` at which an allocation fails, or 0 for none.
inline std::atomic<std::size_t> failing_allocation = 0;

/// Allocations less deallocations. Like `failing_allocation`, it works only without a sanitizer.
inline std::atomic<std::ptrdiff_t> live_block_count = 0;

/// The allocations that any thread makes while `action` runs.
template <std::invocable Action>
std::size_t count_allocations(Action action) {
  const std::size_t before = total_allocation_count;
  action();
  return total_allocation_count - before;
}

/// Decorates a test case that counts allocations. It is skipped where they cannot be seen.
inline doctest::skip needs_allocation_counts() {
#if defined(MLR_COUNT_BY_HOOK) || defined(__GLIBC__)
  return {false};
#else
  return {true};
#endif
}

/// Decorates a test case that makes allocations fail. It is skipped where malloc is not replaced.
inline doctest::skip needs_allocation_failures() {
#if !defined(MLR_COUNT_BY_HOOK) && defined(__GLIBC__)
  return {false};
#else
  return {true};
#endif
}

}  // namespace mlr::test

// NOLINTBEGIN: the names and signatures are those of the C library and the sanitizers.
#if defined(MLR_COUNT_BY_HOOK)
extern "C" int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*,
                                                                  std::size_t),
                                                         void (*)(const volatile void*));

namespace mlr::test {
inline const int allocation_hook = __sanitizer_install_malloc_and_free_hooks(
    [](const volatile void*, std::size_t) { ++total_allocation_count; },
    [](const volatile void*) {});
}  // namespace mlr::test
#elif defined(__GLIBC__)
namespace mlr::test {
template <std::invocable Allocate>
void* count_and_allocate(Allocate allocate, std::ptrdiff_t new_block_count = 1) {
  if (++total_allocation_count == failing_allocation) {
    errno = ENOMEM;
    return nullptr;
  }
  live_block_count += new_block_count;
  return allocate();
}
}  // namespace mlr::test

// Weak, so that several units may include this.
extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);
void __libc_free(void*);

[[gnu::weak]] void free(void* memory) noexcept {
  if (memory != nullptr) --mlr::test::live_block_count;
  __libc_free(memory);
}

[[gnu::weak]] void* malloc(std::size_t size) noexcept {
  return mlr::test::count_and_allocate([=] { return __libc_malloc(size); });
}

[[gnu::weak]] void* calloc(std::size_t count, std::size_t size) noexcept {
  return mlr::test::count_and_allocate([=] { return __libc_calloc(count, size); });
}

[[gnu::weak]] void* realloc(void* memory, std::size_t size) noexcept {
  return mlr::test::count_and_allocate([=] { return __libc_realloc(memory, size); },
                                       memory == nullptr);
}

[[gnu::weak]] void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return mlr::test::count_and_allocate([=] { return __libc_memalign(alignment, size); });
}

[[gnu::weak]] int posix_memalign(void** memory, std::size_t alignment, std::size_t size) noexcept {
  *memory = aligned_alloc(alignment, size);
  return *memory != nullptr ? 0 : ENOMEM;
}
}
#endif
// NOLINTEND
