#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <mlr/report/canvas/scale.hpp>
#include <mlr/report/canvas/svg.hpp>
#include <mlr/report/canvas/text_fit.hpp>
#include <mlr/report/canvas/ticks.hpp>
#include <mlr/report/canvas/time_ticks.hpp>

// What surrounds the marks of a panel: titles, a legend, axes and a grid.
namespace mlr::detail::plot {

struct Axis {
  std::string title{};
  Range range{};
  /// If there are any, they are at 0, 1, ..., from the left or the top, and `range` is unused.
  std::vector<std::string> categories{};
  TimeUnit time_unit = TimeUnit::none;  ///< Of the x axis, whose ticks are then dates or times.
  bool is_integer = false;              ///< Whether its ticks are integers.
  bool padded = true;                   ///< False if the lower end has no margin, as for bars.

  Range get_limits(double margin) const {
    if (!categories.empty()) return {-0.5, static_cast<double>(categories.size()) - 0.5};
    const Range wider = range.pad(margin);
    return padded ? wider : Range{range.low, wider.high};
  }
};

struct FrameSpec {
  std::string title{};
  std::string subtitle{};
  Axis x{};
  Axis y{};
  std::string legend_title{};
  std::vector<std::string> legend{};  ///< In the order of `group_colours`.

  Range x_limits() const { return x.get_limits(0.06); }
  /// Leaves room for a label above the highest point.
  Range y_limits() const { return y.get_limits(0.11); }
};

/// Categories that are `pitch` apart, omitting some if that is less than `min_pitch`.
inline Ticks make_category_ticks(const Axis& axis, double pitch, double min_pitch) {
  const auto stride = static_cast<std::size_t>(std::ceil(min_pitch / pitch));
  Ticks ticks;
  for (std::size_t i = 0; i < axis.categories.size(); i += stride) {
    ticks.values.push_back(static_cast<double>(i));
    ticks.labels.push_back(axis.categories[i]);
  }
  return ticks;
}

/// Replaces hyphens with minus signs.
inline Ticks typeset_minus_signs(Ticks ticks) {
  for (std::string& label : ticks.labels) {
    if (label.starts_with('-')) label.replace(0, 1, minus_sign);
  }
  if (ticks.offset.starts_with(" -")) ticks.offset.replace(1, 1, minus_sign);
  return ticks;
}

/// Shortens the labels to `max_width`, and returns the width of the widest.
inline double fit_labels(std::vector<std::string>& labels, double max_width) {
  double widest = 0;
  for (std::string& label : labels) {
    label = elide_text(label, small_font, max_width);
    widest = (std::max)(widest, estimate_text_width(label, small_font));
  }
  return widest;
}

/// Lays out the plot area within `box`, around the text that `spec` requires.
class Frame {
 public:
  /// A non-empty `title` replaces that of `spec`.
  Frame(const Box& box, const std::string& title, FrameSpec spec)
      : box_(box), spec_(std::move(spec)) {
    if (!title.empty()) spec_.title = title;
    area_.top = box.top + (spec_.subtitle.empty() ? 38 : 54);
    area_.height = box.bottom() - 50 - area_.top;
    lay_out_y();
    spec_.legend.insert(spec_.legend.begin(), spec_.legend_title);
    const double legend = fit_labels(spec_.legend, 0.2 * box.width);
    area_.width = box.right() - (spec_.legend.size() > 1 ? legend + 42 : 20) - area_.left;
    lay_out_x();
  }

  const Box& area() const { return area_; }
  const Scale& x() const { return x_; }
  const Scale& y() const { return y_; }
  const std::string& title() const { return spec_.title; }

  std::string draw_grid() const {
    std::string path;
    for (const double value : x_ticks_.values) {
      path += 'M' + format_pixels({x_(value), area_.top}) + 'v' + format_pixels(area_.height);
    }
    for (const double value : y_ticks_.values) {
      path += 'M' + format_pixels({area_.left, y_(value)}) + 'h' + format_pixels(area_.width);
    }
    return make_stroked_path(path, {.colour = grid_colour, .width = 1});
  }

  std::string draw_decorations() const {
    return concat({make_rectangle(area_, "none", frame_colour), draw_headings(), draw_tick_labels(),
                   draw_axis_titles(), draw_legend()});
  }

 private:
  void lay_out_y() {
    const Axis& axis = spec_.y;
    if (axis.categories.empty()) {
      y_ = {spec_.y_limits(), area_.bottom(), area_.top};
      y_ticks_ = typeset_minus_signs(
          make_round_ticks(y_.range, (std::max)(area_.height / 50, 4.0), axis.is_integer));
    } else {
      y_ = {spec_.y_limits(), area_.top, area_.bottom()};
      y_ticks_ = make_category_ticks(axis, y_(1) - y_(0), 14);
    }
    // The minimum width aligns vertically stacked panels.
    const double labels = (std::max)(fit_labels(y_ticks_.labels, 0.38 * box_.width), 26.0);
    area_.left = box_.left + labels + (axis.title.empty() ? 20 : 40);
  }

  void lay_out_x() {
    constexpr double gap = 10;
    const Axis& axis = spec_.x;
    x_ = {spec_.x_limits(), area_.left, area_.right()};
    if (!axis.categories.empty()) {
      std::vector<std::string> names = axis.categories;
      // If even abbreviations of all names do not fit, fewer names are shown at greater length.
      const double min_pitch = fit_labels(names, x_(1) - x_(0) >= 48 ? 44 : 120) + 4;
      x_ticks_ = make_category_ticks(axis, x_(1) - x_(0), min_pitch);
      fit_labels(x_ticks_.labels, (std::max)(x_(1) - x_(0), min_pitch) - 4);
      return;
    }
    for (int count = (std::max)(static_cast<int>(area_.width / 68), 4); count > 1; --count) {
      x_ticks_ = axis.time_unit == TimeUnit::none
                     ? typeset_minus_signs(make_round_ticks(x_.range, count, axis.is_integer))
                     : make_time_ticks(x_.range, count, axis.time_unit);
      const std::vector<double>& at = x_ticks_.values;
      const double widest = fit_labels(x_ticks_.labels, box_.width);
      if (at.size() < 2 || widest + gap <= x_(at[1]) - x_(at[0])) return;
    }
  }

  std::string draw_headings() const {
    const double left = spec_.y.categories.empty() ? area_.left : box_.left + 14;
    const auto line = [&](double offset, const std::string& text, const Font& font) {
      return make_text({left, box_.top + offset}, elide_text(text, font, box_.right() - left - 4),
                       font, "start");
    };
    return line(21, spec_.title, title_font) + line(40, spec_.subtitle, small_font);
  }

  std::string draw_tick_labels() const {
    std::string marks;
    std::string labels;
    for (std::size_t i = 0; i < x_ticks_.values.size(); ++i) {
      const double x = x_(x_ticks_.values[i]);
      const double half_width = estimate_text_width(x_ticks_.labels[i], small_font) / 2;
      marks += 'M' + format_pixels({x, area_.bottom()}) + "v4";
      if (x + half_width > box_.right()) continue;
      labels += make_text({x, area_.bottom() + 14}, x_ticks_.labels[i], small_font, "middle");
    }
    for (std::size_t i = 0; i < y_ticks_.values.size(); ++i) {
      const double y = y_(y_ticks_.values[i]);
      marks += 'M' + format_pixels({area_.left, y}) + "h-4";
      labels += make_text({area_.left - 8, y}, y_ticks_.labels[i], small_font, "end");
    }
    return make_stroked_path(marks, {.colour = frame_colour, .width = 1}) + labels;
  }

  std::string draw_axis_titles() const {
    const auto format_title = [](const Axis& axis, const Ticks& ticks, double width) {
      return elide_text(axis.title, axis_font,
                        width - estimate_text_width(ticks.offset, axis_font)) +
             ticks.offset;
    };
    const Point side{box_.left + 17, area_.centre().y};
    return make_text({area_.centre().x, area_.bottom() + 34},
                     format_title(spec_.x, x_ticks_, area_.width), axis_font, "middle") +
           make_text(side, format_title(spec_.y, y_ticks_, area_.height + 40), axis_font, "middle",
                     TextEffect::vertical);
  }

  std::string draw_legend() const {
    if (spec_.legend.size() == 1) return "";
    const double left = area_.right() + 14;
    std::string out = make_text({left, area_.top + 7}, spec_.legend[0], {}, "start");
    for (std::size_t i = 1; i < spec_.legend.size(); ++i) {
      const double y = area_.top + 7 + 18 * static_cast<double>(i);
      out += make_circle({left + 5, y}, 4.5, group_colours.at(i - 1));
      out += make_text({left + 16, y}, spec_.legend[i], small_font, "start");
    }
    return out;
  }

  Box box_;
  FrameSpec spec_;  ///< Its legend starts with the legend's title.
  Box area_;
  Scale x_;
  Scale y_;
  Ticks x_ticks_;
  Ticks y_ticks_;
};

}  // namespace mlr::detail::plot
