#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/indices.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL void sort_indices(std::span<std::size_t> indices,
                                        FunctionRef<bool(std::size_t, std::size_t)> less) {
  std::ranges::sort(indices, less);
}

}  // namespace mlr::detail
