#include <cmath>
#include <string>

#include <mlr/report/results/refit_text.hpp>
#include <mlr/resampling/permutation.hpp>

#include "online/window_data.hpp"
#include "support/case_data.hpp"

namespace mlr::test {

TEST_CASE("permutation p-values agree with exact enumeration") {
  DataFrame data = frame_a();
  data.add("w", {1, 2, 1, 3, 2, 1}).add("u", {1, 0, 0, 1, 1, 0});
  struct Case {
    const char* formula;
    const char* term;
    const char* weights;
    double f;
    double extreme_count;  // R, refitting both models to each permutation of the smaller one's
                           // residuals.
  };
  for (const Case& expected :
       {Case{"y ~ x", "x", "", 15.3675889328, 18}, Case{"y ~ u", "u", "", 0.117647058824, 648},
        Case{"y ~ z + x", "z", "", 49.61015522231003, 5},
        Case{"y ~ u + x", "u", "", 0.102220475535, 480},
        Case{"y ~ u + x", "u", "w", 0.0791095890411, 622}}) {
    CAPTURE(expected.f);
    const PermutationTest test =
        permutation_test(lm(expected.formula, data, {.weights = expected.weights}),
                         {.terms = {expected.term}, .permutations = 20'000});
    const double p = expected.extreme_count / 720;
    CHECK(test.statistic == Near{expected.f});
    CHECK(std::abs(test.p_value - p) < 3.5 * std::sqrt(p * (1 - p) / 20'000));
  }
}

TEST_CASE("a permutation test takes terms, coefficients or the whole model") {
  const LinearModel model = lm("y ~ g + x + h", make_noisy_series(200));
  const PermutationTest full_fit = permutation_test(model, {.permutations = 99});
  CHECK(full_fit.statistic == Near{model.f_test().statistic});
  CHECK(full_fit.p_value == Near{0.01});
  check_contains(printed(full_fit), {"p_value", "0.01"});
  const PermutationTest one = permutation_test(model, {{"gb"}, 999, 1, 1});
  CHECK(one.statistic == Near{std::pow(model.coefficient("gb").t_value, 2)});
  CHECK(std::abs(one.p_value - model.coefficient("gb").p_value) < 0.06);
  CHECK(one.p_value == permutation_test(model, {{"gb"}, 999, 1, 2}).p_value);
  CHECK(permutation_test(model, {{"g", "x"}, 9}).df1 == 3);
}

TEST_CASE("a permutation test of nothing is NaN or refused") {
  CHECK(permutation_test(lm("y ~ x + I(2 * x)", frame_a()), {{"x"}}).p_value == Near{na});
  CHECK(permutation_test(lm("I(3 * x) ~ x + z", frame_a()), {{"z"}}).p_value == Near{na});
  const LinearModel model = lm("y ~ x", frame_a());
  check_throws<FitError>([&] { permutation_test(model, {{"(Intercept)"}}); }, {"intercept"});
  check_throws<FitError>([&] { permutation_test(model, {{"z"}}); }, {"'z'"});
  check_throws<FitError>([&] { permutation_test(model, {.permutations = 0}); }, {"at least 1"});
  check_throws<FitError>([] { permutation_test(lm("y ~ 1", frame_a())); }, {"no term"});
  check_throws<FitError>([] { permutation_test(lm("y ~ x", frame_a(), {.cluster = "g"})); },
                         {"exchangeable"});
}

}  // namespace mlr::test
