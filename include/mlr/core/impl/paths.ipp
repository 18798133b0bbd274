#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/paths.hpp>
#include <mlr/core/text.hpp>

namespace mlr::detail {

MLR_COLD MLR_DECL std::string quote_path(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return concat(
      {"'", std::string_view(reinterpret_cast<const char*>(text.data()), text.size()), "'"});
}

}  // namespace mlr::detail
