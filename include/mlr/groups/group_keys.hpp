#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/indices.hpp>
#include <mlr/core/row_groups.hpp>
#include <mlr/data/integer_text.hpp>
#include <mlr/data/keys.hpp>
#include <mlr/design/computed_column.hpp>
#include <mlr/design/option_expression.hpp>
#include <mlr/design/transforms/training_rows.hpp>
#include <mlr/model/lm_options.hpp>

namespace mlr::detail {

/// `ranks[code]` for each of `codes`, and one more than the last rank for a missing code.
inline RowKeys rank_codes(std::span<const LevelCode> codes, const RowKeys& ranks) {
  RowKeys keys(codes.size(), static_cast<std::uint32_t>(ranks.size()));
  for (std::size_t row = 0; row < codes.size(); ++row) {
    if (codes[row] != missing_code) keys[row] = ranks[to_size(codes[row])];
  }
  return keys;
}

/// As `compute_sort_keys`, for numbers that are equal as values but have different spellings.
template <Scalar T>
RowKeys compute_spelled_sort_keys(const BasicColumn<T>& column, std::string_view name) {
  const KeyCodes codes = encode_keys(column, name);
  std::vector<std::pair<Working<T>, std::size_t>> distinct;  // The value and first row of each key.
  distinct.reserve(codes.first_rows.size());
  for (const std::size_t row : codes.first_rows) distinct.emplace_back(column.values()[row], row);
  std::ranges::sort(distinct, [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    NumberBuffer a_buffer;
    NumberBuffer b_buffer;
    return std::is_lt(compare_decimals(
        format_cell(a.first, Access::spelling(column, a.second), TimeUnit::none, a_buffer),
        format_cell(b.first, Access::spelling(column, b.second), TimeUnit::none, b_buffer)));
  });
  RowKeys ranks(distinct.size());
  for (std::size_t rank = 0; rank < distinct.size(); ++rank)
    ranks[static_cast<std::size_t>(codes.row_codes[distinct[rank].second])] =
        static_cast<std::uint32_t>(rank);
  return rank_codes(codes.row_codes, ranks);
}

/// The rank of each row by factor level or by ascending value. Missing values come last. `name` is
/// the name of the column in error messages.
template <Scalar T>
RowKeys compute_sort_keys(const BasicColumn<T>& column, std::string_view name = "") {
  if (column.is_numeric() && Access::spellings(column) != nullptr)
    return compute_spelled_sort_keys(column, name);
  if (!column.is_numeric())
    return rank_codes(column.codes(), make_indices<std::uint32_t>(column.levels().size()));
  RowKeys keys(column.size());
  const std::span<const T> values = column.values();
  std::vector<Working<T>> distinct;
  for (const T value : values) {
    if (!is_missing(value) && (distinct.empty() || distinct.back() != value)) {
      distinct.push_back(value);
    }
  }
  sort_distinct(distinct);
  auto match = distinct.end();
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (is_missing(values[row])) {
      match = distinct.end();
    } else if (match == distinct.end() || *match != values[row]) {
      match = std::lower_bound(distinct.begin(), distinct.end(), values[row]);
    }
    keys[row] = static_cast<std::uint32_t>(match - distinct.begin());
  }
  return keys;
}

/// A column for each part of the keys `by`, each of which is a column of `data` or an expression.
/// Expressions may call the user functions of `formula`.
template <Scalar T>
BasicDataFrame<T> compute_group_keys(const BasicFormula<T>& formula, const BasicDataFrame<T>& data,
                                     const std::vector<std::string>& by) {
  BasicDataFrame<T> keys;
  for (const std::string& key : by) {
    for (const OptionExpression& part : split_key(data, key)) {
      require_resolved(data, part);
      if (part.column) {
        keys.add(data.names()[*part.column], get_key_column(data, part, *part.column));
        if (part.column == data.row_name_column()) keys.set_row_names(keys.names().back());
      } else if (part.expression) {
        keys.add(part.text, compute_key_part(formula, data, key, part));
      }
    }
  }
  return keys;
}

/// Throws for an ambiguous cluster column, which is an error of the call and not of each group.
template <Scalar T>
void validate_cluster_columns(const BasicDataFrame<T>& data, const LmOptions& options) {
  for (const std::string& key : to_design_options(options).required) {
    for (const OptionExpression& part : split_key(data, key)) {
      if (part.column) get_key_column(data, part, *part.column);
    }
  }
}

}  // namespace mlr::detail
