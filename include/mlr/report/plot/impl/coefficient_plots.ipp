#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mlr/report/plot/drawing.hpp>
#include <mlr/report/plot/viewport.hpp>
#include <mlr/report/tables/statistic_format.hpp>

// Plots of coefficients, and of the steps that select them.
namespace mlr::detail::plot {

/// By default the image has one line for each of `row_count` categories.
MLR_DECL Viewport make_category_viewport(const PlotOptions& options, std::size_t row_count) {
  const auto height =
      std::clamp<std::size_t>(110 + 24 * row_count, min_plot_pixels, max_plot_pixels);
  return make_viewport(options, 640, static_cast<int>(height));
}

MLR_DECL std::string draw_coefficient_plot(std::span<const IntervalEstimate> estimates,
                                           bool has_intervals,
                                           const CoefficientPlotOptions& options) {
  if (estimates.empty()) throw FitError("the model has no coefficient to plot");
  if (estimates.size() > max_plotted_coefficients) {
    throw_error<FitError>({"coefficient count ", estimates.size(),
                           " exceeds max_plotted_coefficients (", max_plotted_coefficients,
                           "); list those to plot in the option 'coefficients'"});
  }
  const std::string subtitle =
      has_intervals
          ? concat({"With ", format_general(100 * options.level, 6), "% confidence intervals"})
          : "No degrees of freedom are left for intervals";
  FrameSpec spec{.title = "Coefficients", .subtitle = subtitle, .x = {"Estimate", {0, 0}}};
  for (const IntervalEstimate& estimate : estimates) {
    spec.x.range =
        spec.x.range.extend(estimate.value).extend(estimate.lower).extend(estimate.upper);
    spec.y.categories.push_back(estimate.name + (is_missing(estimate.value) ? " (aliased)" : ""));
  }
  Panel panel(make_category_viewport(options.plot, estimates.size()), spec);
  panel.add_line({0, panel.y_range().low}, {0, panel.y_range().high}, reference_stroke);
  double row = 0;
  for (const IntervalEstimate& estimate : estimates) {
    panel.add_line({estimate.lower, row}, {estimate.upper, row}, {});
    panel.add_dot({estimate.value, row++}, data_colour);
  }
  return panel.to_document();
}

MLR_DECL std::string draw_added_variable_plot(const Series& x, Series residuals, double slope,
                                              const RowNamer& row_name,
                                              const PlotOptions& options) {
  std::vector<double> y = residuals.values;
  for (std::size_t i = 0; i < y.size(); ++i) y[i] += slope * x.values[i];
  Panel panel(make_viewport(options),
              {.title = "Added-variable plot of " + x.name,
               .subtitle = "The line's slope is the coefficient, " + format_general(slope, 4),
               .x = {x.name + " | others", find_range(x.values)},
               .y = {residuals.name + " | others", find_range(y)}});
  panel.add_points(x.values, y);
  panel.add_straight_line(0, slope, trend_stroke);
  // A row's influence on the slope is about proportional to its residual times its x.
  const double x_scale = find_range(x.values).magnitude();
  std::vector<double>& scores = residuals.values;
  for (std::size_t i = 0; i < y.size(); ++i) scores[i] *= quotient(x.values[i], x_scale);
  panel.label_extremes(x.values, y, scores, row_name);
  return panel.to_document();
}

MLR_DECL std::string draw_selection_plot(const Scatter& steps, const PlotOptions& options) {
  const Axis x{steps.x.name, find_range(steps.x.values).pad(0.05)};
  std::vector<Point> path(steps.x.values.size());
  for (std::size_t i = 0; i < path.size(); ++i)
    path[i] = {steps.x.values[i], static_cast<double>(i)};
  Panel panel(make_category_viewport(options, path.size()),
              {steps.title, steps.subtitle, x, make_axis(steps.y)});
  panel.add_line(path, {.width = 1.5});
  for (const Point& p : path) panel.add_dot(p, &p == &path.back() ? trend_colour : data_colour);
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (is_missing(steps.y.values[i])) continue;
    panel.add_label(path[i], "p " + format_p_value_relation(steps.y.values[i], 3), label_font);
  }
  return panel.to_document();
}

}  // namespace mlr::detail::plot
