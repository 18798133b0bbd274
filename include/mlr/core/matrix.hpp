#pragma once

#include <cstddef>

#include <Eigen/Core>

#include <mlr/core/scalar.hpp>

namespace mlr {

using Index = Eigen::Index;

// The storage order is spelled out so that EIGEN_DEFAULT_TO_ROW_MAJOR does not change it.
template <Scalar T, int Rows = Eigen::Dynamic>
using Vector = Eigen::Matrix<T, Rows, 1, Eigen::ColMajor>;

template <Scalar T, int Rows = Eigen::Dynamic, int Columns = Rows>
using Matrix =
    Eigen::Matrix<T, Rows, Columns, Rows == 1 && Columns != 1 ? Eigen::RowMajor : Eigen::ColMajor>;

namespace detail {

constexpr Index to_index(std::size_t count) { return static_cast<Index>(count); }
constexpr std::size_t to_size(Index count) { return static_cast<std::size_t>(count); }

/// `matrix.resize`, for a matrix that may already own memory. Eigen 3.4 frees before it allocates,
/// so after std::bad_alloc its destructor would free the same block again.
template <Scalar T, int Rows, int Columns, int Options>
void resize_safely(Eigen::Matrix<T, Rows, Columns, Options>& matrix, Index rows,
                   Index columns = 1) {
  if constexpr (Rows == Eigen::Dynamic || Columns == Eigen::Dynamic) {
    if (matrix.size() != rows * columns) matrix = Eigen::Matrix<T, Rows, Columns, Options>();
  }
  matrix.resize(rows, columns);
}

}  // namespace detail
}  // namespace mlr
