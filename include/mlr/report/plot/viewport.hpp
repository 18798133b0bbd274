#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/report/canvas/panel.hpp>
#include <mlr/report/plot/options.hpp>
#include <mlr/report/plot/plot_data.hpp>

// What the implementations of drawing.hpp share.
namespace mlr::detail::plot {

static_assert(max_plotted_groups == group_colours.size());

inline int check_size(std::string_view name, int size, int min_size, int max_size) {
  if (size >= min_size && size <= max_size) return size;
  throw FitError(
      concat({"the plot's ", name, " is ", std::to_string(size), ", but it must be from ",
              std::to_string(min_size), " to ", std::to_string(max_size)}));
}

inline std::size_t check_label_count(std::size_t count) {
  if (count <= max_labelled_rows) return count;
  throw FitError(concat(
      {"a plot labels at most ", max_labelled_rows, " rows (max_labelled_rows), not ", count}));
}

/// A whole image of `panel_count` x `panel_count` panels. `width` and `height` are the defaults.
inline Viewport make_viewport(const PlotOptions& options, int width = 640, int height = 440,
                              int panel_count = 1) {
  const auto size = [&](std::string_view name, int requested, int fallback) {
    return static_cast<double>(check_size(name, requested == 0 ? fallback : requested,
                                          panel_count * min_plot_pixels, max_plot_pixels));
  };
  return {{0, 0, size("width", options.width, width), size("height", options.height, height)},
          check_label_count(options.labelled),
          options.title};
}

inline Axis make_axis(const Series& series) {
  return {series.name, find_range(series.values), series.levels, series.time_unit,
          series.is_integer};
}

/// Adds width * (frac(1/2 + i / phi) - 1/2) to position i, where phi is the golden ratio. This
/// low-discrepancy sequence separates ties evenly and deterministically.
inline std::vector<double> add_jitter(Values positions, double width) {
  constexpr double inverse_phi = 0.6180339887498949;
  std::vector<double> result(positions.begin(), positions.end());
  double phase = 0.5;
  for (double& x : result) {
    x += width * (phase - 0.5);
    phase += phase + inverse_phi >= 1 ? inverse_phi - 1 : inverse_phi;
  }
  return result;
}

}  // namespace mlr::detail::plot
