#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/bytes.hpp>
#include <mlr/core/text.hpp>

// Bytes that are not UTF-8 text. They are found and escaped, never decoded.
namespace mlr::detail::csv {

inline constexpr std::string_view binary_file_message =
    "there is a NUL or another control byte, so this is not UTF-8 text, the only encoding that is "
    "read; save the file as CSV in UTF-8 if it is in UTF-16, compressed, or a workbook";

/// Follows the subject of a message: a cell or a column name.
inline constexpr std::string_view encoding_message =
    " is not UTF-8 text, the only encoding that is read; save the file in UTF-8 if it is in "
    "Windows-1252 or another encoding";

/// Whether `text` is UTF-8 without NUL.
MLR_NOINLINE inline bool is_valid_text(std::string_view text) {
  std::array<std::uint64_t, 4> words{};
  std::size_t at = 0;
  while (at < text.size()) {
    const std::size_t block_end = (std::min)(at + sizeof words, text.size());
    if (block_end - at == sizeof words) {
      std::memcpy(words.data(), text.data() + at, sizeof words);
      std::uint64_t high_bits = 0;  // Subtracting one sets the high bit of a NUL.
      for (const std::uint64_t word : words) high_bits |= word | (word - broadcast_byte(1));
      if ((high_bits & broadcast_byte(0x80)) == 0) at = block_end;
    }
    while (at < block_end) {
      const std::size_t length = get_character_length(text.substr(at));
      if (length == 0) return false;
      at += length;
    }
  }
  return true;
}

/// `text` with each invalid byte written as in \xFC.
MLR_COLD inline std::string escape_invalid_bytes(std::string_view text) {
  constexpr std::string_view hex_digits = "0123456789ABCDEF";
  std::string escaped;
  while (!text.empty()) {
    const std::size_t length = get_character_length(text);
    const auto byte = static_cast<unsigned char>(text[0]);
    const std::array<char, 4> escape = {'\\', 'x', hex_digits[byte / 16], hex_digits[byte % 16]};
    append_text(escaped, length > 0 ? text.substr(0, length)
                                    : std::string_view(escape.data(), escape.size()));
    text.remove_prefix((std::max)(length, std::size_t{1}));
  }
  return escaped;
}

}  // namespace mlr::detail::csv
