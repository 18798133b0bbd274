#include <cstddef>
#include <string>
#include <string_view>

#include <doctest/doctest.h>

#include <mlr/core/text.hpp>

namespace mlr::test {

TEST_CASE("concat tells counts from text, even where either is empty or zero") {
  const std::string name = "wt";
  CHECK(detail::concat({name, " in row ", std::size_t{12}, std::string_view(), "",
                        std::size_t{0}}) == "wt in row 120");
}

TEST_CASE("a quoted part is truncated after 120 bytes, at a character boundary") {
  CHECK(detail::concat({detail::Quoted{}, " and ", detail::Quoted{"wt"}}) == "'' and 'wt'");
  const std::string prefix(119, 'a');
  CHECK(detail::quote_text(prefix + "b") == "'" + prefix + "b'");
  CHECK(detail::quote_text(prefix + "\u00E9") == "'" + prefix + "...'");
}

TEST_CASE("a list is truncated only if it has more items than are shown") {
  const auto item = [](std::size_t i) { return std::to_string(i); };
  CHECK(detail::join_first_items(0, 2, item).empty());
  CHECK(detail::join_first_items(2, 2, item) == "0, 1");
  CHECK(detail::join_first_items(3, 2, item) == "0, 1, ...");
}

}  // namespace mlr::test
