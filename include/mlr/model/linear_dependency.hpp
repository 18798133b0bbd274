#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/solver/factorization/solution.hpp>

namespace mlr::detail {

/// A term of a dependency counts as rounding error below this fraction of the largest term.
template <Scalar Real>
inline constexpr Real negligible_fraction = 1e-6;

template <Scalar Real>
struct ColumnMultiple {
  std::size_t column = 0;
  Real factor = 0;
};

/// The earlier columns, in the data's units, that add up to aliased column `j` in every fitted row.
/// None of their coefficients is estimable by itself.
template <Scalar Real>
MLR_COLD std::vector<ColumnMultiple<Real>> find_linear_dependency(const Solution<Real>& solution,
                                                                  std::size_t j) {
  const auto get_term_norm = [&](std::size_t k) {
    return std::abs(solution.unshifted_inverse_factor_at(j, k)) *
           root(solution.columns[k].sum_of_squares);
  };
  const std::size_t first = solution.support(j).first;
  Real largest = 0;
  for (std::size_t k = first; k < j; ++k) largest = (std::max)(largest, get_term_norm(k));
  // A column that is all rounding noise is still correlated with others by chance.
  const Real negligible =
      (std::max)(negligible_fraction<Real> * largest, 4 * root(solution.columns[j].pivot));
  std::vector<ColumnMultiple<Real>> multiples;
  for (std::size_t k = first; k < j; ++k) {
    if (get_term_norm(k) <= negligible) continue;
    const Real scale_ratio = solution.columns[k].scale / solution.columns[j].scale;
    multiples.push_back({k, -solution.unshifted_inverse_factor_at(j, k) * scale_ratio});
  }
  return multiples;
}

}  // namespace mlr::detail
