#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <mlr/core/quantiles.hpp>
#include <mlr/report/plot/drawing.hpp>
#include <mlr/report/plot/normal_scores.hpp>
#include <mlr/report/plot/viewport.hpp>

namespace mlr::detail::plot {

/// 2 IQR / n^(1/3) (Freedman and Diaconis 1981, On the histogram as a density estimator), clamped
/// to give about 7 to 80 bins, and rounded to 1, 2 or 5 times a power of ten.
MLR_DECL double choose_bin_width(Values values, const Range& range) {
  const double iqr = quantile(values, 0.75) - quantile(values, 0.25);
  const double width = 2 * iqr / std::cbrt(static_cast<double>(values.size()));
  return find_round_step(std::clamp(width, range.half_span() / 40, range.half_span() / 3.5)).size();
}

MLR_DECL std::string draw_histogram(Series residuals, double sigma, const PlotOptions& options) {
  constexpr int steps = 200;
  std::vector<double>& values = residuals.values;
  std::erase_if(values, [](double value) { return !is_finite(value); });
  const Range range = find_range(values).extend(0).pad(0.001);
  const double width = values.empty() ? 1 : choose_bin_width(values, range);
  const double first = std::floor(range.low / width);
  const auto bin = [&](double value) {
    return static_cast<std::size_t>(std::floor(quotient(value, width)) - first);
  };
  const auto edge = [&](std::size_t k) { return (first + static_cast<double>(k)) * width; };
  std::vector<double> counts(bin(range.high) + 1);
  for (const double value : values) ++counts[bin(value)];
  // The curve ends where it is flat, so that it does not hide the bars of outliers.
  const Range curve_range{-3.5, 3.5};
  const Range x_range =
      Range{edge(0), edge(counts.size())}.extend(-2.5 * sigma).extend(2.5 * sigma);
  std::vector<Point> normal;
  const double area = static_cast<double>(values.size()) * quotient(width, sigma);
  for (int i = 0; is_positive(sigma) && i <= steps; ++i) {
    const double z = curve_range.at(static_cast<double>(i) / steps);
    normal.push_back({z * sigma, area * normal_density(z)});
  }
  Panel panel(make_viewport(options),
              {.title = "Histogram of residuals",
               .subtitle = normal.empty() ? "The fit is exact"
                                          : "Curve: normal, with the residual standard error",
               .x = {residuals.name, x_range},
               .y = {.title = "Rows",
                     .range = find_range(counts).extend(0).extend(area * normal_density(0)),
                     .is_integer = true,
                     .padded = false}});
  for (std::size_t k = 0; k < counts.size(); ++k) {
    if (counts[k] > 0) panel.add_bar(edge(k), edge(k + 1), counts[k]);
  }
  panel.add_line(normal, trend_stroke);
  return panel.to_document();
}

}  // namespace mlr::detail::plot
