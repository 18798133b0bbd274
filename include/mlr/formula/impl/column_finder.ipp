#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/column_names.hpp>
#include <mlr/core/config.hpp>
#include <mlr/formula/column_finder.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL std::optional<std::size_t> ColumnFinder::find(std::string_view name) {
  if (++search_count_ == max_scan_count)
    index_ = std::make_unique<ColumnNames>(std::vector(columns_.begin(), columns_.end()));
  const auto search = [&](ColumnNames::Match match) {
    return index_ ? index_->find(name, match) : ColumnNames::scan(columns_, name, match);
  };
  if (const auto exact = search(ColumnNames::Match::exact).first) return exact;
  if (is_constant_name(name)) return std::nullopt;
  const ColumnNames::Matches folded = search(ColumnNames::Match::ignoring_case);
  return folded.second ? std::nullopt : folded.first;
}

}  // namespace mlr::detail
