#pragma once

#include <bit>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/code_table.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/level_code.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/core/memory.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL std::optional<std::size_t> CodeTable::position(
    std::span<const std::string> texts, std::string_view text) const {
  const auto matches = [&](LevelCode other) { return texts[to_size(other)] == text; };
  const LevelCode code = find(hash_text(text), matches);
  return code != missing_code ? std::optional(static_cast<std::size_t>(code)) : std::nullopt;
}

MLR_NOINLINE MLR_DECL std::optional<std::size_t> CodeTable::add_from(
    std::span<const std::string> texts, std::size_t first) {
  std::optional<std::size_t> duplicate;
  for (std::size_t i = first; i < texts.size(); ++i) {
    const auto code = static_cast<LevelCode>(i);
    const auto matches = [&](LevelCode other) { return texts[to_size(other)] == texts[i]; };
    if (find_or_add(hash_text(texts[i]), code, matches) != code && !duplicate) duplicate = i;
  }
  return duplicate;
}

MLR_NOINLINE MLR_DECL void CodeTable::reserve(std::size_t count) {
  if (2 * count <= slots_.size()) return;
  // A small table is kept sparser, since there a mispredicted collision costs more than memory.
  const std::size_t slots = std::bit_ceil(count < 2048 ? 8 * count : 2 * count);
  std::vector<Slot> old = make_large_vector(slots, Slot());
  old.swap(slots_);
  for (const Slot& slot : old) {
    if (slot.code != missing_code) slots_[probe(slot.hash, [](LevelCode) { return false; })] = slot;
  }
}

}  // namespace mlr::detail
