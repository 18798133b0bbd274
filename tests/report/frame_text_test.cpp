#include <iomanip>
#include <sstream>
#include <vector>

#include <mlr/report/results/frame_text.hpp>

#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("a frame prints its head under its row names, and counts the other rows") {
  DataFrame frame;
  frame.add("car", {"Fiat", "Volvo", "Audi"}).add("wt", {2.2, 10.0, 1e-9});
  frame.add("manual", {true, false, true}).set_row_names("car");
  CHECK(to_string(frame, Format::text, 2) ==
        "        wt manual\nFiat   2.2   TRUE\nVolvo 10.0  FALSE\n... 1 more row\n");
  check_contains(to_string(frame, Format::markdown, 1),
                 {"| Fiat | 2.2 | TRUE |\n\n... 2 more rows\n"});
  CHECK(printed(frame.head(0)) == " wt manual\n<0 rows>\n");
  check_contains(printed(DataFrame().add("x", std::vector<double>(25))), {"\n10 0\n... 15 more"});
}

TEST_CASE("frames of every scalar print alike, whatever the flags of the stream") {
  std::ostringstream out;
  out << std::scientific << std::setw(30) << BasicDataFrame<float>().add("x", {0.1F})
      << BasicDataFrame<long double>().add("x", {0.1L});
  CHECK(out.str() == "    x\n1 0.1\n    x\n1 0.1\n");
}

}  // namespace mlr::test
