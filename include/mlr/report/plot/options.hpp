#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace mlr {

inline constexpr int min_plot_pixels = 280;  ///< The width and the height of each panel.
inline constexpr int max_plot_pixels = 10'000;
inline constexpr std::size_t max_labelled_rows = 100;
inline constexpr std::size_t max_plotted_coefficients = 400;
inline constexpr std::size_t max_plotted_groups = 8;

struct PlotOptions {
  /// In pixels, from `min_plot_pixels` for each panel to `max_plot_pixels`; 0 is the plot's
  /// default.
  int width = 0;
  int height = 0;            ///< As `width`.
  std::size_t labelled = 3;  ///< The number of extreme rows to label, to `max_labelled_rows`.
  std::string title{};       ///< Replaces the plot's title unless it is empty.
};

struct CoefficientPlotOptions {
  std::vector<std::string> coefficients{};  ///< By default, all but the intercept.
  double level = 0.95;                      ///< Of the confidence intervals, in (0, 1).
  PlotOptions plot{};
};

struct FitPlotOptions {
  /// The factor whose levels each get a line: by default the first with at most
  /// `max_plotted_groups` levels, and "" for none.
  std::optional<std::string> by{};
  double level = 0.95;  ///< Of the bands, in (0, 1).
  PlotOptions plot{};
};

struct TextPlotOptions {
  int width = 80;            ///< Characters in a line, including the axis: 40 to 500.
  int height = 17;           ///< Lines of the plot area: 5 to 500.
  std::size_t labelled = 3;  ///< The number of extreme rows to list, to `max_labelled_rows`.
};

}  // namespace mlr
