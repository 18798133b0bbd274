#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include <mlr/report/canvas/cell_grid.hpp>
#include <mlr/report/canvas/geometry.hpp>

namespace mlr::detail::plot {

/// The end of the leader line from `anchor` to `label`, unless they are too near to need one.
inline std::optional<Point> find_leader_end(Point anchor, const Box& label) {
  const Point end = label.clamp_point(anchor);
  if (std::hypot(end.x - anchor.x, end.y - anchor.y) < 8) return std::nullopt;
  return end;
}

/// Greedy point-feature label placement over candidate positions (Christensen, Marks and Shieber
/// 1995, An empirical study of algorithms for point-feature label placement). Of 8 directions at 5
/// distances, a label takes the box that is inside the area, overlaps no earlier label and
/// minimises
///
///     distance + overlap cost of the marks under the box + ambiguity cost,
///
/// with all costs in pixels.
class LabelLayout {
 public:
  explicit LabelLayout(const Box& area) : costs_{area} {}

  void avoid_dot(Point p) { costs_[p] = dot_cost; }

  void avoid_line(Point from, Point to, double cost = 1) {
    for (const Point p : sample_line(from, to)) costs_[p] = (std::max)(costs_[p], cost);
  }

  /// Reserves the best box of this size near `anchor`, if any is free.
  std::optional<Box> reserve_box(Point anchor, double width, double height) {
    constexpr std::array<Point, 8> directions = {
        {{1, 0}, {-1, 0}, {0, -1}, {0, 1}, {0.7, -0.7}, {-0.7, -0.7}, {0.7, 0.7}, {-0.7, 0.7}}};
    const auto side = [](double step) { return step > 0 ? 0 : (step < 0 ? 1 : 0.5); };
    std::optional<Box> best;
    double min_cost = 0;
    for (const double distance : {4, 12, 22, 34, 48}) {
      for (const Point step : directions) {
        const Box box{anchor.x + distance * step.x - width * side(step.x),
                      anchor.y + distance * step.y - height * side(step.y), width, height};
        if (!is_free(box)) continue;
        const double cost = distance + get_overlap_cost(box) + get_ambiguity_cost(anchor, box);
        if (best && cost >= min_cost) continue;
        best = box;
        min_cost = cost;
      }
    }
    if (!best) return best;
    reserved_.push_back(*best);
    avoid_line(anchor, best->clamp_point(anchor), dot_cost);
    return best;
  }

 private:
  static constexpr double dot_cost = 40;

  /// Points along a line, about one cell apart, within the area.
  std::vector<Point> sample_line(Point from, Point to) const {
    const int steps = static_cast<int>(std::hypot(to.x - from.x, to.y - from.y) / costs_.side) + 1;
    std::vector<Point> points;
    for (int i = 0; i <= steps; ++i) {
      const Point p{from.x + (to.x - from.x) * i / steps, from.y + (to.y - from.y) * i / steps};
      if (costs_.area.contains(p)) points.push_back(p);
    }
    return points;
  }

  bool is_free(const Box& box) const {
    return costs_.area.contains(box) &&
           std::ranges::none_of(reserved_, [&](const Box& other) { return box.overlaps(other); });
  }

  /// The cost of other dots beside a label that has no leader line, or of a leader line that
  /// crosses dots or labels.
  double get_ambiguity_cost(Point anchor, const Box& box) const {
    const std::optional<Point> end = find_leader_end(anchor, box);
    if (!end) {
      const Box around{box.left - 7, box.top - 7, box.width + 14, box.height + 14};
      return (std::max)(0.0, get_overlap_cost(around) - dot_cost) / 2;
    }
    double cost = 0;
    for (const Point p : sample_line(anchor, *end)) {
      if (std::hypot(p.x - anchor.x, p.y - anchor.y) < 9) continue;
      const Box spot{p.x - 2, p.y - 2, 4, 4};
      cost += get_overlap_cost(spot) / 2 + (is_free(spot) ? 0 : dot_cost);
    }
    return cost;
  }

  double get_overlap_cost(const Box& box) const {
    const auto cell = [&](Point corner) {
      return costs_.find_cell(costs_.area.clamp_point(corner));
    };
    const std::size_t first = cell({box.left, box.top});
    const std::size_t column_span = cell({box.right(), box.top}) - first;
    const std::size_t last = cell({box.left, box.bottom()});
    double cost = 0;
    for (std::size_t row = first; row <= last; row += costs_.columns) {
      for (std::size_t i = 0; i <= column_span; ++i) cost += costs_.cells[row + i];
    }
    return cost;
  }

  CellGrid<double> costs_;  ///< Of covering the marks in each cell.
  std::vector<Box> reserved_;
};

}  // namespace mlr::detail::plot
