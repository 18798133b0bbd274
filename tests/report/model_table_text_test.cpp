#include <mlr/lm.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("models side by side share the rows of their common coefficients") {
  const ModelTable table = side_by_side(
      lm("y ~ x", frame_a()), lm("y ~ x + I(2*x) + z", frame_a(), {.covariance = Covariance::hc1}));
  REQUIRE(table.terms.size() == 4);
  CHECK(!table.models[0].coefficients[3].has_value());
  CHECK(table.to_frame().rows() == 6);
  check_contains(to_string(table, Format::markdown),
                 {"|  | (1) | (2) |\n", "| x | 1.029 \\* | 1.436 ", "| I(2 \\* x) |  | NA |\n",
                  "| Observations | 6 | 6 |\n", "Standard errors of (2): HC1"});
  check_contains(to_string(table, Format::latex), {"x & 1.029 {*} & 1.436 "});
  check_contains(printed(ModelTable().add("small", lm("y ~ x", frame_a()))), {"small", "1.029 *"});
}

}  // namespace mlr::test
