#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/core/ordered_set.hpp>

namespace mlr::test {

TEST_CASE("an erased key is reinserted at the end of an ordered set, whether or not it is hashed") {
  for (const std::size_t size : {3U, 16U, 40U}) {
    INFO(size);
    detail::OrderedSet set;
    for (std::size_t i = 0; i < size; ++i) CHECK(set.insert(std::to_string(i)) == i);
    CHECK(set.insert("1") == 1);
    set.erase("1");
    CHECK_FALSE(set.find("1"));
    CHECK(set.insert("1") == size);
    CHECK(set.find("1") == size);
    CHECK(set.find("2") == 2U);
    const std::vector<std::string> keys = std::move(set).keys();
    CHECK(keys.size() == size + 1);
    CHECK(keys[1].empty());
  }
}

}  // namespace mlr::test
