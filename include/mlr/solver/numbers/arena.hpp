#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace mlr::detail {

inline constexpr std::size_t cache_line = 64;

/// A bump allocator over the caller's memory. With it, the one run-time-size solver works on the
/// stack or in a workspace, and allocates nothing.
class Arena {
 public:
  /// `memory` must outlive every object that uses this arena.
  explicit Arena(std::span<std::byte> memory) : free_(memory) {}

  /// Memory that starts on a cache line, or null if fewer than `bytes` are left.
  void* allocate(std::size_t bytes) {
    void* start = free_.data();
    std::size_t available = free_.size();
    if (std::align(cache_line, bytes, start, available) == nullptr) return nullptr;
    free_ = free_.last(available - bytes);
    return start;
  }

  /// Makes each of `objects` grow into this arena. They must not be moved afterwards.
  template <class... Objects>
    requires requires(Arena& arena, Objects&... objects) { (objects.use_arena(arena), ...); }
  void attach(Objects&... objects) {
    (objects.use_arena(*this), ...);
  }

 private:
  std::span<std::byte> free_;
};

}  // namespace mlr::detail
