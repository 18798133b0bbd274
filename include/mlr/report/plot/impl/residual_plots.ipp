#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/quantiles.hpp>
#include <mlr/core/row_groups.hpp>
#include <mlr/report/plot/drawing.hpp>
#include <mlr/report/plot/lowess.hpp>
#include <mlr/report/plot/normal_scores.hpp>
#include <mlr/report/plot/viewport.hpp>

namespace mlr::detail::plot {

inline constexpr const char* standardized_name = "Standardized residuals";

/// The mean of y at each level that has rows.
MLR_DECL std::vector<Point> compute_level_means(const Series& x, Values y) {
  std::vector<double> means(x.levels.size());
  std::vector<double> counts(x.levels.size());
  for (std::size_t i = 0; i < y.size(); ++i) {
    if (!is_finite(x.values[i]) || !is_finite(y[i])) continue;
    const auto level = static_cast<std::size_t>(x.values[i]);
    means[level] += (y[i] - means[level]) / ++counts[level];
  }
  std::vector<Point> curve;
  for (std::size_t level = 0; level < means.size(); ++level) {
    if (counts[level] > 0) curve.push_back({static_cast<double>(level), means[level]});
  }
  return curve;
}

/// Residuals about zero, with their trend: a smoother over numbers, or the means over levels.
MLR_DECL Panel make_residual_panel(const Viewport& viewport, const Scatter& scatter) {
  const Series& x = scatter.x;
  const Values y = scatter.y.values;
  Panel panel(
      viewport,
      {scatter.title, scatter.subtitle, make_axis(x), {scatter.y.name, find_range(y).extend(0)}});
  const std::vector<double> at = add_jitter(x.values, x.levels.empty() ? 0 : 0.3);
  panel.add_points(at, y);
  panel.add_straight_line(0, 0, reference_stroke);
  panel.add_line(x.levels.empty() ? lowess(x.values, y) : compute_level_means(x, y), trend_stroke);
  panel.label_extremes(at, y, y, scatter.row_name);
  return panel;
}

/// `subtitle`, or a note on the rows that have no standardized residual.
MLR_DECL std::string choose_subtitle(const InfluenceData& data, const char* subtitle) {
  const Values values = data.standardized;
  const auto count = static_cast<std::size_t>(std::ranges::count_if(values, is_missing<double>));
  if (count == 0) return subtitle;
  if (count == values.size()) return "Nothing to show: the fit is exact";
  if (count > 1) return concat({"Not shown: ", count, " rows of leverage 1"});
  const auto row =
      static_cast<std::size_t>(std::ranges::find_if(values, is_missing<double>) - values.begin());
  return concat({"Not shown: row ", data.residuals.row_name(row), ", of leverage 1"});
}

/// The ranks to draw. Of more than `max_unbinned_points` values it keeps all in the tails and
/// beside gaps, and progressively fewer towards the median.
MLR_DECL std::vector<std::size_t> select_ranks(Values sorted) {
  const std::size_t n = sorted.size();
  const double gap = n > max_unbinned_points ? (sorted.back() - sorted.front()) / 400 : 0;
  std::vector<std::size_t> ranks;
  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t depth = (std::min)(i, n - 1 - i);
    if (i == 0 || 50 * (i - ranks.back()) >= depth || sorted[i] - sorted[ranks.back()] >= gap) {
      ranks.push_back(i);
    }
  }
  return ranks;
}

/// The line through the quartiles, and its pointwise 95% band. The order statistic at z has the
/// asymptotic standard error slope * sqrt(P (1 - P) / n) / density(z), where P = Phi(z) (Fox,
/// Applied Regression Analysis and Generalized Linear Models, on quantile-comparison plots).
MLR_DECL void add_quartile_line(Panel& panel, Values sorted) {
  constexpr int steps = 80;
  const double lower = quantile(sorted, 0.25);
  const double upper = quantile(sorted, 0.75);
  const double slope = (upper - lower) / (2 * normal_quantile(0.75));
  const double centre = (upper + lower) / 2;
  std::vector<Point> below;
  std::vector<Point> above;
  for (int i = 0; i <= steps; ++i) {
    const double z = panel.x_range().at(static_cast<double>(i) / steps);
    const double variance =
        normal_upper_tail(z) * normal_upper_tail(-z) / static_cast<double>(sorted.size());
    const double half_width =
        normal_quantile(0.975) * slope * std::sqrt(variance) / normal_density(z);
    below.push_back({z, centre + slope * z - half_width});
    above.push_back({z, centre + slope * z + half_width});
  }
  panel.add_band(below, above, frame_colour);
  panel.add_straight_line(centre, slope, {.colour = trend_colour, .width = 1.5});
}

MLR_DECL Panel make_qq_panel(const Viewport& viewport, const InfluenceData& data) {
  const Values standardized = data.standardized;
  std::vector<double> sorted = data.standardized;
  std::erase_if(sorted, [](double value) { return !is_finite(value); });
  std::ranges::sort(sorted);
  std::vector<double> x;
  std::vector<double> y;
  for (const std::size_t rank : select_ranks(sorted)) {
    x.push_back(normal_score(rank, sorted.size()));
    y.push_back(sorted[rank]);
  }
  const char* const subtitle = "Line through the quartiles; 95% pointwise band";
  Panel panel(viewport, {"Normal Q-Q",
                         choose_subtitle(data, subtitle),
                         {"Theoretical quantiles", find_range(x)},
                         {standardized_name, find_range(y)}});
  if (sorted.size() > 1) add_quartile_line(panel, sorted);
  panel.add_points(x, y);
  std::vector<std::size_t> labelled_ranks;
  for (const std::size_t i : find_extreme_rows(standardized, viewport.label_count)) {
    const double value = standardized[i];
    auto rank = static_cast<std::size_t>(std::ranges::lower_bound(sorted, value) - sorted.begin());
    // Tied rows have a point each.
    while (std::ranges::find(labelled_ranks, rank) != labelled_ranks.end()) ++rank;
    labelled_ranks.push_back(rank);
    panel.label_point({normal_score(rank, sorted.size()), value}, data.residuals.row_name(i));
  }
  return panel;
}

MLR_DECL Panel make_scale_location_panel(const Viewport& viewport, const InfluenceData& data) {
  std::vector<double> roots = data.standardized;
  for (double& value : roots) value = std::sqrt(std::abs(value));
  Panel panel(viewport, {.title = "Scale-location",
                         .subtitle = choose_subtitle(data, "Look for a rising or falling trend"),
                         .x = make_axis(data.residuals.x),
                         .y = {"\xE2\x88\x9A|Standardized residuals|",
                               find_range(roots).extend(0).extend(1)}});
  panel.add_points(data.residuals.x.values, roots);
  panel.add_line(lowess(data.residuals.x.values, roots), trend_stroke);
  panel.label_extremes(data.residuals.x.values, roots, roots, data.residuals.row_name);
  return panel;
}

struct CookContour {
  double distance = 0;
  std::vector<Point> curve{};
};

/// The visible parts of the curves on which Cook's distance D = r^2 h / (rank (1 - h)) is 0.5 or 1,
/// for leverage h and standardized residual r (Cook 1977, Detection of influential observation in
/// linear regression).
MLR_DECL std::vector<CookContour> compute_cook_contours(const FrameSpec& spec, double rank) {
  constexpr int steps = 120;
  std::vector<CookContour> contours;
  for (const double distance : {0.5, 1.0}) {
    for (const double edge : {spec.y_limits().high, spec.y_limits().low}) {
      const double level = distance * rank;
      const Range visible_range{level / (level + edge * edge),
                                (std::min)(spec.x_limits().at(0.995), 1.0)};
      if (rank == 0 || visible_range.low >= visible_range.high) continue;
      contours.push_back({distance});
      for (int i = 0; i <= steps; ++i) {
        // The curvature is greatest at the smallest leverage.
        const double h = visible_range.at(static_cast<double>(i * i) / (steps * steps));
        contours.back().curve.push_back({h, std::copysign(std::sqrt(level * (1 - h) / h), edge)});
      }
    }
  }
  return contours;
}

/// The combinations of the levels of two factors that occur, in lexicographic order.
MLR_DECL Series cross_factors(const Series& outer, const Series& inner) {
  const std::array keys{RowKeys(outer.values.begin(), outer.values.end()),
                        RowKeys(inner.values.begin(), inner.values.end())};
  const RowGroups groups = group_rows_by_combination(keys);
  Series crossed{concat({outer.name, ":", inner.name}), outer.values};
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const std::size_t first = groups[g].front();
    crossed.levels.push_back(outer.levels[keys[0][first]] + ':' + inner.levels[keys[1][first]]);
    for (const std::size_t row : groups[g]) crossed.values[row] = static_cast<double>(g);
  }
  return crossed;
}

MLR_DECL Panel make_leverage_panel(const Viewport& viewport, const InfluenceData& data) {
  if (!data.factors.empty()) {
    Series cells = data.factors.front();
    for (std::size_t k = 1; k < data.factors.size(); ++k)
      cells = cross_factors(cells, data.factors[k]);
    return make_residual_panel(viewport, {"Residuals vs factor levels",
                                          choose_subtitle(data, "Every row has the same leverage"),
                                          std::move(cells),
                                          {standardized_name, data.standardized},
                                          data.residuals.row_name});
  }
  Range leverages{0, 0};
  for (std::size_t i = 0; i < data.leverage.size(); ++i) {
    if (is_finite(data.standardized[i])) leverages = leverages.extend(data.leverage[i]);
  }
  FrameSpec spec{.title = "Residuals vs leverage",
                 .x = {"Leverage", leverages.high > 0 ? leverages : Range{0, 1}},
                 .y = {standardized_name, find_range(data.standardized).extend(-1).extend(1)}};
  const std::vector<CookContour> contours =
      compute_cook_contours(spec, leverages.high > 0 ? data.rank : 0);
  spec.subtitle = choose_subtitle(
      data, contours.empty() ? "No Cook's distance reaches 0.5" : "Dashed curves: Cook's distance");
  Panel panel(viewport, std::move(spec));
  for (const CookContour& contour : contours)
    panel.add_line(contour.curve, {frame_colour, 1.2, true});
  panel.add_points(data.leverage, data.standardized);
  panel.add_straight_line(0, 0, reference_stroke);
  panel.add_line(lowess(data.leverage, data.standardized), trend_stroke);
  panel.label_extremes(data.leverage, data.standardized, data.cooks_distance,
                       data.residuals.row_name);
  for (const CookContour& contour : contours) {
    panel.add_label(contour.curve.back(), format_general(contour.distance),
                    {.size = label_font.size, .colour = muted_colour});
  }
  return panel;
}

MLR_DECL std::string draw_residual_plot(const Scatter& residuals, const PlotOptions& options) {
  return make_residual_panel(make_viewport(options), residuals).to_document();
}

MLR_DECL std::string draw_qq_plot(const InfluenceData& data, const PlotOptions& options) {
  return make_qq_panel(make_viewport(options), data).to_document();
}

MLR_DECL std::string draw_scale_location_plot(const InfluenceData& data,
                                              const PlotOptions& options) {
  return make_scale_location_panel(make_viewport(options), data).to_document();
}

MLR_DECL std::string draw_leverage_plot(const InfluenceData& data, const PlotOptions& options) {
  return make_leverage_panel(make_viewport(options), data).to_document();
}

MLR_DECL std::string draw_diagnostic_plots(const InfluenceData& data, const std::string& formula,
                                           const PlotOptions& options) {
  constexpr double heading_height = 34;
  constexpr Font heading_font{.size = 16};
  const Viewport image = make_viewport(options, 940, 780, 2);
  const double width = image.box.width / 2;
  const double height = (image.box.height - heading_height) / 2;
  const auto cell = [&](double column, double row) {
    return Viewport{{column * width, heading_height + row * height, width, height},
                    image.label_count};
  };
  const std::string title = image.title.empty() ? formula : image.title;
  return make_svg_document(
      image.box, "Diagnostic plots: " + title,
      concat({make_text({width, 22}, elide_text(title, heading_font, 2 * width - 40), heading_font,
                        "middle"),
              make_residual_panel(cell(0, 0), data.residuals).to_svg(),
              make_qq_panel(cell(1, 0), data).to_svg(),
              make_scale_location_panel(cell(0, 1), data).to_svg(),
              make_leverage_panel(cell(1, 1), data).to_svg()}));
}

}  // namespace mlr::detail::plot
