#pragma once

#include <concepts>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/function_ref.hpp>

namespace mlr::detail {

/// 0, 1, ..., `count` - 1.
template <std::integral Integer = std::size_t>
std::vector<Integer> make_indices(std::size_t count) {
  std::vector<Integer> indices(count);
  std::iota(indices.begin(), indices.end(), Integer{0});
  return indices;
}

/// `std::sort`, which is not stable. Callers share one instantiation of about 2 kB, at the price of
/// an indirect call for each comparison.
void sort_indices(std::span<std::size_t> indices, FunctionRef<bool(std::size_t, std::size_t)> less);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/core/impl/indices.ipp>
#endif
