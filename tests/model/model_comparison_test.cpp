#include <vector>

#include <doctest/doctest.h>

#include <mlr/model/hypotheses/model_comparison.hpp>
#include <mlr/report/results/anova_text.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("nested models may come in either order, with or without their rows") {
  const LinearModel large = lm("y ~ x + z", frame_a());
  const LinearModel small = lm("y ~ x", frame_a());
  for (const AnovaTable& table : {anova(large, small), anova(LinearFit(large), LinearFit(small))}) {
    CHECK(table.rows[1].df == -1);
    CHECK(table.rows[1].f_value == Near{49.61, 1e-4});
    CHECK(table.rows[1].p_value == Near{0.005881, 1e-4});
  }
}

TEST_CASE("several models are tested against the largest, as in R") {
  const std::vector models{lm("mpg ~ wt", mtcars()), lm("mpg ~ wt * hp + factor(cyl)", mtcars()),
                           lm("mpg ~ wt + hp", mtcars())};
  check_contains(printed(anova(models)), {"Model 3: mpg ~ wt + hp\n"
                                          "  Res.Df    RSS Df Sum of Sq      F    Pr(>F)    \n"
                                          "1     30 278.32                                  \n"
                                          "2     26 126.16  4   152.167 7.8402 0.0002764 ***\n"
                                          "3     29 195.05 -3   -68.893 4.7328 0.0091557 ** \n"});
  check_contains(printed(anova(models[0], models[0])), {"2     30 278.32  0         0         \n"});
  check_throws<FitError>([&] { anova(models[0], lm("mpg ~ hp", mtcars()), models[1]); },
                         {"models 1 and 2 are not nested"});
}

TEST_CASE("nesting is decided by column space") {
  const auto fit = [](const char* formula) { return lm(formula, mtcars()); };
  CHECK(anova(fit("mpg ~ cyl"), fit("mpg ~ factor(cyl)")).rows[1].df == 1);
  CHECK(anova(fit("mpg ~ 0"), fit("mpg ~ wt")).rows[1].df == 2);
  CHECK(anova(fit("mpg ~ I(hp + 1.7e9)"), fit("mpg ~ I(hp * 1e-200) + wt")).rows[1].df == 1);
  CHECK(anova(fit("mpg ~ poly(hp, 2)"), fit("mpg ~ poly(hp + 1900, 3, raw = TRUE)")).rows[1].df ==
        1);
  check_throws<FitError>([&] { anova(fit("mpg ~ I(wt + qsec / 1000)"), fit("mpg ~ wt + hp")); },
                         {"not nested"});
  check_throws<FitError>([&] { anova(fit("mpg ~ wt"), fit("mpg ~ wt + hp + qsec - 1")); },
                         {"not nested"});
  check_throws<FitError>([&] { anova(LinearFit(fit("mpg ~ wt")), fit("mpg ~ poly(wt, 2)")); },
                         {"without rows"});
}

TEST_CASE("models of different data are not compared") {
  const LinearModel small = lm("y ~ x", frame_a(), {.subset = "x != 2"});
  const auto check_rejected = [&](const char* formula, const LmOptions& options,
                                  const char* reason) {
    const LinearModel large = lm(formula, frame_a(), options);
    check_throws<FitError>([&] { anova(small, large); }, {reason});
    CHECK_THROWS_AS(anova(LinearFit(small), LinearFit(large)), FitError);
  };
  check_rejected("y ~ x + z", {}, "different rows (5 and 6)");
  check_rejected("y ~ x + z", {.subset = "x != 3"}, "rows, first at row 2");
  check_rejected("log(y) ~ x + z", {.subset = "x != 2"}, "response");
  check_rejected("y ~ x + z + offset(z)", {.subset = "x != 2"}, "offsets");
  check_rejected("y ~ x + z", {.weights = "z", .subset = "x != 2"}, "weights");
}

TEST_CASE("a comparison takes the covariance of the largest model") {
  const LmOptions robust{.covariance = Covariance::hc3};
  const char* const large = "mpg ~ wt * hp + factor(cyl)";
  check_contains(printed(anova(lm("mpg ~ wt", mtcars()), lm(large, mtcars(), robust))),
                 {"HC3", "2     26  4 6.6918 0.0007663 ***"});
  check_throws<FitError>([&] { anova(lm("mpg ~ wt", mtcars(), robust), lm(large, mtcars())); },
                         {"'HC3'", "largest"});
}

}  // namespace mlr::test
