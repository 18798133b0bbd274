#pragma once

#include <string_view>

namespace mlr {

/// The only definition of the version: the build reads it from here.
inline constexpr std::string_view version = "0.1.0";

}  // namespace mlr
