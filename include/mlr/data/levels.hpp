#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/level_code.hpp>

namespace mlr::detail {

/// The order of text levels under every locale: punctuation, digits, letters ignoring ASCII case
/// (lower first on a tie), then other bytes.
bool level_less(std::string_view a, std::string_view b);

/// Sorts distinct `levels` by `level_less`, and renumbers `codes` to match.
void sort_levels(std::vector<std::string>& levels, std::span<LevelCode> codes);

/// Throws DataError if a code is neither an index into `levels` nor `missing_code`, or if a level
/// is repeated.
void validate_factor(std::span<const LevelCode> codes, std::span<const std::string> levels);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/data/impl/levels.ipp>
#endif
