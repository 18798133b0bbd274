#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/bytes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/level_code.hpp>
#include <mlr/core/prefetch.hpp>

namespace mlr::detail {

/// A multiplicative hash. Overlapping loads read texts shorter than a word, and the tail of longer
/// ones.
inline std::uint32_t hash_text(std::string_view text) {
  const char* const first = text.data();
  const std::size_t size = text.size();
  std::uint64_t hash = size;
  const auto mix = [&](std::uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  };
  if (size >= 8) {
    for (std::size_t index = 0; index + 8 < size; index += 8) mix(load_bytes<8>(first + index));
    mix(load_bytes<8>(first + size - 8));
  } else if (size >= 4) {
    mix(load_bytes<4>(first) << 32 | load_bytes<4>(first + size - 4));
  } else if (size > 0) {
    mix(load_bytes<1>(first) << 24 | load_bytes<1>(first + size / 2) << 16 |
        load_bytes<1>(first + size - 1) << 8);
  }
  mix(0);
  return static_cast<std::uint32_t>(hash);
}

/// A hash table with linear probing from texts, which its owner stores, to their codes.
/// std::unordered_map's allocation for each label would cost more than the rest of reading a file.
class CodeTable {
 public:
  /// The code with this hash that `matches`, or `missing_code`.
  template <std::predicate<LevelCode> Matches>
  LevelCode find(std::uint32_t hash, Matches matches) const {
    return slots_.empty() ? missing_code : slots_[probe(hash, matches)].code;
  }

  /// The code with this hash that `matches`; if there is none, `new_code`, which is then added.
  template <std::predicate<LevelCode> Matches>
  LevelCode find_or_add(std::uint32_t hash, LevelCode new_code, Matches matches) {
    if (2 * (count_ + 1) > slots_.size()) reserve(count_ + 1);
    Slot& slot = slots_[probe(hash, matches)];
    if (slot.code != missing_code) return slot.code;
    slot = {hash, new_code};
    ++count_;
    return new_code;
  }

  /// The index of `text` in `texts`, all of which `add_from` must have added.
  std::optional<std::size_t> position(std::span<const std::string> texts,
                                      std::string_view text) const;

  /// Adds `texts[first]` and those after it, with their indices as codes. Duplicates are skipped.
  /// Returns the index of the first duplicate.
  std::optional<std::size_t> add_from(std::span<const std::string> texts, std::size_t first);

  /// Prefetches the slot of `hash`. A table of a million labels is far larger than the cache.
  MLR_INLINE void prefetch_slot(std::uint32_t hash) const {
    if (!slots_.empty())
      prefetch<CacheLevel::first>(to_integer_address(&slots_[hash & (slots_.size() - 1)]));
  }

  /// Makes room for `count` codes in all.
  void reserve(std::size_t count);

 private:
  struct Slot {
    std::uint32_t hash = 0;
    LevelCode code = missing_code;
  };

  /// The slot that matches, or else the empty slot that ends the probe sequence.
  template <std::predicate<LevelCode> Matches>
  std::size_t probe(std::uint32_t hash, Matches matches) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t index = hash & mask;
    while (slots_[index].code != missing_code &&
           !(slots_[index].hash == hash && matches(slots_[index].code))) {
      index = (index + 1) & mask;
    }
    return index;
  }

  std::vector<Slot> slots_;
  std::size_t count_ = 0;
};

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/core/impl/code_table.ipp>
#endif
