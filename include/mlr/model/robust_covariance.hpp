#pragma once

#include <utility>

#include <mlr/covariance/robust_covariance.hpp>
#include <mlr/model/sufficient_statistics.hpp>
#include <mlr/solver/accuracy/exact_whitening.hpp>

// What a least-squares fit supplies to covariance/.
namespace mlr::detail {

template <Scalar Real>
SandwichOptions make_sandwich_options(const LmOptions& options, const Solution<Real>& solution) {
  return {options.covariance,          options.cluster,       options.second_cluster, options.lag,
          solution.weight_totals.rows, solution.residual_df()};
}

/// The scores of a `solution` of the model of `statistics`, which must outlive them.
template <Scalar T>
ScoreFunction<Working<T>> make_least_squares_scores(const SufficientStatistics<T>& statistics,
                                                    const Solution<Working<T>>& solution) {
  const RawBasis<Working<T>> basis = statistics.basis(statistics.spec->coding(), solution);
  const InstructionSet set = statistics.instruction_set();
  RowVariance<Working<T>> bread(basis, statistics.tile_scaling, nullptr, set);
  bread.whiten_by(compute_exact_whitening(basis, statistics.gram, set));
  return {make_scaled_residuals(basis), std::move(bread), basis.size, statistics.tile_scaling,
          statistics.solver_options()};
}

/// The robust covariance that `statistics.options` select, for a fit of `rows`.
template <Scalar T>
Sandwich<Working<T>> compute_least_squares_sandwich(const SufficientStatistics<T>& statistics,
                                                    const Solution<Working<T>>& solution,
                                                    const DesignRows<T>& rows) {
  return compute_sandwich<T>(rows, rows, make_least_squares_scores(statistics, solution),
                             make_sandwich_options(statistics.options, solution));
}

}  // namespace mlr::detail
