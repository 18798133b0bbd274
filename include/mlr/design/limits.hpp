#pragma once

#include <cstddef>

namespace mlr {

/// The maximum column count of a design, counting one for every level or cell of a term with
/// factors.
inline constexpr std::size_t max_design_columns = 500'000;

/// The maximum column count of a design that are numeric rather than indicators of levels.
inline constexpr std::size_t max_numeric_columns = 10'000;

/// The maximum count of nonzero weights in all contrasts. Helmert coding of k levels has k^2 / 2.
inline constexpr std::size_t max_contrast_weights = 10'000'000;

/// The maximum column count of one poly(), bs(), ns() or polynomial contrast, and the maximum
/// argument count of pmin(), pmax() and interaction().
inline constexpr std::size_t max_basis_columns = 200;

/// The highest degree of bs().
inline constexpr std::size_t max_spline_degree = 10;

/// The maximum length of a constant vector such as seq(0, 1, 0.1), and interval count of cut().
inline constexpr std::size_t max_vector_length = 100'000;

/// The maximum cell count of a matrix that a DesignMatrix builds. A fit never builds one.
inline constexpr std::size_t max_design_matrix_cells = 1'000'000'000;

}  // namespace mlr
