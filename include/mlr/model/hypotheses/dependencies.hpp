#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/model/sufficient_statistics.hpp>

namespace mlr::detail {

/// A null vector of X: a combination of its columns that is zero in every fitted row. There is one
/// for each aliased column.
template <Scalar Real>
struct Dependency {
  std::size_t column = 0;
  std::vector<Real> weights{};  ///< Of each unshifted column, in scaled units.
  Real tolerance = 0;           ///< The norm up to which the combination counts as zero.
};

template <Scalar T>
std::vector<Dependency<Working<T>>> find_dependencies(const SufficientStatistics<T>& statistics,
                                                      const Coding<Working<T>>& coding,
                                                      const Solution<Working<T>>& solution) {
  using Real = Working<T>;
  const Real rank_tolerance = statistics.options.tolerance.value_or(default_rank_tolerance);
  std::vector<Dependency<Real>> dependencies;
  for (std::size_t j = 0; j < solution.size; ++j) {
    if (!solution.columns[j].aliased()) continue;
    std::vector<Real> weights(solution.size);
    Real absolute_sum = 0;
    for (std::size_t k = 0; k <= j; ++k) {
      const SolvedColumn<Real>& column = solution.columns[k];
      weights[k] = k == j ? 1 : solution.unshifted_inverse_factor_at(j, k);
      absolute_sum += std::abs(weights[k]) *
                      (root(column.sum_of_squares) +
                       std::abs(column.shift) * root(solution.columns[0].sum_of_squares));
    }
    Real tolerance =
        (8 * epsilon<T> + 64 * epsilon<Real>)*absolute_sum + 2 * root(solution.columns[j].pivot);
    if ((statistics.options.tolerance || coding.straight[j]) &&
        Access::column_map(coding)[j].size() == 1) {
      const Real centered_norm = root(
          centered_sum_of_squares(statistics.gram, Access::column_map(coding)[j][0].source, 0));
      tolerance = (std::max)(tolerance, rank_tolerance * centered_norm);
    }
    dependencies.push_back({j, std::move(weights), tolerance});
  }
  return dependencies;
}

}  // namespace mlr::detail
