#include <cstddef>
#include <cstdint>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/core/row_groups.hpp>

namespace mlr::test {

TEST_CASE("row groups: partitions number small and large keys by their first row") {
  const std::vector<std::uint64_t> keys{7, 1ULL << 40U, 7, 0, 1ULL << 40U};
  const auto partition =
      detail::RowPartition::from_keys(keys.size(), [&](std::size_t row) { return keys[row]; });
  CHECK(partition.group_of_row == detail::RowKeys{0, 1, 0, 2, 1});
  CHECK(partition.last_row == std::vector<std::size_t>{2, 4, 3});
  const auto parity = detail::RowPartition::from_keys(5, [](std::size_t row) { return row % 2; });
  CHECK(partition.intersect(parity).group_of_row == detail::RowKeys{0, 1, 0, 2, 3});
}

TEST_CASE("row groups: one key keeps empty groups, and combinations are sorted without them") {
  const std::vector<detail::RowKeys> keys{{2, 0, 2, 0, 2}, {1, 3, 0, 3, 1}};
  const detail::RowGroups single = detail::group_rows(keys[0]);
  CHECK(single.rows == std::vector<std::size_t>{1, 3, 0, 2, 4});
  CHECK(single.starts == std::vector<std::size_t>{0, 2, 2, 5});
  const detail::RowGroups combined = detail::group_rows_by_combination(keys);
  CHECK(combined.rows == std::vector<std::size_t>{1, 3, 2, 0, 4});
  CHECK(combined.starts == std::vector<std::size_t>{0, 2, 3, 5});
  CHECK(detail::group_rows({}).size() == 0);
}

}  // namespace mlr::test
