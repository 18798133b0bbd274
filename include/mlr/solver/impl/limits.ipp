#pragma once

#include <cstddef>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/solver/limits.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL void require_dense_columns(std::size_t columns) {
  if (columns <= max_dense_columns) return;
  throw_error<FitError>({"dense column count ", columns, " exceeds max_dense_columns (",
                         max_dense_columns,
                         ("). Only one factor can be larger, with treatment contrasts, classical "
                          "errors and Method::automatic; leave out identifiers")});
}

MLR_NOINLINE MLR_DECL void require_cells(std::size_t rows, std::size_t columns) {
  if (rows * columns <= max_matrix_cells) return;
  throw_error<FitError>({"matrix size ", rows, " x ", columns, " exceeds max_matrix_cells (",
                         max_matrix_cells,
                         ("); use fewer levels, or ask about fewer coefficients, as vcov(names) "
                          "does")});
}

}  // namespace mlr::detail
