#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/code_table.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/level_code.hpp>
#include <mlr/core/memory.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/label_set.hpp>
#include <mlr/data/levels.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL LabelSet::LabelSet() : starts_(1) {}

MLR_NOINLINE MLR_DECL LevelCode LabelSet::find_or_add(std::string_view label) {
  const auto next = static_cast<LevelCode>(size());
  if (next == (std::numeric_limits<LevelCode>::max)()) {
    throw_error<DataError>(
        {"the distinct label count of a column exceeds the maximum LevelCode (", size(), ")"});
  }
  const LevelCode found = table_.find_or_add(
      hash_text(label), next, [&](LevelCode code) { return has_label(code, label); });
  if (found != next) return found;
  characters_ += label;
  starts_.push_back(characters_.size());
  return next;
}

MLR_NOINLINE MLR_DECL std::vector<std::string> LabelSet::make_sorted_levels(
    std::span<LevelCode> codes) const {
  std::vector<std::string> levels;
  reserve_large(levels, (std::min)(codes.size(), size()));
  std::vector<LevelCode> new_code = make_large_vector(size(), missing_code);
  for (LevelCode& code : codes) {
    if (code == missing_code) continue;
    const auto old = static_cast<std::size_t>(code);
    if (new_code[old] == missing_code) {
      new_code[old] = static_cast<LevelCode>(levels.size());
      append_item(levels, (*this)[old]);
    }
    code = new_code[old];
  }
  sort_levels(levels, codes);
  return levels;
}

}  // namespace mlr::detail
