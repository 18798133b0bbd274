#include <algorithm>
#include <cmath>
#include <numbers>

#include <doctest/doctest.h>

#include <mlr/covariance/decompositions.hpp>

namespace mlr::test {
namespace {

/// Entry (i, j) is min(i, j) + 1: the covariance of a random walk.
Matrix<double> make_random_walk_covariance(Index size) {
  Matrix<double> matrix(size, size);
  for (Index j = 0; j < size; ++j) {
    for (Index i = 0; i < size; ++i) matrix(i, j) = static_cast<double>((std::min)(i, j) + 1);
  }
  return matrix;
}

}  // namespace

TEST_CASE("a symmetric matrix has its closed-form eigenvalues at any scale") {
  for (const Index size : {1, 2, 7}) {
    for (const double scale : {1e-40, 1.0}) {
      const Matrix<double> matrix = make_random_walk_covariance(size) * scale;
      const auto [values, vectors] = detail::decompose_symmetric(matrix);
      for (Index k = 0; k < size; ++k) {
        const double sine = std::sin(std::numbers::pi * static_cast<double>(2 * (size - k) - 1) /
                                     static_cast<double>(4 * size + 2));
        CHECK(std::abs(values[k] / scale * 4 * sine * sine - 1) < 1e-13);
      }
      CHECK(matrix.lazyProduct(vectors).eval().isApprox(vectors * values.asDiagonal(), 1e-13));
      CHECK(vectors.transpose().lazyProduct(vectors).eval().isIdentity(1e-13));
      CHECK(detail::compute_eigenvalues(matrix) == values);
    }
  }
}

TEST_CASE("the inverse Cholesky factor whitens a matrix only if it is positive definite") {
  Matrix<double> matrix = make_random_walk_covariance(7);
  const Matrix<double> inverse = detail::invert_cholesky_factor(matrix).value_or(matrix);
  CHECK(inverse.transpose().lazyProduct(matrix.lazyProduct(inverse)).eval().isIdentity(1e-13));
  matrix(3, 3) = 1;
  CHECK_FALSE(detail::invert_cholesky_factor(matrix).has_value());
}

}  // namespace mlr::test
