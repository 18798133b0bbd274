// The calls of <mlr/plot.hpp> for plots and the HTML report.

#include <ostream>

#include <mlr/plot.hpp>
#include <mlr/selection.hpp>

namespace calls {

void draw_plots(std::ostream& out, const mlr::LinearModel& model, const mlr::StepResult& search) {
  out << mlr::diagnostic_plots(model) << mlr::residual_plot(model) << mlr::qq_plot(model)
      << mlr::scale_location_plot(model) << mlr::leverage_plot(model)
      << mlr::residual_predictor_plot(model, "wt") << mlr::residual_order_plot(model)
      << mlr::residual_histogram(model) << mlr::added_variable_plot(model, "wt")
      << mlr::coefficient_plot(model) << mlr::fit_plot(model, "wt") << mlr::selection_plot(search)
      << mlr::selection_plot(search.steps) << mlr::text_residual_plot(model)
      << mlr::html_report(model);
}

}  // namespace calls
