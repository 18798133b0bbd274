#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <mlr/core/row_groups.hpp>

namespace mlr::detail {

MLR_DECL RowPartition RowPartition::intersect(const RowPartition& other) const {
  assert(group_of_row.size() == other.group_of_row.size());
  return from_keys(group_of_row.size(), [&](std::size_t row) {
    return std::uint64_t{group_of_row[row]} * other.count() + other.group_of_row[row];
  });
}

MLR_DECL RowGroups group_rows(const RowKeys& keys) {
  if (keys.empty()) return {};
  const std::size_t group_count = std::size_t{*std::ranges::max_element(keys)} + 1;
  RowGroups groups{std::vector<std::size_t>(keys.size()),
                   std::vector<std::size_t>(group_count + 1)};
  for (const std::uint32_t key : keys) ++groups.starts[key];
  std::partial_sum(groups.starts.begin(), groups.starts.end(), groups.starts.begin());
  for (std::size_t row = keys.size(); row-- > 0;) groups.rows[--groups.starts[keys[row]]] = row;
  return groups;
}

// A least-significant-digit radix sort, in which each key is a digit.
MLR_DECL RowGroups group_rows_by_combination(std::span<const RowKeys> keys) {
  assert(!keys.empty());
  RowGroups groups{group_rows(keys.back()).rows};
  std::vector<std::size_t>& order = groups.rows;
  for (std::size_t k = keys.size() - 1; k-- > 0;) {
    RowKeys digits(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) digits[i] = keys[k][order[i]];
    std::vector<std::size_t> sorted = group_rows(digits).rows;
    for (std::size_t& index : sorted) index = order[index];
    order = std::move(sorted);
  }
  for (std::size_t i = 1; i <= order.size(); ++i) {
    const auto changes = [&](const RowKeys& key) { return key[order[i]] != key[order[i - 1]]; };
    if (i == order.size() || std::ranges::any_of(keys, changes)) groups.starts.push_back(i);
  }
  return groups;
}

}  // namespace mlr::detail
