#pragma once

#include <algorithm>

namespace mlr::detail::plot {

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  double right() const { return left + width; }
  double bottom() const { return top + height; }
  Point centre() const { return {left + width / 2, top + height / 2}; }

  Point clamp_point(Point p) const {
    return {std::clamp(p.x, left, right()), std::clamp(p.y, top, bottom())};
  }

  bool contains(Point p) const {
    return p.x >= left && p.x <= right() && p.y >= top && p.y <= bottom();
  }
  bool contains(const Box& other) const {
    return contains(Point{other.left, other.top}) && contains(Point{other.right(), other.bottom()});
  }
  bool overlaps(const Box& other) const {
    return left < other.right() && other.left < right() && top < other.bottom() &&
           other.top < bottom();
  }
};

}  // namespace mlr::detail::plot
