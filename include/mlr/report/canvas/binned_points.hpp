#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string>

#include <mlr/report/canvas/cell_grid.hpp>
#include <mlr/report/canvas/svg.hpp>

namespace mlr::detail::plot {

/// Bins any number of points on a grid, and draws each cell at the mean of its points, so that an
/// isolated point keeps its position. Compare Carr, Littlefield, Nicholson and Littlefield 1987,
/// Scatterplot matrix techniques for large N.
class BinnedPoints {
 public:
  explicit BinnedPoints(const Box& area) : grid_{area} {}

  void add(Point p, std::size_t group) {
    Cell& cell = grid_[p];
    const std::size_t count = ++cell.count;
    cell.sum = {cell.sum.x + p.x, cell.sum.y + p.y};
    // Reservoir sampling with a multiplicative hash: the point sets the cell's group with
    // probability 1 / count, so that no group hides another.
    if (group != cell.group && (++draw_count_ * 2654435761U >> 8U) % count == 0) cell.group = group;
  }

  /// Coloured by group, or else by the shade floor(6 log(count) / log(max_count + 1)).
  std::string to_svg(bool grouped) const {
    std::size_t max_count = 16;
    for (const Cell& cell : grid_.cells) max_count = (std::max)(max_count, cell.count);
    const double shades_per_log =
        density_colours.size() / std::log(static_cast<double>(max_count + 1));
    std::array<std::string, group_colours.size()> paths;
    for (const Cell& cell : grid_.cells) {
      if (cell.count == 0) continue;
      const auto count = static_cast<double>(cell.count);
      const double shade = std::log(count) * shades_per_log;
      paths.at(grouped ? cell.group : static_cast<std::size_t>(shade)) +=
          'M' + format_pixels({cell.sum.x / count, cell.sum.y / count}) + "h0";
    }
    std::string out;
    for (std::size_t k = 0; k < paths.size(); ++k) {
      if (paths[k].empty()) continue;
      out += make_stroked_path(
          paths[k], {grouped ? group_colours[k] : density_colours.at(k), 1.7 * grid_.side});
    }
    // Translucent, so that each group's line is visible over its points.
    return grouped ? "<g opacity=\"0.5\">\n" + out + "</g>\n" : out;
  }

 private:
  struct Cell {
    Point sum;
    std::size_t count = 0;
    std::size_t group = 0;
  };

  CellGrid<Cell> grid_;
  std::size_t draw_count_ = 0;
};

}  // namespace mlr::detail::plot
