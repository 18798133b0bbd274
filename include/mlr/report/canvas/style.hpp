#pragma once

#include <array>
#include <string_view>

// Colours and fonts. The hues are Okabe and Ito's, which colour-blind readers can tell apart.
namespace mlr::detail::plot {

using Colour = std::string_view;

inline constexpr Colour text_colour = "#222222";
inline constexpr Colour muted_colour = "#5f6368";
inline constexpr Colour frame_colour = "#9aa0a6";
inline constexpr Colour grid_colour = "#ebedf0";
inline constexpr Colour data_colour = "#0072b2";
inline constexpr Colour trend_colour = "#d55e00";

/// Their yellow is too faint on white, so grey replaces it.
inline constexpr std::array<Colour, 8> group_colours = {
    data_colour, trend_colour, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999"};

/// From the lowest density of points to the highest.
inline constexpr std::array<Colour, 6> density_colours = {"#6fb1d8", "#4898ca", "#217db8",
                                                          "#0b629e", "#08467a", "#062c52"};

struct Stroke {
  Colour colour = data_colour;
  double width = 2;
  bool dashed = false;
};

inline constexpr Stroke trend_stroke{.colour = trend_colour};
inline constexpr Stroke reference_stroke{.colour = muted_colour, .width = 1, .dashed = true};

struct Font {
  double size = 12;
  Colour colour = text_colour;
  bool bold = false;
};

inline constexpr Font title_font{.size = 15, .bold = true};
inline constexpr Font axis_font{.size = 13};
inline constexpr Font small_font{.size = 12, .colour = muted_colour};
inline constexpr Font label_font{.size = 11};

}  // namespace mlr::detail::plot
