#include <string>

#include <mlr/lm.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("the equation for a used game has the course's intercept" * needs_shared_files()) {
  const LinearModel m = lm("sale ~ duration + n_bids + cond + start_pr + seller_rate + wheels",
                           read_csv(shared_file("data/mariokart.csv")));
  const Equation used = m.equation({{"cond", "used"}});
  CHECK(used.terms.size() == 5);
  check_contains(printed(used), {"For cond = used:\npredicted sale = 15.1859 "});
}

TEST_CASE("chosen levels fold to the same line under any contrasts") {
  // Each group's line goes through its two points: for b, (2, 3) and (4, 5).
  Matrix<double> custom(3, 2);
  custom << 1, 2, 0, 5, 3, -1;
  for (const Contrast& contrast : {Contrast::treatment("c"), Contrast::sum(), Contrast::helmert(),
                                   Contrast::polynomial(), Contrast::custom(custom)}) {
    for (const char* formula : {"y ~ x * g", "y ~ g / x", "y ~ 0 + g + g:x"}) {
      const LinearModel m = lm(formula, frame_a(), {.contrasts = {{"g", contrast}}});
      CHECK(printed(m.equation({{"g", "b"}})) == "For g = b:\npredicted y = 1 + 1 * x\n");
      CHECK(printed(m.equation({{"g", "c"}})) == "For g = c:\npredicted y = -11 + 3 * x\n");
    }
  }
}

TEST_CASE("a factor is chosen by its column or its variable") {
  const LinearModel m = lm("mpg ~ wt * as.factor(cyl) + hp", mtcars());
  CHECK(printed(m.equation({{"cyl", "6"}})) == printed(m.equation({{"as.factor(cyl)", "6"}})));
  check_throws<FitError>([&] { m.equation({{"wt", "6"}}); }, {"no factor 'wt'", "as.factor(cyl)"});
  check_throws<DataError>([&] { m.equation({{"cyl", "5"}}); }, {"no level '5'", "'4', '6', '8'"});
  check_throws<FitError>([&] { m.equation({{"cyl", "4"}, {"cyl", "6"}}); }, {"twice"});
}

TEST_CASE("an equation shows its offsets, in every format") {
  const Equation equation = lm("I(y + z) ~ x + offset(z)", frame_a()).equation();
  CHECK(printed(equation) == "predicted I(y + z) = 0.0666667 + 1.02857 * x + offset(z)\n");
  check_near(equation.to_frame().numbers("coefficient"), {1. / 15, 36. / 35, 1});
  const Equation odd{.response = "a_b", .terms = {{{"50%", "x*y"}, -2e-9}}};
  CHECK(to_string(odd, Format::markdown) == "\npredicted a\\_b = -2e-09 \\* 50% \\* x\\*y\n");
  check_contains(to_string(odd, Format::latex),
                 {R"($\widehat{\mbox{a\_b}} = -2 \times 10^{-9} \cdot \mbox{50\%} \cdot )"});
}

TEST_CASE("an equation does not make up what the data cannot estimate") {
  const DataFrame cells = frame_of("y,a,b;1,p,u;3,p,u;4,q,u;7,p,v");
  for (const Contrast& contrast : {Contrast::treatment(), Contrast::sum()}) {
    const LinearModel m = lm("y ~ a * b", cells, {.contrasts = {{"a", contrast}, {"b", contrast}}});
    CHECK(m.equation().aliased.size() == 1);
    check_contains(printed(m.equation({{"a", "q"}, {"b", "v"}})), {"y = NA\n", "aliased"});
    CHECK(printed(m.equation({{"a", "p"}, {"b", "v"}})) == "For a = p, b = v:\npredicted y = 7\n");
  }
}

}  // namespace mlr::test
