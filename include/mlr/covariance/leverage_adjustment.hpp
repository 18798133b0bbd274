#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/row_groups.hpp>
#include <mlr/covariance/decompositions.hpp>
#include <mlr/covariance/meat.hpp>
#include <mlr/covariance/products.hpp>
#include <mlr/covariance/score_function.hpp>

namespace mlr::detail {

/// Clustered HC2 (`power` 1) and HC3 (2) of Bell and McCaffrey (2002), "Bias reduction in standard
/// errors for linear regression with multi-stage samples". With Z and e the whitened rows and the
/// residuals of cluster g, both times sqrt(w),
///
///   M = sum_g u_g u_g',   u_g = Z' f(Z Z') e = f(Z'Z) Z'e,   f(H) = (I - H)^(-power / 2).
///
/// f is applied through the eigendecomposition of Z Z' or of Z'Z.
template <Scalar Real>
class AdjustedClusterScores {
 public:
  AdjustedClusterScores(const ScoreFunction<Real>& scores, std::size_t cluster_count, int power)
      : power_(power),
        set_(scores.options().instruction_set),
        sums_(to_index(scores.rank()), to_index(cluster_count)) {
    assert(power == 1 || power == 2);
  }

  /// Adds the next cluster, from `hat` = Z'Z and `operand` = Z'e; or, if `z_transposed` is given,
  /// from Z Z' and e.
  void add_cluster(const Matrix<Real>& hat, const Matrix<Real>& operand,
                   const Matrix<Real>* z_transposed, std::size_t last_row) {
    const SymmetricEigen<Real> eigen = decompose_symmetric(hat);
    const Matrix<Real> directions =
        z_transposed != nullptr ? multiply(*z_transposed, eigen.vectors, set_) : eigen.vectors;
    Matrix<Real> components = multiply(transpose(eigen.vectors), operand, set_);
    for (Index k = 0; k < components.rows(); ++k) {
      const Real complement = 1 - eigen.values[k];
      if (complement > leverage_margin<Real>) {
        components(k, 0) /= power_ == 1 ? std::sqrt(complement) : complement;
        continue;
      }
      components(k, 0) = 0;
      const Real* const direction = directions.data() + k * directions.rows();
      unit_leverages_.push_back({last_row, {direction, direction + directions.rows()}});
    }
    const Matrix<Real> sum = multiply(directions, components, set_);
    std::copy_n(sum.data(), sums_.rows(), sums_.data() + added_count_++ * sums_.rows());
  }

  Meat<Real> compute_meat() const {
    assert(added_count_ == sums_.cols());
    return {multiply(sums_, transpose(sums_), set_), unit_leverages_, to_size(sums_.cols())};
  }

 private:
  int power_;
  InstructionSet set_;
  Matrix<Real> sums_;  ///< Column g is u_g.
  Index added_count_ = 0;
  std::vector<UnitLeverage<Real>> unit_leverages_;
};

/// That meat for `rows` that hold every row of their `clusters`. Each cluster uses the smaller of
/// Z Z' and Z'Z. This alone among the covariances holds the whitened X in memory.
template <Scalar Real>
Meat<Real> compute_adjusted_cluster_meat(const RowSource<Real>& rows,
                                         const ScoreFunction<Real>& scores,
                                         const RowPartition& clusters, int power) {
  const InstructionSet set = scores.options().instruction_set;
  const Index rank = to_index(scores.rank());
  Matrix<Real> whitened(rank + 1, to_index(rows.rows()));  // Column i is z_i and then e_i.
  const std::size_t cost = scores.bread().cost(rows.layout());
  visit_tiles<Real>(rows, scores.options(), cost, [&](TileCursor<Real>& cursor) {
    std::array<Real, tile_rows> values;
    const Real* const z = scores.bread()(cursor, values.data());
    scores.write_residuals(cursor, values.data());
    for (std::size_t i = 0; i < cursor.rows(); ++i) {
      const Index index = to_index(cursor.first() + i);
      const Real root_weight = std::sqrt(scores.get_weight(cursor, i));
      whitened(rank, index) = values[i] * root_weight;
      for (Index k = 0; k < rank; ++k)
        whitened(k, index) = z[to_size(k) * tile_stride + i] * root_weight;
    }
  });
  const RowGroups groups = group_rows(clusters.group_of_row);
  AdjustedClusterScores<Real> adjusted(scores, clusters.count(), power);
  for (std::size_t g = 0; g < clusters.count(); ++g) {
    const std::span<const std::size_t> members = groups[g];
    const Index count = std::ssize(members);
    Matrix<Real> z(count, rank);
    Matrix<Real> z_transposed(rank, count);
    Matrix<Real> e(count, 1);
    for (Index i = 0; i < count; ++i) {
      const Index row = to_index(members[to_size(i)]);
      for (Index k = 0; k < rank; ++k) z(i, k) = z_transposed(k, i) = whitened(k, row);
      e(i, 0) = whitened(rank, row);
    }
    if (count < rank) {
      adjusted.add_cluster(multiply(z, z_transposed, set), e, &z_transposed, clusters.last_row[g]);
    } else {
      adjusted.add_cluster(multiply(z_transposed, z, set), multiply(z_transposed, e, set), nullptr,
                           clusters.last_row[g]);
    }
  }
  return adjusted.compute_meat();
}

MLR_INSTANTIATE(COVARIANCE, Meat<double> compute_adjusted_cluster_meat(const RowSource<double>&,
                                                                       const ScoreFunction<double>&,
                                                                       const RowPartition&, int));

}  // namespace mlr::detail
