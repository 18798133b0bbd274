#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/diagnostics/added_variable.hpp>
#include <mlr/report/plot/drawing.hpp>
#include <mlr/report/plot/model_series.hpp>
#include <mlr/report/plot/model_slice.hpp>
#include <mlr/report/plot/plots.hpp>
#include <mlr/report/results/selection_phrases.hpp>

namespace mlr {

template <Scalar T>
std::string diagnostic_plots(const BasicLinearModel<T>& model, const PlotOptions& options) {
  return detail::plot::draw_diagnostic_plots(detail::plot::get_influence_data(model),
                                             model.formula().to_string(), options);
}

template <Scalar T>
std::string residual_plot(const BasicLinearModel<T>& model, const PlotOptions& options) {
  return detail::plot::draw_residual_plot(detail::plot::get_residuals_by_fitted(model), options);
}

template <Scalar T>
std::string residual_predictor_plot(const BasicLinearModel<T>& model, std::string_view predictor,
                                    const PlotOptions& options) {
  using namespace detail::plot;
  Series x = evaluate_predictor(model, predictor);
  return draw_residual_plot(
      {"Residuals vs " + x.name,
       x.levels.empty() ? get_trend_subtitle(model)
                        : "Look for a spread that differs between levels",
       std::move(x), get_residuals(model, /*with_weights=*/true), get_row_namer(model)},
      options);
}

template <Scalar T>
std::string residual_order_plot(const BasicLinearModel<T>& model, const PlotOptions& options) {
  using namespace detail::plot;
  Series x{.name = "Row number", .is_integer = true};
  for (const std::size_t row : model.row_indices())
    x.values.push_back(static_cast<double>(row + 1));
  return draw_residual_plot(
      {"Residuals in row order", "Look for runs, waves or a drift", std::move(x),
       get_residuals(model, /*with_weights=*/true), get_row_namer(model)},
      options);
}

template <Scalar T>
std::string qq_plot(const BasicLinearModel<T>& model, const PlotOptions& options) {
  return detail::plot::draw_qq_plot(detail::plot::get_influence_data(model), options);
}

template <Scalar T>
std::string scale_location_plot(const BasicLinearModel<T>& model, const PlotOptions& options) {
  return detail::plot::draw_scale_location_plot(detail::plot::get_influence_data(model), options);
}

template <Scalar T>
std::string leverage_plot(const BasicLinearModel<T>& model, const PlotOptions& options) {
  return detail::plot::draw_leverage_plot(detail::plot::get_influence_data(model), options);
}

template <Scalar T>
std::string residual_histogram(const BasicLinearModel<T>& model, const PlotOptions& options) {
  return detail::plot::draw_histogram(detail::plot::get_residuals(model, /*with_weights=*/true),
                                      static_cast<double>(model.sigma()), options);
}

template <Scalar T>
std::string added_variable_plot(const BasicLinearModel<T>& model, std::string_view coefficient,
                                const PlotOptions& options) {
  using namespace detail::plot;
  const Index j = model.coefficient_index(coefficient);
  const std::string& name = model.coefficient_names()[detail::to_size(j)];
  const auto slope = static_cast<double>(model.coefficients()[j]);
  if (is_missing(slope)) {
    throw FitError(detail::concat({"the coefficient ", detail::quote_text(name),
                                   " is aliased, so its column adds nothing to plot"}));
  }
  return draw_added_variable_plot(
      {name, to_doubles(detail::residualize_column(model, j))},
      {model.spec().response_name(), get_residuals(model, /*with_weights=*/false).values}, slope,
      get_row_namer(model), options);
}

template <Scalar T>
std::string fit_plot(const BasicLinearModel<T>& model, std::string_view predictor,
                     const FitPlotOptions& options) {
  return detail::plot::draw_fit_plot(
      detail::plot::ModelSlice<T>(model, predictor, options).evaluate_slice(), options.plot);
}

template <Scalar T>
std::string text_residual_plot(const BasicLinearModel<T>& model, const TextPlotOptions& options) {
  return detail::plot::draw_text_plot(detail::plot::get_residuals_by_fitted(model), options);
}

template <Scalar T>
std::string coefficient_plot(const BasicLinearFit<T>& fit, const CoefficientPlotOptions& options) {
  using namespace detail::plot;
  const Matrix<T, Eigen::Dynamic, 2> limits = fit.confint(options.level);
  std::vector<IntervalEstimate> estimates;
  const auto add = [&](Index j) {
    estimates.push_back({fit.coefficient_names()[detail::to_size(j)],
                         static_cast<double>(fit.coefficients()[j]),
                         static_cast<double>(limits(j, 0)), static_cast<double>(limits(j, 1))});
  };
  for (const std::string& name : options.coefficients) add(fit.coefficient_index(name));
  const Index first = fit.spec().has_intercept() && limits.rows() > 1 ? 1 : 0;
  for (Index j = first; options.coefficients.empty() && j < limits.rows(); ++j) add(j);
  return draw_coefficient_plot(estimates, fit.df_residual() > 0, options);
}

template <Scalar T>
std::string selection_plot(const BasicStepTrace<T>& trace, const PlotOptions& options) {
  using namespace detail;
  const bool by_test = is_p_value(trace.criterion);
  const Criterion criterion = by_test ? Criterion::adjusted_r_squared : trace.criterion;
  plot::Scatter path{describe_search(trace.direction, trace.criterion, trace.alpha),
                     describe_outcome(trace),
                     {get_criterion_name(criterion)}};
  for (const BasicStep<T>& move : trace.path()) {
    const char* const sign = move.action == StepAction::add ? "+ " : "\xE2\x88\x92 ";
    path.x.values.push_back(static_cast<double>(move.value(criterion)));
    path.y.levels.push_back(move.action == StepAction::start ? "start" : sign + move.term);
    path.y.values.push_back(by_test ? static_cast<double>(move.p_value) : missing<double>);
  }
  return plot::draw_selection_plot(path, options);
}

template <Scalar T>
std::string selection_plot(const BasicStepResult<T>& result, const PlotOptions& options) {
  return selection_plot(result.steps, options);
}

MLR_INSTANTIATE(PLOT, std::string diagnostic_plots(const LinearModel&, const PlotOptions&));
MLR_INSTANTIATE(PLOT, std::string residual_plot(const LinearModel&, const PlotOptions&));
MLR_INSTANTIATE(PLOT, std::string residual_predictor_plot(const LinearModel&, std::string_view,
                                                          const PlotOptions&));
MLR_INSTANTIATE(PLOT, std::string residual_order_plot(const LinearModel&, const PlotOptions&));
MLR_INSTANTIATE(PLOT, std::string qq_plot(const LinearModel&, const PlotOptions&));
MLR_INSTANTIATE(PLOT, std::string scale_location_plot(const LinearModel&, const PlotOptions&));
MLR_INSTANTIATE(PLOT, std::string leverage_plot(const LinearModel&, const PlotOptions&));
MLR_INSTANTIATE(PLOT, std::string residual_histogram(const LinearModel&, const PlotOptions&));
MLR_INSTANTIATE(PLOT, std::string added_variable_plot(const LinearModel&, std::string_view,
                                                      const PlotOptions&));
MLR_INSTANTIATE(PLOT,
                std::string fit_plot(const LinearModel&, std::string_view, const FitPlotOptions&));
MLR_INSTANTIATE(PLOT, std::string text_residual_plot(const LinearModel&, const TextPlotOptions&));
MLR_INSTANTIATE(PLOT,
                std::string coefficient_plot(const LinearFit&, const CoefficientPlotOptions&));
MLR_INSTANTIATE(PLOT, std::string selection_plot(const StepTrace&, const PlotOptions&));
MLR_INSTANTIATE(PLOT, std::string selection_plot(const StepResult&, const PlotOptions&));

}  // namespace mlr
