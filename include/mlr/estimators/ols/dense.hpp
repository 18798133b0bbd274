#pragma once

#include <concepts>

#include <mlr/core/matrix.hpp>
#include <mlr/solver/rows/matrix_rows.hpp>

namespace mlr {

/// An Eigen matrix, array, map, block or expression of numbers of type T.
template <class Dense, class T = typename Dense::Scalar>
concept DenseOf = Scalar<T> && std::same_as<typename Dense::Scalar, T> &&
                  requires(const Dense& dense) { dense.derived().eval(); };

namespace detail {

/// The object itself if its numbers lie in memory, or else the value of the expression.
template <DenseOf Dense>
decltype(auto) in_memory(const Dense& dense) {
  if constexpr ((Dense::Flags & Eigen::DirectAccessBit) != 0) {
    return dense.derived();
  } else {
    return dense.eval();
  }
}

template <DenseOf Dense>
StridedView<typename Dense::Scalar> matrix_view(const Dense& dense) {
  return {dense.data(), to_size(dense.rows()), to_size(dense.cols()), dense.rowStride(),
          dense.colStride()};
}

/// A row vector is read as a column.
template <DenseOf Dense>
StridedView<typename Dense::Scalar> vector_view(const Dense& dense) {
  if (dense.rows() != 1) return matrix_view(dense);
  return {dense.data(), to_size(dense.cols()), 1, dense.colStride(), 0};
}

}  // namespace detail
}  // namespace mlr
