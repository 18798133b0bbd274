#pragma once

#include <cstddef>
#include <cstdint>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#include <mlr/core/config.hpp>
#include <mlr/core/memory.hpp>

namespace mlr::detail {

MLR_DECL void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const std::size_t padding = (0 - reinterpret_cast<std::uintptr_t>(memory)) % huge_page;
  if (bytes < padding + huge_page) return;
  madvise(static_cast<char*>(memory) + padding, (bytes - padding) / huge_page * huge_page,
          MADV_HUGEPAGE);
#endif
}

}  // namespace mlr::detail
