#pragma once

#include <cstddef>
#include <cstdint>

namespace mlr {

/// The version of the format that is written. Every earlier one can be read.
inline constexpr std::size_t saved_format_version = 2;

/// The maximum size of a saved file. A fit of `max_dense_columns` doubles needs about two thirds of
/// it.
inline constexpr std::uint64_t max_saved_bytes = 4'000'000'000;

/// The maximum nesting depth of a saved file's arrays and objects.
inline constexpr std::size_t max_saved_nesting = 32;

/// The maximum depth of the expression tree of a saved variable.
inline constexpr std::size_t max_saved_step_depth = 2'000;

}  // namespace mlr
