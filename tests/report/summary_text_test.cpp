#include <string>

#include <mlr/report/results/summary_text.hpp>

#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("a summary prints only the statistics that its estimator defines") {
  // As with absorbed effects, nobs - df_residual exceeds the number of coefficients.
  const Summary summary{.formula = "y ~ 0 + x + z",
                        .names = {"x", "z"},
                        .coefficients = {{2, 0.5, 4, 0.5}, {}},
                        .nobs = 20,
                        .df_residual = 10};
  const std::string text = printed(summary);
  check_contains(text, {"Coefficients: (1 not defined because of singularities)\n"});
  CHECK(text.find("Residual standard error") == std::string::npos);
  CHECK(text.find("R-squared") == std::string::npos);
}

}  // namespace mlr::test
