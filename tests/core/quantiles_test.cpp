#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include <mlr/core/quantiles.hpp>

#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("order statistics are those of the sorted values, in any order and with ties") {
  std::mt19937_64 random(7);
  for (const std::size_t n : {1U, 5U, 2047U, 2048U, 70'001U}) {
    for (const int pattern : {0, 1, 2, 3}) {
      std::vector<double> values(n);
      for (std::size_t i = 0; i < n; ++i) {
        // Random; mostly ties; descending; and a period that misleads an evenly spaced sample.
        const std::array<std::uint64_t, 4> choices{random() >> 12U, random() % 3, n - i, i % 8};
        values[i] = static_cast<double>(choices[static_cast<std::size_t>(pattern)]);
      }
      std::vector<double> sorted = values;
      std::ranges::sort(sorted);
      for (const std::size_t rank : {std::size_t{0}, n / 100, n / 4, n / 2, n - 1}) {
        const auto found = detail::order_statistics<double>(values, rank);
        CHECK(found[0] == sorted[rank]);
        CHECK(found[1] == sorted[std::min(rank + 1, n - 1)]);
      }
      CHECK(detail::quantile<double>(values, 0) == sorted.front());
      CHECK(detail::quantile<double>(values, 1) == sorted.back());
    }
  }
}

}  // namespace mlr::test
