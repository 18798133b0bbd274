#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <Eigen/QR>
#include <boost/multiprecision/cpp_bin_float.hpp>

#include "accuracy/answer.hpp"
#include "accuracy/problem.hpp"

namespace mlr::test::accuracy {

using HighPrecision = boost::multiprecision::cpp_bin_float_100;
using HighPrecisionMatrix = std::vector<std::vector<HighPrecision>>;

/// How nearly the earlier columns of a model reproduce one of its columns.
struct Dependency {
  long double residual_norm = 0;
  long double term_norms = 0;  ///< The sum of the norms of the combination's terms, its own too.
  long double centered_norm = 0;
};

struct ExactSolution {
  FitResult result{};
  std::vector<Dependency> dependencies{};  ///< For each column, and last for the response.
  std::vector<HighPrecision> residual_combination{};  ///< The last row of W.
};

/// Weighted least squares in 100 digits. The first column of X is constant.
class Reference {
 public:
  template <Scalar T>
  Reference(const Matrix<T>& x, const Vector<T>& y, const Vector<T>& weights)
      : row_count_(x.rows()) {
    const std::size_t size = detail::to_size(x.cols()) + 1;
    gram_.assign(size, std::vector<HighPrecision>(size));
    std::vector<HighPrecision> row(size);
    for (Index i = 0; i < x.rows(); ++i) {
      for (std::size_t j = 0; j < size; ++j) {
        row[j] = j + 1 < size ? x(i, detail::to_index(j)) : y[i];
        if (row[j].is_zero()) continue;
        const HighPrecision weighted = row[j] * weights[i];
        for (std::size_t k = 0; k <= j; ++k) gram_[k][j] += weighted * row[k];
      }
    }
  }

  /// The model without the `omitted` columns, by the factorization W G W' = D in column order.
  ExactSolution solve(std::vector<bool> omitted = {}) const {
    const std::size_t response = gram_.size() - 1;
    omitted.resize(response + 1);
    HighPrecisionMatrix upper = gram_;
    HighPrecisionMatrix factor(response + 1);
    ExactSolution solution;
    for (std::size_t j = 0; j <= response; ++j) {
      factor[j].resize(j + 1);
      factor[j][j] = 1;
      for (std::size_t k = 0; k < j; ++k) {
        if (omitted[k] || upper[k][j].is_zero()) continue;
        const HighPrecision multiplier = upper[k][j] / upper[k][k];
        for (std::size_t c = j; c <= response; ++c) upper[j][c] -= multiplier * upper[k][c];
        for (std::size_t c = 0; c <= k; ++c) factor[j][c] -= multiplier * factor[k][c];
      }
      solution.dependencies.push_back(measure_dependency(factor[j], upper[j][j]));
    }
    solution.result = compute_statistics(upper, factor, omitted);
    solution.residual_combination = factor[response];
    return solution;
  }

 private:
  static long double get_root(const HighPrecision& square) {
    return std::sqrt(std::abs(static_cast<long double>(square)));
  }

  Dependency measure_dependency(const std::vector<HighPrecision>& combination,
                                const HighPrecision& pivot) const {
    const std::size_t j = combination.size() - 1;
    Dependency dependency{
        .residual_norm = get_root(pivot),
        .centered_norm = get_root(gram_[j][j] - gram_[0][j] * gram_[0][j] / gram_[0][0])};
    for (std::size_t k = 0; k <= j; ++k) {
      dependency.term_norms += get_root(combination[k] * combination[k] * gram_[k][k]);
    }
    return dependency;
  }

  FitResult compute_statistics(const HighPrecisionMatrix& upper, const HighPrecisionMatrix& factor,
                               const std::vector<bool>& omitted) const {
    const std::size_t response = gram_.size() - 1;
    const Index rank = std::ranges::count(omitted, false) - 1;
    const HighPrecision rss = abs(upper[response][response]);
    const HighPrecision variance = rss / (row_count_ - rank);
    FitResult result{.sigma = get_root(variance)};
    HighPrecision ess = 0;
    std::vector<HighPrecision> unit_variances(response);
    for (std::size_t j = 0; j < response; ++j) {
      const HighPrecision inverse_pivot =
          omitted[j] ? HighPrecision(0) : HighPrecision(1 / upper[j][j]);
      const HighPrecision sum_of_squares = upper[j][response] * upper[j][response] * inverse_pivot;
      result.sequential_sum_of_squares.push_back(static_cast<long double>(sum_of_squares));
      if (j > 0) ess += sum_of_squares;
      for (std::size_t k = 0; k <= j; ++k) {
        unit_variances[k] += factor[j][k] * factor[j][k] * inverse_pivot;
      }
    }
    for (std::size_t j = 0; j < response; ++j) {
      result.coefficients.push_back(omitted[j] ? missing<long double>
                                               : -static_cast<long double>(factor[response][j]));
      result.errors.push_back(get_root(variance * unit_variances[j]));
    }
    result.r_squared = static_cast<long double>(ess / (ess + rss));
    result.f_statistic =
        rank > 1 ? static_cast<long double>(ess / (rank - 1) / variance) : missing<long double>;
    return result;
  }

  Index row_count_;
  HighPrecisionMatrix gram_;  ///< The upper triangle of [X | y]' W [X | y].
};

template <Scalar T>
FitResult compute_exact_result(const Problem<T>& problem) {
  return Reference(problem.x, problem.y, problem.weights).solve().result;
}

/// Eigen's Householder QR without the `omitted` columns, helped by an exact scaling without which
/// it would overflow.
template <Scalar T>
FitResult fit_by_eigen_qr(const Problem<T>& problem, std::vector<bool> omitted = {}) {
  omitted.resize(detail::to_size(problem.x.cols()) + 1);
  const Index size = std::ranges::count(omitted, false) - 1;
  Matrix<T> both(problem.x.rows(), size + 1);
  Vector<T> scales(size + 1);
  for (Index j = 0, k = 0; k <= size; ++j) {
    if (omitted[detail::to_size(j)]) continue;
    const Vector<T> column = k < size ? problem.x.col(j).eval() : problem.y;
    scales[k] = std::ldexp(T{1}, -std::ilogb(column.cwiseAbs().maxCoeff()));
    both.col(k) = (column * scales[k]).cwiseProduct(problem.weights.cwiseSqrt());
    ++k;
  }
  const Matrix<T> triangle = both.householderQr().matrixQR();
  Matrix<T> solved(size, size + 1);
  solved << Matrix<T>::Identity(size, size), triangle.col(size).head(size);
  triangle.topLeftCorner(size, size).template triangularView<Eigen::Upper>().solveInPlace(solved);

  const long double unit = scales[size];
  const long double rss = std::pow(triangle(size, size) / unit, 2);
  FitResult result{.sigma = std::sqrt(rss / static_cast<long double>(both.rows() - size))};
  long double ess = 0;
  for (Index j = 0, k = 0; j < problem.x.cols(); ++j) {
    const bool kept = !omitted[detail::to_size(j)];
    result.coefficients.push_back(kept ? solved(k, size) / unit * scales[k] : missing<long double>);
    result.errors.push_back(kept ? result.sigma * solved.row(k).head(size).norm() * scales[k] : 0);
    result.sequential_sum_of_squares.push_back(kept ? std::pow(triangle(k++, size) / unit, 2) : 0);
    if (j > 0) ess += result.sequential_sum_of_squares.back();
  }
  result.r_squared = ess / (ess + rss);
  result.f_statistic = ess / static_cast<long double>(size - 1) / (result.sigma * result.sigma);
  return result;
}

}  // namespace mlr::test::accuracy
