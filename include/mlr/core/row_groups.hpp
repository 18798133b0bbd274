#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include <mlr/core/config.hpp>

// Rows by cluster, fold or key. RowPartition maps a row to its group, and RowGroups is the inverse.
namespace mlr::detail {

/// A small integer for each row.
using RowKeys = std::vector<std::uint32_t>;

/// A partition of rows into groups, which are numbered in order of their first row.
struct RowPartition {
  RowKeys group_of_row{};
  std::vector<std::size_t> last_row{};  ///< Of each group.

  std::size_t count() const { return last_row.size(); }
  bool operator==(const RowPartition& other) const { return group_of_row == other.group_of_row; }

  /// Groups the rows by `get_key(row)`, any 64-bit integer, which is called in order of the rows.
  template <std::invocable<std::size_t> GetKey>
  static RowPartition from_keys(std::size_t row_count, GetKey get_key) {
    constexpr std::uint32_t unassigned = ~std::uint32_t{0};
    // Level codes and most identifiers are small numbers, which need no hashing.
    RowKeys dense;
    std::unordered_map<std::uint64_t, std::uint32_t> sparse;
    RowPartition partition{RowKeys(row_count)};
    for (std::size_t row = 0; row < row_count; ++row) {
      const std::uint64_t key = get_key(row);
      if (key < 4 * row_count && key >= dense.size()) dense.resize(2 * key + 1, unassigned);
      std::uint32_t& group =
          key < 4 * row_count ? dense[key] : sparse.try_emplace(key, unassigned).first->second;
      if (group == unassigned) {
        group = static_cast<std::uint32_t>(partition.count());
        partition.last_row.push_back(row);
      }
      partition.group_of_row[row] = group;
      partition.last_row[group] = row;
    }
    return partition;
  }

  /// The groups of rows that share a group in both partitions, which must be of the same rows.
  RowPartition intersect(const RowPartition& other) const;
};

/// The rows of each group, in ascending order, in compressed sparse row form.
struct RowGroups {
  std::vector<std::size_t> rows{};
  std::vector<std::size_t> starts{0};  ///< The offset of each group in `rows`, and then the end.

  std::size_t size() const { return starts.size() - 1; }

  std::span<const std::size_t> operator[](std::size_t group) const {
    return std::span(rows).subspan(starts[group], starts[group + 1] - starts[group]);
  }
};

/// Group k holds the rows whose key is k, and may be empty. A counting sort: O(rows + largest key).
RowGroups group_rows(const RowKeys& keys);

/// One group for each combination of keys that occurs, in lexicographic order. `keys` is not empty.
RowGroups group_rows_by_combination(std::span<const RowKeys> keys);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/core/impl/row_groups.ipp>
#endif
