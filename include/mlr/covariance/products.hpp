#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <numeric>

#include <mlr/core/attributes.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/solver/kernels/combine.hpp>
#include <mlr/solver/numbers/buffer.hpp>

namespace mlr::detail {

template <Scalar Real>
MLR_NOINLINE Matrix<Real> transpose(const Matrix<Real>& matrix) {
  return matrix.transpose();
}

/// The product a b, on the solver's kernel. Unlike Eigen's product, that uses the processor's
/// widest vectors in a plain -O2 build, which makes it up to three times as fast, and it needs no
/// large blocks on the stack.
template <Scalar Real>
MLR_NOINLINE Matrix<Real> multiply(const Matrix<Real>& a, const Matrix<Real>& b,
                                   InstructionSet set) {
  assert(a.cols() == b.rows());
  const std::size_t rows = to_size(a.rows());
  const std::size_t inner = to_size(a.cols());
  const std::size_t columns = to_size(b.cols());
  // A panel of a's rows is small enough to stay in the cache during a pass over all of b.
  const std::size_t panel = (std::min)(4 * widest_vector, round_up(rows, widest_vector));
  Matrix<Real> product(a.rows(), b.cols());
  NumberArray<Real> sources;
  NumberArray<Real> targets;
  for (std::size_t first = 0; first < rows; first += panel) {
    const std::size_t count = (std::min)(panel, rows - first);
    sources.assign_zeros(panel * inner);
    targets.assign_zeros(panel * columns);
    for (std::size_t k = 0; k < inner; ++k) {
      std::copy_n(a.data() + k * rows + first, count, sources.data().hi + k * panel);
    }
    dispatch(set,
             CombineKernel<Real>{
                 targets.data(), columns, sources.data(), inner, panel, panel, {b.data()}, inner});
    for (std::size_t j = 0; j < columns; ++j) {
      std::copy_n(targets.data().hi + j * panel, count, product.data() + j * rows + first);
    }
  }
  return product;
}

/// tr(A'MA): the total variance along the orthonormal `directions` A under the `covariance` M.
template <Scalar Real>
Real sum_variances(const Matrix<Real>& directions, const Matrix<Real>& covariance,
                   InstructionSet set) {
  const Matrix<Real> product = multiply(covariance, directions, set);
  return std::inner_product(product.data(), product.data() + product.size(), directions.data(),
                            Real{0});
}

}  // namespace mlr::detail
