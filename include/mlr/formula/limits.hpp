#pragma once

#include <cstddef>

namespace mlr {

/// The maximum length of a formula, in bytes.
inline constexpr std::size_t max_formula_length = 1'000'000;

/// The maximum nesting depth of parentheses, calls and signs.
inline constexpr std::size_t max_formula_nesting = 100;

/// The maximum number of chained operations, as in `I(a + b + ...)`.
/// The + and - between terms do not count.
inline constexpr std::size_t max_expression_depth = 1'000;

/// The maximum number of terms that a formula, or any part of it, may expand to.
inline constexpr std::size_t max_formula_terms = 100'000;

/// The maximum number of variables and label bytes that an expansion writes, repeats included.
inline constexpr std::size_t max_expansion_work = 20'000'000;

}  // namespace mlr
