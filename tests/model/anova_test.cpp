#include <doctest/doctest.h>

#include <mlr/model/hypotheses/anova.hpp>
#include <mlr/model/linear_model.hpp>
#include <mlr/report/results/anova_text.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("anova keeps the order of the terms") {
  const AnovaTable table = anova(lm("y ~ x + g", frame_a()));
  REQUIRE(table.rows.size() == 3);
  CHECK(table.rows[0].sum_sq == Near{18.514, 1e-4});
  CHECK(table.rows[1].sum_sq == Near{2.319, 1e-4});
  CHECK(table.rows[2].term == "Residuals");
  CHECK(table.to_frame().rows() == 3);
}

TEST_CASE("anova of a saturated fit prints as R prints it") {
  CHECK(printed(anova(lm("mpg ~ wt", frame_of("mpg,wt;21,2.62;22.8,2.32")))) ==
        "Analysis of Variance Table\n\nResponse: mpg\n"
        "          Df Sum Sq Mean Sq F value Pr(>F)\n"
        "wt         1   1.62    1.62     NaN    NaN\n"
        "Residuals  0   0.00     NaN               \n");
}

}  // namespace mlr::test
