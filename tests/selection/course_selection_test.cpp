#include <string>
#include <vector>

#include <mlr/selection.hpp>

#include "selection/selection_checks.hpp"
#include "support/checks.hpp"
#include "support/files.hpp"

namespace mlr::test {

TEST_CASE("selection on the Mario Kart auctions ends at the course's model" *
          needs_shared_files()) {
  const DataFrame data = read_csv(shared_file("data/mariokart.csv"));
  const Formula full = "sale ~ duration + n_bids + cond + start_pr + seller_rate + wheels";
  for (const Criterion criterion :
       {Criterion::p_value, Criterion::adjusted_r_squared, Criterion::aic}) {
    const StepResult result = step(full, data, {.criterion = criterion});
    CHECK(format_path(result.steps) == "-cond;-duration;-seller_rate");
    CHECK(result.model.formula().to_string() == "sale ~ n_bids + start_pr + wheels");
    CHECK(result.model.adjusted_r_squared() == Near{0.150379, 5e-6});
  }
  const StepTrace forward = step(full, data, {Direction::forward, Criterion::p_value}).steps;
  REQUIRE(format_path(forward) == "+wheels;+n_bids;+start_pr");
  CHECK(forward[1].p_value == Near{0.04175, 2e-4});
  CHECK(forward[2].p_value == Near{0.04881, 2e-4});
}

TEST_CASE("a factor of the loans leaves by its worst coefficient, but stays by its F test" *
          needs_shared_files()) {
  const DataFrame data = read_csv(shared_file("data/loans.csv"));
  const std::string other_terms = "annual_income + total_credit_limit + public_record_bankrupt";
  const Formula full = "interest_rate ~ homeownership + " + other_terms;
  const StepResult course = step(full, data, {.criterion = Criterion::coefficient_p_value});
  REQUIRE(format_path(course.steps) == "-homeownership");
  CHECK(course.steps[0].p_value == Near{0.4023, 2e-4});
  CHECK(course.steps[0].f_value == Near{4.5388, 2e-5});
  const std::string summary = printed(course.model.summary());
  CHECK(summary.substr(summary.find("Residuals:")) == file_text(shared_file("course/11.txt")));

  CHECK(step(full, data, {.criterion = Criterion::p_value}).steps.empty());
  const StepTrace strict = step(full, data, {Direction::backward, Criterion::p_value, 0.01}).steps;
  REQUIRE(format_path(strict) == "-homeownership");
  CHECK(strict[0].p_value == Near{0.01071, 5e-4});
}

}  // namespace mlr::test
