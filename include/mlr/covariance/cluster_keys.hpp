#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/row_groups.hpp>
#include <mlr/data/keys.hpp>
#include <mlr/design/computed_column.hpp>
#include <mlr/design/design_rows.hpp>
#include <mlr/design/option_expression.hpp>

// From a cluster option, such as "firm" or "interaction(g, h)", to a partition of the fitted rows.
namespace mlr::detail {

template <Scalar T>
struct KeyColumn {
  std::string name;
  BasicColumn<T> values;  ///< For every row of the frame.
};

/// A column for each part of `key`.
template <Scalar T>
std::vector<KeyColumn<T>> get_key_columns(const DesignRows<T>& rows, const std::string& key) {
  const auto& required = Access::learned(rows.spec()).required;
  std::vector<KeyColumn<T>> columns;
  for (const OptionExpression& part : split_key(rows.data(), key)) {
    const auto computed = std::ranges::find(required, part.text, &DesignVariable<Working<T>>::name);
    if (part.column) {
      columns.push_back({part.text, get_key_column(rows.data(), part, *part.column)});
    } else if (computed != required.end()) {
      columns.push_back({part.text, compute_key_column(rows.bindings(), *computed, rows.kept())});
    } else {
      throw_error<DataError>({"the cluster column ", Quoted{part.text},
                              " was not kept with the design; name it in DesignOptions::required"});
    }
  }
  return columns;
}

/// Partitions the frame's rows `kept` by one column.
template <Scalar T>
RowPartition partition_rows(const KeyColumn<T>& key, const RowSet& kept) {
  const BasicColumn<T>& column = key.values;
  const bool by_text =
      column.is_numeric() && (Access::spellings(column) != nullptr || std::same_as<T, long double>);
  const bool by_value = column.is_numeric() && !by_text;
  const KeyCodes exact = by_text ? encode_keys(column, key.name) : KeyCodes();
  const std::span<const T> values = by_value ? column.values() : std::span<const T>();
  const std::span<const LevelCode> codes = column.is_numeric() ? exact.row_codes : column.codes();
  const std::vector<std::size_t> indices =
      kept.is_all() ? std::vector<std::size_t>() : kept.to_vector();
  return RowPartition::from_keys(kept.size(), [&](std::size_t i) {
    const std::size_t row = indices.empty() ? i : indices[i];
    const auto value =
        by_value ? static_cast<double>(values[row]) : static_cast<double>(codes[row]);
    if (is_missing(value) || (!by_value && value < 0))
      throw_error<DataError>({"the cluster ", Quoted{key.name}, " is missing in row ", row + 1});
    const bool is_index =
        value >= 0 && value < 0x1p32 && static_cast<std::uint32_t>(value) == value;
    return is_index ? static_cast<std::uint64_t>(value) : std::bit_cast<std::uint64_t>(value);
  });
}

/// The same by the combination of one or more columns.
template <Scalar T>
RowPartition partition_rows(const std::vector<KeyColumn<T>>& keys, const RowSet& kept) {
  RowPartition clusters;
  for (const KeyColumn<T>& key : keys) {
    RowPartition part = partition_rows(key, kept);
    clusters = clusters.group_of_row.empty() ? std::move(part) : clusters.intersect(part);
  }
  return clusters;
}

inline void require_two_clusters(const std::string& key, std::size_t cluster_count) {
  if (cluster_count > 1) return;
  throw_error<DataError>(
      {"the cluster column ", Quoted{key},
       " has one value in the fitted rows; clustered errors need at least two clusters"});
}

/// The clusters that the column or expression `key` makes of the fitted rows. Throws DataError if a
/// key is missing, or if there is only one cluster.
template <Scalar T>
RowPartition find_clusters(const DesignRows<T>& rows, const std::string& key) {
  RowPartition clusters = partition_rows(get_key_columns(rows, key), rows.kept());
  require_two_clusters(key, clusters.count());
  return clusters;
}

MLR_INSTANTIATE(COVARIANCE,
                RowPartition find_clusters(const DesignRows<double>&, const std::string&));

}  // namespace mlr::detail
