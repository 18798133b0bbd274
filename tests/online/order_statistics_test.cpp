#include <algorithm>
#include <cmath>
#include <cstddef>
#include <random>
#include <vector>

#include <mlr/online/streams/order_statistics.hpp>

#include "support/checks.hpp"
#include "support/synthetic_problem.hpp"

namespace mlr::test {

TEST_CASE("histogram selection is exact among ties and values of every magnitude") {
  std::mt19937_64 random(7);
  std::vector<double> values = {-1.7e308, 1.7e308};
  for (int i = 0; i < 3000; ++i) {
    values.push_back(i % 3 == 0 ? 2.5 : std::ldexp(whole_number(random, 99), i % 200 - 100));
  }
  const std::vector<std::size_t> ranks = {3001, 0, 1, 700, 701, 1000, 1500, 2222, 2999};
  std::vector<double> actual(ranks.size(), na);
  detail::HistogramSelection<double> selection(-1.7e308, 1.7e308);
  do {
    for (const double value : values) selection.add(value);
  } while (selection.refine(ranks, actual));
  std::ranges::sort(values);
  for (std::size_t k = 0; k < ranks.size(); ++k) CHECK(actual[k] == values[ranks[k]]);
}

}  // namespace mlr::test
