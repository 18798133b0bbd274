#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <mlr/selection.hpp>

#include "selection/selection_checks.hpp"
#include "support/checks.hpp"

namespace mlr::test {

TEST_CASE("cross-validation agrees with a loop in R that keeps the learned constants") {
  CrossValidationOptions options{.fit = {.weights = "gear"}};
  for (std::size_t i = 0; i < 32; ++i) options.assignment.push_back(i % 4);
  const CrossValidation result =
      cross_validate("mpg ~ I((wt - mean(wt))^2) + factor(cyl) + offset(drat)", mtcars(), options);
  CHECK(result.rmse == Near{3.35811725376});
  CHECK(result.mae == Near{2.61899979841});
  CHECK(result.folds.at(1).rmse == Near{2.40162559531});
  CHECK(result.predictions[0] == Near{19.85526283718});
  CHECK(result.to_frame().rows() == 4);
  check_contains(printed(result), {"Fold 4", "3.3581"});
}

TEST_CASE("one fold for each row gives PRESS") {
  const CrossValidation result = cross_validate(lm("mpg ~ wt", mtcars()), {.folds = 32});
  CHECK(result.rmse == Near{std::sqrt(328.022775370541 / 32)});
}

TEST_CASE("a seed fixes the folds") {
  const LinearModel model = lm("mpg ~ wt", mtcars().head(12));
  // From a separate implementation of the 64-bit Mersenne Twister.
  const std::vector<std::size_t> expected = {0, 1, 0, 2, 0, 2, 1, 2, 1, 2, 1, 0};
  CHECK(cross_validate(model, {.folds = 3, .seed = 7}).fold_of == expected);
  CHECK(cross_validate(model, {.folds = 3, .seed = 8}).fold_of != expected);
}

TEST_CASE("rows that the other folds cannot estimate are counted, and incomplete rows are absent") {
  const CrossValidation leave_one_out =
      cross_validate("mpg ~ factor(carb)", mtcars(), {.folds = 32});
  CHECK(leave_one_out.unpredicted == 2);
  CHECK(is_missing(leave_one_out.predictions[30]));
  check_contains(printed(leave_one_out), {"cannot estimate them: 2"});
  CHECK(cross_validate("y ~ gaps", get_selection_data(), {.fit = {.cluster = "g"}}).predicted ==
        75);
  CHECK(cross_validate("y ~ 1", make_two_signal_data<float>(20, 1, 5)).predicted == 20);
}

TEST_CASE("cross-validation can be cancelled, and refuses impossible folds") {
  const LinearModel model = lm("y ~ x", frame_a());
  const CrossValidation part = cross_validate(
      model, {.folds = 3, .progress = [](const Progress& at) { return at.done == 0; }});
  CHECK(part.stopped_early);
  CHECK(part.predicted == 2);
  check_throws<FitError>([&] { cross_validate(model); }, {"folds is 10", "6 fitted rows"});
  check_throws<DataError>([&] { cross_validate(model, {.assignment = {0, 1}}); }, {"6 rows"});
  check_throws<DataError>([&] { cross_validate(model, {.assignment = {1, 1, 1, 1, 1, 1}}); },
                          {"one fold"});
}

}  // namespace mlr::test
