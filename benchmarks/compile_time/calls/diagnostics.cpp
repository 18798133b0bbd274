// The calls of <mlr/diagnostics.hpp> for influence, collinearity and tests of residuals.

#include <ostream>
#include <vector>

#include <mlr/diagnostics.hpp>

#include "print_each.hpp"

namespace calls {

double call_diagnostics(const mlr::LinearModel& model, std::vector<mlr::DataFrame>& frames) {
  const mlr::Conditions conditions = mlr::check_conditions(model);
  const mlr::Influence influence = mlr::influence(model);
  frames[0] = conditions.to_frame();
  frames[1] = influence.to_frame();
  frames[2] = mlr::outlier_test(model, 0.01).to_frame();
  frames[3] = mlr::vif(model).to_frame();
  frames[4] = mlr::shapiro_wilk(model).to_frame();
  if (!conditions.ok() || conditions.needs_attention() || conditions.all().empty()) return 0;
  if (influence.row_name(0) == mlr::to_string(conditions.linearity.verdict)) return 0;
  return mlr::dfbetas(model)(0, 0) + mlr::condition_number(model) +
         mlr::anderson_darling(model).p_value + mlr::jarque_bera(model).p_value +
         mlr::breusch_pagan(model).p_value + mlr::white_test(model).p_value +
         mlr::durbin_watson(model).p_value + mlr::breusch_godfrey(model, 2).p_value +
         mlr::reset_test(model).p_value;
}

void print_diagnostics(std::ostream& out, mlr::Format format, const mlr::Conditions& conditions,
                       const mlr::Influence& influence, const mlr::OutlierTest& outliers,
                       const mlr::Inflation& inflation, const mlr::ResidualTest& test) {
  print_each(out, format, conditions, influence, outliers, inflation, test);
}

}  // namespace calls
