#pragma once

#include <string>
#include <string_view>

#include <mlr/model/linear_model.hpp>
#include <mlr/report/plot/options.hpp>
#include <mlr/selection/stepwise/step.hpp>

// All but `text_residual_plot` return the text of an SVG file. Each throws FitError if an option is
// outside its range.
namespace mlr {

/// R's four panels: residuals against fitted values, normal Q-Q, scale-location and leverage.
template <Scalar T>
std::string diagnostic_plots(const BasicLinearModel<T>& model, const PlotOptions& options = {});

/// Residuals against fitted values. As in R, they are not weighted.
template <Scalar T>
std::string residual_plot(const BasicLinearModel<T>& model, const PlotOptions& options = {});

/// Weighted residuals against `predictor`: a column that the formula uses, or one of its variables,
/// such as "log(x)". Throws FitError if it is neither.
template <Scalar T>
std::string residual_predictor_plot(const BasicLinearModel<T>& model, std::string_view predictor,
                                    const PlotOptions& options = {});

/// Weighted residuals against the numbers of their rows in the frame.
template <Scalar T>
std::string residual_order_plot(const BasicLinearModel<T>& model, const PlotOptions& options = {});

/// Standardized residuals against normal quantiles.
template <Scalar T>
std::string qq_plot(const BasicLinearModel<T>& model, const PlotOptions& options = {});

/// The square root of the absolute standardized residuals against fitted values.
template <Scalar T>
std::string scale_location_plot(const BasicLinearModel<T>& model, const PlotOptions& options = {});

/// Standardized residuals against leverage or, in a balanced design, against the factors' levels.
template <Scalar T>
std::string leverage_plot(const BasicLinearModel<T>& model, const PlotOptions& options = {});

/// A histogram of the weighted residuals, with a normal density.
template <Scalar T>
std::string residual_histogram(const BasicLinearModel<T>& model, const PlotOptions& options = {});

/// The response against the column of `coefficient`, both residualized on the other columns. Throws
/// FitError if the coefficient is unknown or aliased.
template <Scalar T>
std::string added_variable_plot(const BasicLinearModel<T>& model, std::string_view coefficient,
                                const PlotOptions& options = {});

/// The data and the fitted line with its bands along the column `predictor`; for a factor, the
/// fitted means. Other columns are held at their medians or most common levels. Throws FitError if
/// the model does not use `predictor`, or `options.by` cannot group the rows.
template <Scalar T>
std::string fit_plot(const BasicLinearModel<T>& model, std::string_view predictor,
                     const FitPlotOptions& options = {});

/// Residuals against fitted values in ASCII, for a terminal, and then the rows with the largest.
template <Scalar T>
std::string text_residual_plot(const BasicLinearModel<T>& model,
                               const TextPlotOptions& options = {});

/// Estimates with their confidence intervals, under the fit's covariance. Throws FitError for an
/// unknown coefficient, and unless there are 1 to `max_plotted_coefficients` to plot.
template <Scalar T>
std::string coefficient_plot(const BasicLinearFit<T>& fit,
                             const CoefficientPlotOptions& options = {});

/// The criterion after each step. A search by p-values shows adjusted R-squared, with each step's
/// p-value beside it.
template <Scalar T>
std::string selection_plot(const BasicStepTrace<T>& trace, const PlotOptions& options = {});

/// The plot of `result.steps`.
template <Scalar T>
std::string selection_plot(const BasicStepResult<T>& result, const PlotOptions& options = {});

}  // namespace mlr

#include <mlr/report/plot/impl/plots.hpp>
