#pragma once

#include <cstddef>

#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>

namespace mlr {

/// The largest sample for which Royston's approximation holds.
inline constexpr std::size_t max_shapiro_wilk_rows = 5000;

/// White's test fits every product of two columns.
inline constexpr std::size_t max_white_columns = 100;

inline constexpr std::size_t max_breusch_godfrey_order = 1000;

/// For Durbin-Watson and the condition number, whose cost grows as the cube of the columns.
inline constexpr std::size_t max_diagnostic_columns = 2000;

namespace detail {

/// Throws FitError if `count`, which is the quantity `what`, exceeds `limit`.
inline void require_at_most(std::size_t count, const char* what, std::size_t limit,
                            const char* limit_name, const char* remedy) {
  if (count <= limit) return;
  throw_error<FitError>({what, " ", count, " exceeds ", limit_name, " (", limit, "); ", remedy});
}

}  // namespace detail
}  // namespace mlr
