#pragma once

#include <cstddef>

#include <mlr/core/config.hpp>

namespace mlr {

/// The most columns that are solved as one dense matrix, counting one for each level or cell of a
/// term with factors. The levels of one absorbed factor do not count.
inline constexpr std::size_t max_dense_columns = 12'000;

/// The most cells of any other matrix whose sides grow with the columns, such as `vcov()`.
inline constexpr std::size_t max_matrix_cells = 150'000'000;

namespace detail {

/// Throws FitError if `columns` exceeds `max_dense_columns`.
void require_dense_columns(std::size_t columns);

/// Throws FitError if `rows` times `columns` exceeds `max_matrix_cells`.
void require_cells(std::size_t rows, std::size_t columns);

}  // namespace detail
}  // namespace mlr

#if !defined(MLR_COMPILED)
#include <mlr/solver/impl/limits.ipp>
#endif
