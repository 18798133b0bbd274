#include <initializer_list>
#include <string>
#include <string_view>

#include <mlr/lm.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

namespace mlr::test {
namespace {

/// The means are 1, 3 and 8 for a = p, q and r where x = 0, and 4, 10 and 10 where x = 1.
const DataFrame& known_means() {
  static const DataFrame frame = frame_of(
      "y,a,x;0.5,p,0;1.5,p,0;2,q,0;4,q,0;7,r,0;9,r,0;3,p,1;5,p,1;9,q,1;11,q,1;9,r,1;11,r,1");
  return frame;
}

void check_sentence(const char* formula, const char* term,
                    std::initializer_list<std::string_view> parts,
                    const DataFrame& data = known_means()) {
  const LinearModel m = lm(formula, data);
  check_contains(m.interpret().rows[detail::to_size(m.coefficient_index(term))].sentence, parts);
}

}  // namespace

TEST_CASE("a sentence gives the meaning and the test, at the chosen level") {
  const LinearModel m = lm("y ~ x", frame_a());
  CHECK(m.interpret().rows[1].sentence ==
        "Each increase of 1 in x is associated with an increase of 1.029 in the estimated mean of "
        "y; the coefficient is significantly different from 0 at the 5% level (p = 0.0172).");
  check_contains(m.interpret().rows[0].sentence, {"When x = 0,", "extrapolation"});
  CHECK(m.interpret(0.01).rows[1].significant == false);
  CHECK(m.interpret().to_frame().rows() == 2);
  check_throws<FitError>([&] { m.interpret(0.95); }, {"as 0.05 does"});
}

TEST_CASE("a term under an interaction is read where the interaction is off") {
  check_sentence("y ~ a + x", "x", {"With the other predictors held", "an increase of 4 "});
  check_sentence("y ~ a * x", "x", {"When a = p, each", "an increase of 3 "});
  check_sentence("y ~ a * x", "aq", {"When x = 0,", "2 higher for a = q than for a = p"});
  check_sentence("y ~ a * x", "ar:x", {"per unit of x is 1 lower for a = r than for a = p"});
  check_sentence("y ~ a / x", "aq:x", {"When a = q, each", "an increase of 7 "});
  check_sentence("y ~ 0 + a / x", "ar", {"When a = r and x = 0, the estimated mean of y is 8;"});
  check_sentence("y ~ a + offset(x)", "(Intercept)", {"a = p and offset(x) = 0,", "is 2;"});
  check_sentence("y ~ a * as.logical(x)", "aq:as.logical(x)TRUE", {"4 higher for", "= TRUE than"});
}

TEST_CASE("each contrast is read as the comparison that it makes") {
  check_sentence("y ~ C(a, sum) * x", "x", {"Averaging equally over the levels of a", "of 4 "});
  check_sentence("y ~ C(a, sum) * x", "C(a, sum)1", {"3 lower for a = p than its unweighted"});
  check_sentence("y ~ C(a, helmert) * x", "C(a, helmert)2", {"6 higher for a = r", "1/3 of"});
  check_sentence("y ~ ordered(a) * x", "ordered(a).L", {"linear trend", "is 4.95;"});  // 7 / sqrt 2
  check_sentence("y ~ relevel(factor(a), \"r\")", "relevel(factor(a), \"r\")p",
                 {"6.5 lower for a = p than for a = r"});
}

TEST_CASE("columns that change together are not read one at a time") {
  const DataFrame a = frame_a();
  check_sentence("I(x^2 - 3 * x) ~ x + I(x^2)", "x", {"slope is -3 at x = 0 only"}, a);
  check_sentence("I(x^2 - 3 * x) ~ x + I(x^2)", "I(x^2)", {"increase of 2 (twice", "perfect"}, a);
  check_sentence("y ~ x + log(x)", "x", {"same data as log(x)"}, a);
  check_sentence("y ~ x + offset(x)", "x", {"same data as offset(x)"}, a);
  check_sentence("y ~ poly(x, 2)", "poly(x, 2)1", {"no per-unit meaning"}, a);
}

TEST_CASE("logarithms are also read as percentages") {
  const DataFrame data = frame_of("y,x;1,1;4,2;16,4");  // y = x^2, and 1.01^2 = 1.0201.
  check_sentence("log(y) ~ log2(x)", "log2(x)", {"for 1% more x", "of y is 2.01% higher"}, data);
  check_sentence("log10(y) ~ x", "x", {"geometric mean of y is 50% lower"},
                 frame_of("y,x;8,1;4,2;2,3"));
}

TEST_CASE("what cannot be estimated or tested gets no verdict") {
  const Interpretation aliased = lm("y ~ x + I(2*x) + z", frame_a()).interpret();
  check_contains(aliased.rows[1].sentence, {"cannot separate", "I(2 * x)"});
  check_contains(aliased.rows[2].sentence, {"cannot be estimated", "computed from x."});
  CHECK(!aliased.rows[1].significant.has_value());
  CHECK(aliased.rows[3].significant.has_value());
  check_sentence("y ~ x * g", "x", {"no degrees of freedom"}, frame_a());
}

}  // namespace mlr::test
