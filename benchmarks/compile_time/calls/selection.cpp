// The calls of <mlr/selection.hpp> for searches and comparisons.

#include <ostream>
#include <vector>

#include <mlr/selection.hpp>

#include "print_each.hpp"

namespace calls {

double call_selection(const mlr::DataFrame& data, const mlr::LinearModel& model,
                      std::vector<mlr::DataFrame>& frames) {
  const mlr::StepResult chosen = mlr::step("y ~ .", data, {.criterion = mlr::Criterion::bic});
  const mlr::BestSubsets subsets = mlr::best_subsets("y ~ .", data, {.max_size = 3});
  frames[0] = mlr::step(model).to_frame();
  frames[1] = mlr::best_subsets(model).to_frame();
  frames[2] = mlr::cross_validate("y ~ x", data, {.folds = 5}).to_frame();
  frames[3] = mlr::cross_validate(model).to_frame();
  frames[4] = mlr::compare(model, chosen.model).to_frame();
  frames[5] = mlr::compare({model, subsets.fit(subsets.rows[0])}, {"full", "null"}).to_frame();
  return chosen.steps.front().value(mlr::Criterion::aic) + chosen.steps.path().back().rss +
         mlr::press(model);
}

void print_selection(std::ostream& out, mlr::Format format, const mlr::StepResult& search,
                     const mlr::BestSubsets& subsets, const mlr::Comparison& comparison,
                     const mlr::CrossValidation& validation) {
  print_each(out, format, search, search.steps, subsets, comparison, validation);
}

}  // namespace calls
