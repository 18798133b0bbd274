#pragma once

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/QR>

#include "../harness.hpp"

// Least squares with standard errors, as an expert would write it on Eigen. Each returns the last
// estimate plus its standard error.
namespace bench {

template <class Predictors, class Response>
double eigen_llt(const Predictors& x, const Response& y) {
  using Scalar = typename Predictors::Scalar;
  constexpr int size = Predictors::ColsAtCompileTime;
  using Square = Eigen::Matrix<Scalar, size, size>;
  using Vector = Eigen::Matrix<Scalar, size, 1>;
  const Eigen::Index p = x.cols();
  Square gram(p, p);
  // Dot products beat the blocked routine while the matrix is small.
  if (p <= 8 && x.rows() <= 4096 && !Predictors::IsRowMajor) {
    gram.template triangularView<Eigen::Lower>() = x.transpose().lazyProduct(x);
  } else {
    gram.setZero().template selfadjointView<Eigen::Lower>().rankUpdate(x.transpose());
  }
  const Eigen::LLT<Square> llt(gram);
  const Vector xy = x.transpose() * y;
  const Vector b = llt.solve(xy);
  // This cancels, unlike a second pass over the rows, but it is the fastest way.
  const Scalar variance = (y.squaredNorm() - b.dot(xy)) / static_cast<Scalar>(x.rows() - p);
  const Square root = llt.matrixL().solve(Square::Identity(p, p));
  const Vector errors = (root.colwise().squaredNorm() * variance).cwiseSqrt();
  do_not_optimize(errors);
  return b[p - 1] + errors[p - 1];
}

inline double eigen_qr(const Eigen::MatrixXd& x, const Eigen::VectorXd& y) {
  const Eigen::Index p = x.cols();
  const Eigen::HouseholderQR<Eigen::MatrixXd> qr(x);
  const Eigen::VectorXd effects = qr.householderQ().transpose() * y;
  const auto r = qr.matrixQR().topRows(p).triangularView<Eigen::Upper>();
  const Eigen::VectorXd b = r.solve(effects.head(p));
  const double variance =
      effects.tail(x.rows() - p).squaredNorm() / static_cast<double>(x.rows() - p);
  const Eigen::MatrixXd root = r.solve(Eigen::MatrixXd::Identity(p, p));
  const Eigen::VectorXd errors = (root.rowwise().squaredNorm() * variance).cwiseSqrt();
  return b[p - 1] + errors[p - 1];
}

}  // namespace bench
