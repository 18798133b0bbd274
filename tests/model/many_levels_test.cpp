#include <cmath>
#include <cstddef>
#include <vector>

#include <mlr/diagnostics/added_variable.hpp>
#include <mlr/model/hypotheses/effect_sizes.hpp>
#include <mlr/model/hypotheses/model_comparison.hpp>

#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("comparisons and effect sizes need no dense matrix of an absorbed factor's levels") {
  // Each level has the rows x = 1 and x = -1. Its mean is 3 or -3, and its slope 3 or 1.
  constexpr std::size_t levels = 20'000;
  static_assert(levels > max_dense_columns && levels * levels > max_matrix_cells);
  std::vector<std::size_t> g;
  std::vector<double> x;
  std::vector<double> y;
  for (std::size_t row = 0; row < 2 * levels; ++row) {
    g.push_back(row / 2);
    x.push_back(row % 2 == 0 ? 1 : -1);
    y.push_back(g.back() % 2 == 0 ? 3 + 3 * x.back() : x.back() - 3);
  }
  DataFrame data;
  data.add("g", g).add("x", x).add("y", y);
  // For each row, the levels explain 9 and the common slope 4, and 1 is left.
  const LinearModel full = lm("y ~ x + factor(g)", data);
  CHECK(anova(lm("y ~ x", data), full).rows[1].f_value == Near{9});
  CHECK(anova(lm("y ~ I(2 * x)", data), full).rows[1].f_value == Near{9});
  CHECK(anova(lm("y ~ factor(g)", data), full).rows[1].f_value == Near{4.0 * (levels - 1)});
  check_throws<FitError>([&] { anova(lm("y ~ I(x * g)", data), full); }, {"not nested"});
  CHECK(standardized_coefficients(full).rows[0].estimate == Near{2 / std::sqrt(14.0)});
  check_near(detail::residualize_column(full, 1).head(4).eval(), {1, -1, 1, -1});
}

}  // namespace mlr::test
