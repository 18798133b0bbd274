#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <mlr/core/quantiles.hpp>
#include <mlr/report/plot/drawing.hpp>
#include <mlr/report/plot/viewport.hpp>

namespace mlr::detail::plot {

MLR_DECL std::size_t find_typical_row(const Series& series) {
  std::vector<double> values = series.values;
  std::erase_if(values, [](double value) { return is_missing(value); });
  if (values.empty()) return 0;
  std::vector<double> counts(series.levels.size());
  for (std::size_t i = 0; !counts.empty() && i < values.size(); ++i) {
    ++counts[static_cast<std::size_t>(values[i])];
  }
  const double typical =
      counts.empty() ? order_statistics<double>(values, (values.size() - 1) / 2)[0]
                     : static_cast<double>(std::ranges::max_element(counts) - counts.begin());
  const auto is_typical = [&](double value) { return !is_missing(value) && value == typical; };
  return static_cast<std::size_t>(std::ranges::find_if(series.values, is_typical) -
                                  series.values.begin());
}

MLR_DECL std::vector<FitPoint> make_prediction_grid(const Series& x, const Series& groups) {
  constexpr int steps = 100;
  const std::size_t levels = std::max<std::size_t>(x.levels.size(), 1);
  std::vector<Range> ranges(std::max<std::size_t>(groups.levels.size(), 1) * levels);
  std::vector<std::size_t> rows(ranges.size());
  for (std::size_t i = 0; i < x.values.size(); ++i) {
    if (is_missing(x.values[i])) continue;
    const auto level_index = [i](const Series& series) {
      return series.levels.empty() ? 0 : static_cast<std::size_t>(series.values[i]);
    };
    const std::size_t cell = level_index(groups) * levels + level_index(x);
    ranges[cell] = ranges[cell].extend(x.values[i]);
    rows[cell] = i;
  }
  std::vector<FitPoint> points;
  for (std::size_t cell = 0; cell < ranges.size(); ++cell) {
    const Range& range = ranges[cell];
    for (int i = 0; range.low <= range.high && i <= (range.low < range.high ? steps : 0); ++i) {
      const double at = std::clamp(range.at(static_cast<double>(i) / steps), range.low, range.high);
      points.push_back({.group = cell / levels, .row = rows[cell], .x = at});
    }
  }
  return points;
}

MLR_DECL void add_bands(Panel& panel, const std::vector<FitPoint>& points, std::size_t group) {
  const auto curve = [&](Range FitPoint::* interval, double Range::* end) {
    std::vector<Point> limits;
    for (const FitPoint& p : points) {
      if (p.group == group) limits.push_back({p.x, p.*interval.*end});
    }
    return limits;
  };
  const Colour colour = group_colours.at(group);
  panel.add_band(curve(&FitPoint::mean, &Range::low), curve(&FitPoint::mean, &Range::high), colour);
  for (double Range::* const end : {&Range::low, &Range::high}) {
    panel.add_line(curve(&FitPoint::observation, end), {colour, 1, true});
  }
}

MLR_DECL std::string draw_fit_plot(const FitData& data, const PlotOptions& options) {
  FrameSpec spec{data.title,        data.subtitle,    make_axis(data.x),
                 make_axis(data.y), data.groups.name, data.groups.levels};
  for (const FitPoint& p : data.points) {
    spec.y.range = spec.y.range.extend(p.mean.low).extend(p.mean.high).extend(p.fit);
    spec.y.range = spec.y.range.extend(p.observation.low).extend(p.observation.high);
  }
  Panel panel(make_viewport(options), spec);
  const std::size_t groups = std::max<std::size_t>(data.groups.levels.size(), 1);
  const bool x_is_factor = !data.x.levels.empty();
  // At each level of a factor, the groups are offset horizontally.
  const double group_width = x_is_factor ? 0.7 / static_cast<double>(groups) : 0;
  const auto shift = [&](double group) {
    return group_width * (group - static_cast<double>(groups - 1) / 2);
  };
  std::vector<double> x = add_jitter(data.x.values, group_width / 2);
  for (std::size_t i = 0; i < data.groups.values.size(); ++i) x[i] += shift(data.groups.values[i]);
  for (std::size_t g = 0; !x_is_factor && g < groups; ++g) add_bands(panel, data.points, g);
  panel.add_points(x, data.y.values, data.groups.values);
  std::vector<std::vector<Point>> lines(groups);
  for (const FitPoint& p : data.points) {
    lines[p.group].push_back({p.x, p.fit});
    if (!x_is_factor) continue;
    const double at = p.x + shift(static_cast<double>(p.group));
    panel.add_line({at, p.mean.low}, {at, p.mean.high}, {.colour = text_colour});
    panel.add_dot({at, p.fit}, text_colour);
  }
  for (std::size_t g = 0; !x_is_factor && g < groups; ++g) {
    // A white outline separates the line from binned points of its colour.
    if (x.size() > max_unbinned_points) panel.add_line(lines[g], {"#ffffff", 5});
    panel.add_line(lines[g], {group_colours.at(g), 2.2});
  }
  panel.label_extremes(x, data.y.values, data.residuals, data.row_name);
  return panel.to_document();
}

}  // namespace mlr::detail::plot
