#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

// Only .ipp files need the complete type, so users of mlr::compiled do not parse the JSON library.
// A vendored single header has no json_fwd.hpp.
#if defined(MLR_COMPILED) && __has_include(<nlohmann/json_fwd.hpp>)
#include <nlohmann/json_fwd.hpp>
#else
#include <nlohmann/json.hpp>
#endif

namespace mlr::detail::storage {

using Json = nlohmann::json;

/// The names of an enumeration's values in files. They must never change.
template <class Enum, std::size_t Count>
using EnumNames = std::array<std::pair<Enum, std::string_view>, Count>;

}  // namespace mlr::detail::storage
