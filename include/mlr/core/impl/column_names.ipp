#pragma once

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
#include <mlr/core/column_names.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/level_code.hpp>
#include <mlr/core/text.hpp>

namespace mlr::detail {

MLR_DECL ColumnNames::ColumnNames(std::vector<std::string> names) : names_(std::move(names)) {
  if (names_.size() > max_scanned_count) update_tables();
}

MLR_DECL void ColumnNames::add(std::string name) {
  names_.push_back(std::move(name));
  if (names_.size() > max_scanned_count) update_tables();
}

MLR_DECL bool ColumnNames::is_match(std::string_view column, std::string_view name, Match match) {
  return match == Match::exact ? column == name : equal_ignoring_case(column, name);
}

MLR_NOINLINE MLR_DECL std::uint32_t ColumnNames::hash_name(std::string_view name, Match match) {
  std::string lower;
  if (match == Match::ignoring_case) append_text(lower, name);
  for (char& c : lower) c = to_lower(c);
  return hash_text(lower.empty() ? name : lower);
}

MLR_NOINLINE MLR_DECL ColumnNames::Matches ColumnNames::scan(std::span<const std::string> names,
                                                             std::string_view name, Match match) {
  Matches found;
  for (std::size_t i = 0; i < names.size() && !found.second; ++i) {
    if (is_match(names[i], name, match)) (found.first ? found.second : found.first) = i;
  }
  return found;
}

MLR_NOINLINE MLR_DECL ColumnNames::Matches ColumnNames::find(std::string_view name,
                                                             Match match) const {
  if (names_.size() <= max_scanned_count) return scan(names_, name, match);
  const Table& table = tables_[static_cast<std::size_t>(match)];
  const LevelCode code = table.first_matches.find(hash_name(name, match), [&](LevelCode other) {
    return is_match(names_[static_cast<std::size_t>(other)], name, match);
  });
  if (code == missing_code) return {};
  const auto first = static_cast<std::size_t>(code);
  return {first, table.second_matches[first]};
}

MLR_NOINLINE MLR_DECL void ColumnNames::update_tables() {
  for (const Match match : {Match::exact, Match::ignoring_case}) {
    auto& [first_matches, second_matches] = tables_[static_cast<std::size_t>(match)];
    first_matches.reserve(names_.size());
    std::size_t i = second_matches.size();
    second_matches.resize(names_.size());
    for (; i < names_.size(); ++i) {
      const auto first = static_cast<std::size_t>(first_matches.find_or_add(
          hash_name(names_[i], match), static_cast<LevelCode>(i), [&](LevelCode other) {
            return is_match(names_[static_cast<std::size_t>(other)], names_[i], match);
          }));
      if (first != i && !second_matches[first]) second_matches[first] = i;
    }
  }
}

}  // namespace mlr::detail
