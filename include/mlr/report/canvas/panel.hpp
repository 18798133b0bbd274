#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/function_ref.hpp>
#include <mlr/report/canvas/binned_points.hpp>
#include <mlr/report/canvas/frame.hpp>
#include <mlr/report/canvas/label_layout.hpp>

namespace mlr::detail::plot {

/// Above this count, points are binned.
inline constexpr std::size_t max_unbinned_points = 2000;

/// The indices of the `count` largest finite, non-zero magnitudes, in descending order.
inline std::vector<std::size_t> find_extreme_rows(Values values, std::size_t count) {
  std::vector<std::size_t> rows;
  double threshold = 0;
  for (std::size_t i = 0; count > 0 && i < values.size(); ++i) {
    const double magnitude = std::abs(values[i]);
    if (!is_finite(magnitude) || magnitude <= threshold) continue;
    const auto is_smaller = [&](std::size_t row) { return std::abs(values[row]) < magnitude; };
    rows.insert(std::ranges::find_if(rows, is_smaller), i);
    if (rows.size() > count) rows.pop_back();
    if (rows.size() == count) threshold = std::abs(values[rows.back()]);
  }
  return rows;
}

/// The box of a panel, and the user's options for it.
struct Viewport {
  Box box{};
  std::size_t label_count = 0;
  std::string title{};  ///< Replaces the panel's title unless it is empty.
};

/// A frame, and marks in the units of the data. Later marks cover earlier ones, and labels avoid
/// the marks that came before them. Non-finite points are omitted.
class Panel {
 public:
  Panel(const Viewport& viewport, FrameSpec spec)
      : viewport_(viewport),
        frame_(viewport.box, viewport.title, std::move(spec)),
        label_layout_(frame_.area()) {}

  const Range& x_range() const { return frame_.x().range; }
  const Range& y_range() const { return frame_.y().range; }

  /// `groups` is empty, or holds an index into `group_colours` for each point.
  void add_points(Values x, Values y, Values groups = {}) {
    const bool is_binned = x.size() > max_unbinned_points;
    const double radius = x.size() > 200 ? 2.4 : 3.2;
    BinnedPoints bins(frame_.area());
    for (std::size_t i = 0; i < x.size(); ++i) {
      const std::optional<Point> p = to_visible_pixels({x[i], y[i]});
      if (!p) continue;
      label_layout_.avoid_dot(*p);
      const std::size_t group = groups.empty() ? 0 : static_cast<std::size_t>(groups[i]);
      if (is_binned) {
        bins.add(*p, group);
      } else {
        marks_ += make_circle(*p, radius, group_colours.at(group), x.size() > 200 ? "0.5" : "0.7");
      }
    }
    if (is_binned) marks_ += bins.to_svg(!groups.empty());
  }

  void add_dot(Point at, Colour colour) {
    const std::optional<Point> p = to_visible_pixels(at);
    if (!p) return;
    label_layout_.avoid_dot(*p);
    marks_ += make_circle(*p, 4.5, colour);
  }

  void add_line(std::span<const Point> points, const Stroke& stroke) {
    const std::vector<Point> path = to_pixel_path(points);
    for (std::size_t i = 1; i < path.size(); ++i) label_layout_.avoid_line(path[i - 1], path[i]);
    marks_ += make_stroked_path(format_polyline(path), stroke);
  }

  void add_line(Point from, Point to, const Stroke& stroke) {
    add_line(std::array{from, to}, stroke);
  }

  /// The line y = intercept + slope x, from edge to edge.
  void add_straight_line(double intercept, double slope, const Stroke& stroke) {
    const auto at = [&](double x) { return Point{x, intercept + slope * x}; };
    add_line(at(x_range().low), at(x_range().high), stroke);
  }

  void add_band(std::vector<Point> lower, std::span<const Point> upper, Colour colour) {
    lower.insert(lower.end(), upper.rbegin(), upper.rend());
    const std::string path = format_polyline(to_pixel_path(lower));
    if (path.empty()) return;
    marks_ += Element("path")
                  .set("d", path + 'Z')
                  .set("fill", colour)
                  .set("fill-opacity", "0.15")
                  .close();
  }

  /// At least three pixels high, so that a count of one shows beside a count of a million.
  void add_bar(double from, double to, double height) {
    const double left = frame_.x()(from);
    const double base = frame_.y()(0);
    const double rise = (std::max)(base - frame_.y()(height), 3.0);
    marks_ +=
        make_rectangle({left + 0.5, base - rise, (std::max)(frame_.x()(to) - left - 1, 1.0), rise},
                       density_colours[0]);
  }

  /// Circles a point and labels it.
  void label_point(Point at, std::string_view name) {
    const std::optional<Point> p = to_visible_pixels(at);
    if (!p || !add_label(at, name, label_font)) return;
    marks_ += start_circle(*p, 3.4).set_outline(text_colour, 1.3).close();
  }

  /// Labels the points whose `scores` have the largest magnitudes.
  void label_extremes(Values x, Values y, Values scores,
                      FunctionRef<std::string(std::size_t)> name) {
    for (const std::size_t i : find_extreme_rows(scores, viewport_.label_count))
      label_point({x[i], y[i]}, name(i));
  }

  /// Returns false if no position is free.
  bool add_label(Point at, std::string_view name, const Font& font) {
    const std::optional<Point> p = to_visible_pixels(at);
    const std::string text = elide_text(name, font, 0.42 * frame_.area().width);
    const std::optional<Box> box =
        p ? label_layout_.reserve_box(*p, estimate_text_width(text, font) + 4, font.size + 4)
          : std::nullopt;
    if (!box) return false;
    if (const std::optional<Point> end = find_leader_end(*p, *box)) {
      marks_ += make_stroked_path(format_polyline(std::array{*p, *end}),
                                  {.colour = muted_colour, .width = 0.8});
    }
    // The text may be narrower than its estimate, so it is anchored at the side nearest its point.
    const bool is_right = p->x <= box->left;
    const bool is_left = p->x >= box->right();
    const double x = is_right ? box->left + 2 : (is_left ? box->right() - 2 : box->centre().x);
    const char* const anchor = is_right ? "start" : (is_left ? "end" : "middle");
    labels_ += make_text({x, box->centre().y}, text, font, anchor, TextEffect::halo);
    return true;
  }

  std::string to_svg() const {
    // The nested element clips the marks to the plot area.
    const Box& area = frame_.area();
    const std::string marks = Element("svg").set_box(area).set_view_box(area).close({"\n", marks_});
    return concat({frame_.draw_grid(), marks, frame_.draw_decorations(), labels_});
  }

  /// The SVG file whose only content is this panel.
  std::string to_document() const {
    return make_svg_document(viewport_.box, frame_.title(), to_svg());
  }

 private:
  std::optional<Point> to_pixels(Point p) const {
    if (!is_finite(p.x) || !is_finite(p.y)) return std::nullopt;
    return Point{frame_.x()(p.x), frame_.y()(p.y)};
  }

  std::optional<Point> to_visible_pixels(Point p) const {
    const std::optional<Point> at = to_pixels(p);
    return at && frame_.area().contains(*at) ? at : std::nullopt;
  }

  /// Omits each point that is within a pixel of its predecessor.
  std::vector<Point> to_pixel_path(std::span<const Point> points) const {
    std::vector<Point> path;
    for (const Point p : points) {
      const std::optional<Point> at = to_pixels(p);
      if (!at) continue;
      if (path.empty() || std::abs(at->x - path.back().x) + std::abs(at->y - path.back().y) > 1) {
        path.push_back(*at);
      }
    }
    return path;
  }

  Viewport viewport_;
  Frame frame_;
  LabelLayout label_layout_;
  std::string marks_;
  std::string labels_;
};

}  // namespace mlr::detail::plot
