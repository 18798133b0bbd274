#pragma once

#include <cmath>
#include <optional>

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include <mlr/core/attributes.hpp>
#include <mlr/covariance/decompositions.hpp>

namespace mlr::detail {

// g++ 12 wrongly warns inside Eigen's matrix-vector products, unless Eigen is a system header.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

// Only Eigen's unblocked algorithms are called. Its blocked ones take twice as long to compile, and
// put up to 256 kB on the stack.

template <Scalar Real>
MLR_NOINLINE SymmetricEigen<Real> decompose_symmetric(const Matrix<Real>& matrix,
                                                      bool with_vectors) {
  const Index size = matrix.rows();
  if (size <= 1) return {matrix.diagonal(), Matrix<Real>::Ones(size, size)};
  // The QR iteration's test of convergence assumes entries of order 1.
  const Real max_entry = matrix.cwiseAbs().maxCoeff();
  const Real scale = is_positive(max_entry) ? max_entry : 1;
  const Eigen::Tridiagonalization<Matrix<Real>> reduced(matrix / scale);
  Eigen::SelfAdjointEigenSolver<Matrix<Real>> solver;
  solver.computeFromTridiagonal(reduced.diagonal(), reduced.subDiagonal(),
                                with_vectors ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
  SymmetricEigen<Real> result{solver.eigenvalues() * scale, {}};
  if (solver.info() != Eigen::Success) result.values.setConstant(missing<Real>);
  if (!with_vectors) return result;
  result.vectors = solver.eigenvectors();
  const Vector<Real> tau = reduced.householderCoefficients();
  Vector<Real> workspace(size);
  for (Index rows = 1; rows < size; ++rows) {
    const Index k = size - rows - 1;
    result.vectors.bottomRows(rows).applyHouseholderOnTheLeft(
        reduced.packedMatrix().col(k).tail(rows - 1), tau[k], workspace.data());
  }
  return result;
}

template <Scalar Real>
MLR_NOINLINE std::optional<Matrix<Real>> invert_cholesky_factor(const Matrix<Real>& matrix) {
  const Eigen::LDLT<Matrix<Real>> ldlt(matrix);
  Matrix<Real> inverse = Matrix<Real>::Zero(matrix.rows(), matrix.cols());
  for (Index j = 0; j < inverse.cols(); ++j) {
    const Real pivot = ldlt.matrixLDLT()(j, j);
    if (!is_positive(pivot)) return std::nullopt;
    inverse(j, j) = 1 / std::sqrt(pivot);
    const auto lower = ldlt.matrixLDLT().topLeftCorner(j + 1, j + 1);
    lower.transpose().template triangularView<Eigen::UnitUpper>().solveInPlace(
        inverse.col(j).head(j + 1));
  }
  return Matrix<Real>(ldlt.transpositionsP().transpose() * inverse);
}

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

}  // namespace mlr::detail
