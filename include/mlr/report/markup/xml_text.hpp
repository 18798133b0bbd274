#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <mlr/core/text.hpp>

namespace mlr::detail {

/// `text` with U+FFFD for each byte that is not UTF-8, and for the two characters that XML forbids.
/// A viewer rejects a file that has even one of them.
inline std::string replace_invalid_utf8(std::string_view text) {
  std::string valid;
  valid.reserve(text.size());
  while (!text.empty()) {
    const std::size_t length = get_character_length(text);
    const std::string_view character = text.substr(0, length == 0 ? 1 : length);
    const bool allowed = length > 0 && character != "\xEF\xBF\xBE" && character != "\xEF\xBF\xBF";
    valid += allowed ? character : "\xEF\xBF\xBD";
    text.remove_prefix(character.size());
  }
  return valid;
}

}  // namespace mlr::detail
