#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

// Word-at-a-time (SWAR) access to text.
namespace mlr::detail {

/// The `Count` bytes at `source` as a little-endian integer.
template <std::size_t Count>
  requires(Count <= sizeof(std::uint64_t))
std::uint64_t load_bytes(const char* source) {
  std::uint64_t word = 0;
  if constexpr (std::endian::native == std::endian::little) {
    std::memcpy(&word, source, Count);
  } else {
    for (std::size_t i = Count; i-- > 0;) word = word << 8 | static_cast<unsigned char>(source[i]);
  }
  return word;
}

/// A word whose eight bytes all equal `byte`.
constexpr std::uint64_t broadcast_byte(unsigned char byte) { return 0x0101010101010101U * byte; }

}  // namespace mlr::detail
