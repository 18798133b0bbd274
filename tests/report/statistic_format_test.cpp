#include <array>
#include <vector>

#include <mlr/core/scalar.hpp>
#include <mlr/report/tables/statistic_format.hpp>

#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("rounding resolves ties as R does") {
  CHECK(detail::round_to_decimals(std::array{0.15, 0.25, 0.35, 0.45, -0.65}, 1) ==
        std::vector{0.1, 0.2, 0.3, 0.4, -0.7});
  CHECK(detail::round_to_largest(std::array{1234.5678, 1e-9}) == std::vector{1234.57, 0.0});
}

TEST_CASE("the statistics of a summary's footer are written as in R") {
  CHECK(detail::format_p_value(4.8691e-11, 4) == "4.869e-11");
  CHECK(detail::format_p_value(0, 4) == "< 2.2e-16");
  CHECK(detail::format_p_value(na, 4) == "NA");
  CHECK(detail::format_statistic(0.857212) == "0.8572");
  CHECK(detail::format_statistic(1) == "    1");
  CHECK(detail::format_statistic(123456) == "1.235e+05");
  CHECK(detail::format_statistic(na) == "  NaN");
  CHECK(detail::format_statistic(detail::infinity<double>) == "  Inf");
}

}  // namespace mlr::test
