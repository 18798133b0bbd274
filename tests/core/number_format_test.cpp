#include <array>
#include <string>

#include <mlr/core/number_format.hpp>

#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("a number is written in the shorter notation, as by R's format()") {
  CHECK(detail::format_number(10000.0, 15) == "10000");
  CHECK(detail::format_number(100000.0, 15) == "1e+05");
  CHECK(detail::format_number(0.0001, 15) == "1e-04");
  CHECK(detail::format_number(123456.7, 4) == "123457");
  CHECK(detail::format_number(-0.0, 7) == "0");
  CHECK(detail::format_number(-1.7976931348623157e308, 3) == "-1.8e+308");
}

TEST_CASE("the numbers of a vector share decimals and width") {
  const std::array values = {1.5, -10.25, na, detail::infinity<double>};
  CHECK(detail::join(detail::format_numbers(values, 7), "|") == "  1.50|-10.25|    NA|   Inf");
  CHECK(detail::join(detail::format_numbers(std::array{1e-100, 5.0}, 7), "|") == "1e-100| 5e+00");
}

}  // namespace mlr::test
