#pragma once

#include <cstdint>

namespace mlr {

/// The index of a row's level in the levels of a factor.
using LevelCode = std::int32_t;
inline constexpr LevelCode missing_code = -1;

}  // namespace mlr
