#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/code_table.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/level_code.hpp>
#include <mlr/core/memory.hpp>
#include <mlr/core/prefetch.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/levels.hpp>

namespace mlr::detail {

/// Each byte's rank, from 1, in the collation order of levels. Both cases of a letter have one
/// rank.
inline constexpr std::array<std::uint8_t, 256> byte_ranks = [] {
  const auto group = [](char c) {
    return !is_ascii(c) ? 3 : is_letter(c) ? 2 : is_digit(c) ? 1 : 0;
  };
  std::array<std::uint8_t, 256> ranks{};
  std::uint8_t last = 0;
  for (int current = 0; current < 4; ++current) {
    for (std::size_t byte = 0; byte < ranks.size(); ++byte) {
      const auto c = static_cast<char>(byte);
      if (group(c) == current) ranks[byte] = c >= 'a' && c <= 'z' ? ranks[byte - 32] : ++last;
    }
  }
  return ranks;
}();

constexpr std::uint8_t get_byte_rank(char c) { return byte_ranks[static_cast<unsigned char>(c)]; }

MLR_DECL bool level_less(std::string_view a, std::string_view b) {
  for (std::size_t i = 0; i < a.size() && i < b.size(); ++i) {
    if (get_byte_rank(a[i]) != get_byte_rank(b[i]))
      return get_byte_rank(a[i]) < get_byte_rank(b[i]);
  }
  return a.size() == b.size() ? a > b : a.size() < b.size();
}

/// A level's index, and the ranks of eight of its bytes, which decide most comparisons.
struct KeyedLevel {
  std::uint64_t key = 0;
  std::size_t index = 0;
};

/// Sets the keys of `order` from the bytes after the common prefix of `levels`, and sorts it by
/// them with a least-significant-digit radix sort.
inline void radix_sort_levels(std::vector<KeyedLevel>& order,
                              const std::vector<std::string>& levels) {
  std::size_t prefix_length = levels[0].size();
  for (const std::string& level : levels) {
    std::size_t same = 0;
    while (same < prefix_length && same < level.size() && level[same] == levels[0][same]) ++same;
    prefix_length = same;
  }
  constexpr std::size_t key_bytes = sizeof(KeyedLevel::key);
  std::array<std::array<std::uint32_t, 256>, key_bytes> counts{};
  for (KeyedLevel& keyed : order) {
    const std::string_view rest = std::string_view(levels[keyed.index]).substr(prefix_length);
    std::uint64_t key = 0;
    for (std::size_t byte = 0; byte < key_bytes; ++byte) {
      const std::uint8_t rank = byte < rest.size() ? get_byte_rank(rest[byte]) : std::uint8_t{0};
      key = key << 8 | rank;
      ++counts[key_bytes - 1 - byte][rank];
    }
    keyed.key = key;
  }
  std::vector<KeyedLevel> sorted = make_large_vector(order.size(), KeyedLevel());
  for (std::size_t byte = 0; byte < key_bytes; ++byte) {
    std::array<std::uint32_t, 256>& next = counts[byte];
    std::uint32_t start = 0;
    for (std::uint32_t& count : next) start += std::exchange(count, start);
    for (const KeyedLevel& keyed : order) sorted[next[keyed.key >> (8 * byte) & 0xFF]++] = keyed;
    order.swap(sorted);
  }
}

MLR_NOINLINE MLR_DECL void sort_levels(std::vector<std::string>& levels,
                                       std::span<LevelCode> codes) {
  constexpr std::size_t min_radix_sort_count = 65;
  const std::size_t count = levels.size();
  std::vector<KeyedLevel> order = make_large_vector(count, KeyedLevel());
  for (std::size_t i = 0; i < count; ++i) order[i].index = i;
  if (count >= min_radix_sort_count) radix_sort_levels(order, levels);
  for (auto first = order.begin(), end = first; first != order.end(); first = end) {
    while (end != order.end() && end->key == first->key) ++end;
    if (end - first == 1) continue;
    std::sort(first, end, [&](const KeyedLevel& a, const KeyedLevel& b) {
      return level_less(levels[a.index], levels[b.index]);
    });
  }
  std::vector<std::string> sorted;
  reserve_large(sorted, count);
  std::vector<LevelCode> new_code = make_large_vector(count, missing_code);
  for (std::size_t i = 0; i < count; ++i) {
    if (i + prefetch_steps < count)
      prefetch<CacheLevel::first>(to_integer_address(&levels[order[i + prefetch_steps].index]));
    sorted.push_back(std::move(levels[order[i].index]));
    new_code[order[i].index] = static_cast<LevelCode>(i);
  }
  levels.swap(sorted);
  for (LevelCode& code : codes) {
    if (code != missing_code) code = new_code[static_cast<std::size_t>(code)];
  }
}

MLR_NOINLINE MLR_DECL void validate_factor(std::span<const LevelCode> codes,
                                           std::span<const std::string> levels) {
  for (std::size_t row = 0; row < codes.size(); ++row) {
    if (codes[row] >= missing_code && std::cmp_less(codes[row], levels.size())) continue;
    throw_error<DataError>({"row ", row + 1, " has the level code ",
                            format_general<double>(codes[row], 10), ", but the factor has ",
                            levels.size(), " levels"});
  }
  // Sorted levels, the usual case, are distinct, and need no hash table.
  std::size_t sorted_count = 1;
  while (sorted_count < levels.size() && level_less(levels[sorted_count - 1], levels[sorted_count]))
    ++sorted_count;
  if (sorted_count >= levels.size()) return;
  CodeTable table;
  table.reserve(levels.size());
  if (const std::optional<std::size_t> duplicate = table.add_from(levels, 0))
    throw_error<DataError>({"the level ", Quoted{levels[*duplicate]}, " is given twice"});
}

}  // namespace mlr::detail
