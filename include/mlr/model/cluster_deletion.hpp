#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/covariance/products.hpp>
#include <mlr/model/hypotheses/coordinates.hpp>
#include <mlr/model/linear_model.hpp>
#include <mlr/model/robust_covariance.hpp>

// How well a clustered model predicts new clusters.
namespace mlr::detail {

/// The partitions of a model's rows by its `cluster` and `second_cluster`: none, one or two.
template <Scalar T>
std::vector<RowPartition> find_partitions(const BasicLinearModel<T>& model) {
  std::vector<RowPartition> partitions;
  for (const std::string& name : {model.options().cluster, model.options().second_cluster}) {
    if (!name.empty()) partitions.push_back(find_clusters(Access::design_rows(model), name));
  }
  return partitions;
}

/// Clustered HC2 (`power` 1) or HC3 (2) of a model of positive rank, whatever its own covariance.
template <Scalar T>
Meat<Working<T>> compute_leverage_meat(const BasicLinearModel<T>& model,
                                       const RowPartition& clusters, int power) {
  return compute_adjusted_cluster_meat<Working<T>>(
      Access::design_rows(model),
      make_least_squares_scores(Access::statistics(model), Access::solution(model)), clusters,
      power);
}

/// The weighted sum of squared errors in predicting each cluster from the others, without
/// refitting. Leaving out a cluster with whitened rows Z and residuals e moves the coefficients by
/// d = (I - Z'Z)^-1 Z'e, so
///
///   PRESS = sum_g |e + Z d|^2 = RSS + sum_g (d'Z'e + d'd) = RSS + tr(HC2) + tr(HC3).
///
/// It is NaN if a cluster has leverage 1. Of two partitions' values it is the larger.
template <Scalar T>
T compute_cluster_press(const BasicLinearModel<T>& model,
                        const std::vector<RowPartition>& partitions) {
  using Real = Working<T>;
  if (model.rank() == 0) return model.rss();
  Real excess = 0;
  for (const RowPartition& clusters : partitions) {
    const Meat<Real> hc2 = compute_leverage_meat(model, clusters, 1);
    if (!hc2.unit_leverages.empty()) return missing<T>;
    excess = (std::max)(
        excess, hc2.matrix.trace() + compute_leverage_meat(model, clusters, 2).matrix.trace());
  }
  return unscale_sum_of_squares<T>(Access::solution(model), Access::solution(model).rss + excess);
}

/// The covariance penalty C = tr(P M) of each sub-model of a model, where P projects on the
/// sub-model's columns; see `get_criterion_adjustment` for its use. As in Mallows's Cp, the errors
/// are estimated once, from the whole model. With G clusters,
///
///   M = HC2 (G - 1) / max(G - 3, 1).
///
/// Clustered HC2 (Bell and McCaffrey 2002) stays nearly unbiased when predictors use up most of the
/// clusters, where HC1 shrinks and HC3 inflates. The factor is the mean of F(1, G - 1): as the
/// correction in AICc does, it allows for the variance being an estimate.
///
/// A direction of leverage 1 in a cluster, such as the cluster's own dummy, has no clustered
/// variance, so M gives it the classical one. With two partitions M is the sum of both, which
/// unlike the two-way covariance is never indefinite.
template <Scalar T>
class CovariancePenalty {
 public:
  using Real = Working<T>;

  /// `partitions` is not empty, and is of the model's rows. The model must outlive this.
  CovariancePenalty(const BasicLinearModel<T>& model, const std::vector<RowPartition>& partitions)
      : model_(model), covariance_(Matrix<Real>::Zero(model.rank(), model.rank())) {
    if (model.rank() == 0) return;
    for (const RowPartition& clusters : partitions) add_partition(clusters);
  }

  std::size_t get_leverage_one_count() const { return leverage_one_count_; }

  /// C of the whole model, and of its intercept alone, in the solver's units.
  Real get_penalty() const { return covariance_.trace(); }
  Real get_intercept_penalty() const {
    return model_.spec().has_intercept() ? covariance_(0, 0) : 0;
  }

  /// M in the whitened coordinates of a sub-model. Its trace is the sub-model's C.
  Matrix<Real> restrict_covariance(const Coding<Real>& coding,
                                   const Solution<Real>& solution) const {
    const InstructionSet set = Access::statistics(model_).instruction_set();
    const Matrix<Real> axes = to_whitened_coordinates(
        model_, get_whitening_factors(Access::statistics(model_).basis(coding, solution)));
    return multiply(transpose(axes), multiply(covariance_, axes, set), set);
  }

  Real compute_penalty(const Coding<Real>& coding, const Solution<Real>& solution) const {
    return solution.rank > 0 ? restrict_covariance(coding, solution).trace() : 0;
  }

 private:
  void add_partition(const RowPartition& clusters) {
    const Meat<Real> meat = compute_leverage_meat(model_, clusters, 1);
    const auto count = static_cast<Real>(clusters.count());
    covariance_ += meat.matrix * ((count - 1) / (std::max)(count - 3, Real{1}));
    leverage_one_count_ += meat.unit_leverages.size();
    const Real variance = compute_residual_variance(Access::solution(model_));
    for (const auto& gap : meat.unit_leverages) {
      for (Index j = 0; j < covariance_.cols(); ++j) {
        for (Index i = 0; i < covariance_.rows(); ++i)
          covariance_(i, j) += variance * gap.direction[to_size(i)] * gap.direction[to_size(j)];
      }
    }
  }

  const BasicLinearModel<T>& model_;
  Matrix<Real> covariance_;
  std::size_t leverage_one_count_ = 0;
};

}  // namespace mlr::detail
