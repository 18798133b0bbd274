#pragma once

#include <cstddef>

#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>

namespace mlr {

/// The limit on a matrix with one row for each window, group, replicate or resampled row.
inline constexpr std::size_t max_result_cells = 1'000'000'000;

namespace detail {

inline void require_result_cells(std::size_t rows, std::size_t columns) {
  if (columns == 0 || rows <= max_result_cells / columns) return;
  throw_error<FitError>({"a matrix of ", rows, " x ", columns, " exceeds max_result_cells (",
                         max_result_cells, "); leave out identifiers, or ask for fewer fits"});
}

}  // namespace detail
}  // namespace mlr
