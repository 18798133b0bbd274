#pragma once

#include <optional>

#include <mlr/core/config.hpp>
#include <mlr/core/matrix.hpp>

// Eigen's dense decompositions, each behind one function so that it is instantiated once, and only
// in programs that call it. Each takes a symmetric matrix.
namespace mlr::detail {

template <Scalar Real>
struct SymmetricEigen {
  Vector<Real> values;   ///< In ascending order.
  Matrix<Real> vectors;  ///< Orthonormal columns.
};

/// Tridiagonalization and the implicit QR algorithm (Golub and Van Loan, Matrix Computations,
/// section 8.3). The values are NaN if it does not converge, as when `matrix` holds NaN.
template <Scalar Real>
SymmetricEigen<Real> decompose_symmetric(const Matrix<Real>& matrix, bool with_vectors = true);

/// The eigenvalues alone, in ascending order.
template <Scalar Real>
Vector<Real> compute_eigenvalues(const Matrix<Real>& matrix) {
  return decompose_symmetric(matrix, false).values;
}

/// B = P' L^-T D^(-1/2) from the pivoted Cholesky factorization P A P' = L D L' of A = `matrix`, so
/// that B'AB = I and A^-1 = BB'. Returns nothing if a pivot is not positive.
template <Scalar Real>
std::optional<Matrix<Real>> invert_cholesky_factor(const Matrix<Real>& matrix);

}  // namespace mlr::detail

// mlr::compiled holds both working types, so that its users do not parse these modules of Eigen.
#if !defined(MLR_COMPILED) || defined(MLR_UNIT_DECOMPOSITIONS)
#include <mlr/covariance/impl/decompositions.hpp>
#endif

namespace mlr::detail {

MLR_INSTANTIATE(DECOMPOSITIONS,
                SymmetricEigen<double> decompose_symmetric(const Matrix<double>&, bool));
MLR_INSTANTIATE(DECOMPOSITIONS,
                SymmetricEigen<long double> decompose_symmetric(const Matrix<long double>&, bool));
MLR_INSTANTIATE(DECOMPOSITIONS,
                std::optional<Matrix<double>> invert_cholesky_factor(const Matrix<double>&));
MLR_INSTANTIATE(DECOMPOSITIONS, std::optional<Matrix<long double>> invert_cholesky_factor(
                                    const Matrix<long double>&));

}  // namespace mlr::detail
