#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/report/plot/options.hpp>
#include <mlr/report/plot/plot_data.hpp>

// The plots as functions of doubles. plots.hpp extracts their data from a model of any scalar.
namespace mlr::detail::plot {

/// A row that has the median of a numeric `series`, or the most common level of a factor.
std::size_t find_typical_row(const Series& series);

/// The points at which to predict. Each group's cover only its own range of `x`, so that no line
/// extrapolates.
std::vector<FitPoint> make_prediction_grid(const Series& x, const Series& groups);

std::string draw_residual_plot(const Scatter& residuals, const PlotOptions& options);
std::string draw_text_plot(const Scatter& residuals, const TextPlotOptions& options);
std::string draw_histogram(Series residuals, double sigma, const PlotOptions& options);
std::string draw_qq_plot(const InfluenceData& data, const PlotOptions& options);
std::string draw_scale_location_plot(const InfluenceData& data, const PlotOptions& options);
std::string draw_leverage_plot(const InfluenceData& data, const PlotOptions& options);
std::string draw_diagnostic_plots(const InfluenceData& data, const std::string& formula,
                                  const PlotOptions& options);
std::string draw_fit_plot(const FitData& data, const PlotOptions& options);
std::string draw_coefficient_plot(std::span<const IntervalEstimate> estimates, bool has_intervals,
                                  const CoefficientPlotOptions& options);

/// `x` is the residualized column, and `residuals` has the name of the response.
std::string draw_added_variable_plot(const Series& x, Series residuals, double slope,
                                     const RowNamer& row_name, const PlotOptions& options);

/// For each step, `steps.x` has the criterion, and `steps.y` the name (in `levels`) and a p-value
/// to display or NaN.
std::string draw_selection_plot(const Scatter& steps, const PlotOptions& options);

}  // namespace mlr::detail::plot

#if !defined(MLR_COMPILED)
#include <mlr/report/plot/impl/coefficient_plots.ipp>
#include <mlr/report/plot/impl/fit_plot.ipp>
#include <mlr/report/plot/impl/histogram.ipp>
#include <mlr/report/plot/impl/residual_plots.ipp>
#include <mlr/report/plot/impl/text_plot.ipp>
#endif
