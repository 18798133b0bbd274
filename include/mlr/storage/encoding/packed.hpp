#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Bytes and long lists of numbers as compact, exact text, in the base64 of RFC 4648.
namespace mlr::detail::storage {

inline constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

inline std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  std::size_t length = 0;
  unsigned bit_buffer = 0;
  unsigned bits = 0;
  for (const char byte : bytes) {
    bit_buffer = bit_buffer << 8U | static_cast<unsigned char>(byte);
    for (bits += 8; bits >= 6; bits -= 6)
      text[length++] = base64_digits[bit_buffer >> (bits - 6) & 63U];
  }
  if (bits > 0) text[length] = base64_digits[bit_buffer << (6 - bits) & 63U];
  return text;
}

inline std::optional<std::string> from_base64(std::string_view text) {
  static constexpr auto values = [] {
    std::array<unsigned, 256> table{};
    table.fill(64);
    for (unsigned i = 0; i < 64; ++i) table[static_cast<unsigned char>(base64_digits[i])] = i;
    return table;
  }();
  if (text.size() % 4 != 0) return std::nullopt;
  for (int i = 0; i < 2 && text.ends_with('='); ++i) text.remove_suffix(1);
  std::string bytes(text.size() * 3 / 4, '\0');
  std::size_t length = 0;
  unsigned bit_buffer = 0;
  unsigned bits = 0;
  for (const char digit : text) {
    const unsigned value = values[static_cast<unsigned char>(digit)];
    if (value == 64) return std::nullopt;
    bit_buffer = bit_buffer << 6U | value;
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    bytes[length++] = static_cast<char>(bit_buffer >> bits);
  }
  return bytes;
}

/// For each number a count, and then that many of its leading bytes. The rest are zero, so zeros,
/// counts and powers of two are short.
inline std::string pack_doubles(std::span<const double> numbers) {
  std::string bytes(9 * numbers.size(), '\0');
  std::size_t length = 0;
  for (const double& number : numbers) {
    const std::size_t start = length++;
    for (auto bits = std::bit_cast<std::uint64_t>(number); bits != 0; bits <<= 8U) {
      bytes[length++] = static_cast<char>(bits >> 56U);
    }
    bytes[start] = static_cast<char>(length - start - 1);
  }
  bytes.resize(length);
  return bytes;
}

inline std::optional<std::vector<double>> unpack_doubles(std::string_view bytes) {
  std::vector<double> numbers;
  numbers.reserve(bytes.size() / 8);
  for (std::size_t offset = 0; offset < bytes.size();) {
    const std::size_t count = static_cast<unsigned char>(bytes[offset++]);
    if (count > 8 || count > bytes.size() - offset) return std::nullopt;
    std::uint64_t bits = 0;
    for (std::size_t k = 0; k < count; ++k) {
      bits |= std::uint64_t{static_cast<unsigned char>(bytes[offset++])} << (56 - 8 * k);
    }
    std::memcpy(&numbers.emplace_back(), &bits, sizeof bits);
  }
  return numbers;
}

}  // namespace mlr::detail::storage
