#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/ordered_set.hpp>
#include <mlr/core/text.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL std::optional<std::size_t> OrderedSet::find(std::string_view key) const {
  if (size() > max_scanned_count) return table_.position(keys_, key);
  const std::size_t index = find_index(keys_, key);
  return index < size() ? std::optional(index) : std::nullopt;
}

MLR_NOINLINE MLR_DECL std::size_t OrderedSet::insert(std::string_view key) {
  if (const std::optional<std::size_t> index = find(key)) return *index;
  if (keys_.empty()) keys_.reserve(max_scanned_count / 2);
  append_item(keys_, key);
  if (size() > max_scanned_count) table_.add_from(keys_, std::exchange(hashed_count_, size()));
  return size() - 1;
}

}  // namespace mlr::detail
