#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <mlr/report/canvas/geometry.hpp>

namespace mlr::detail::plot {

/// Square cells over a panel, each smaller than a dot. Their number bounds the size of the SVG.
template <class Cell>
struct CellGrid {
  static constexpr double max_cells = 14'000;

  Box area;
  double side = (std::max)(3.0, std::sqrt(area.width* area.height / max_cells));
  std::size_t columns = count_cells(area.width) + 1;
  std::size_t rows = count_cells(area.height) + 1;
  std::vector<Cell> cells = std::vector<Cell>(rows * columns);  ///< In row-major order.

  std::size_t count_cells(double length) const { return static_cast<std::size_t>(length / side); }

  /// The index of the cell that contains `p`, which must be in the area.
  std::size_t find_cell(Point p) const {
    return (std::min)(count_cells(p.y - area.top), rows - 1) * columns +
           (std::min)(count_cells(p.x - area.left), columns - 1);
  }
  Cell& operator[](Point p) { return cells[find_cell(p)]; }
};

}  // namespace mlr::detail::plot
