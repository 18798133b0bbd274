#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/model/linear_fit.hpp>
#include <mlr/solver/accuracy/exact_whitening.hpp>

// Combinations of raw columns, restated in the whitened coordinates of a fit. Each combination is a
// row of factors, one for each raw column, as `RawBasis::whitening` gives them.
namespace mlr::detail {

template <Scalar Real>
std::vector<Real> get_whitening_factors(const RawBasis<Real>& basis) {
  NumberArray<Real> factors = basis.whitening();
  return {factors.data().hi, factors.data().hi + basis.solution->rank * basis.size};
}

/// Calls `visit(row, raw column, factor)` with parts that add up to `get_whitening_factors`. With
/// an absorbed factor they are few, where the dense matrix would take O(levels^2) memory.
template <Scalar Real, std::invocable<std::size_t, std::size_t, Real> Visit>
void visit_whitening(const RawBasis<Real>& basis, Visit visit) {
  const Solution<Real>& solution = *basis.solution;
  for (std::size_t j = 0, row = 0; j < solution.size; ++j) {
    if (solution.columns[j].aliased()) continue;
    basis.visit_row(j, [&](std::size_t raw, Real factor) { visit(row, raw, factor); });
    ++row;
  }
}

/// The combination that has these coordinates, of which there are as many as the rank.
template <Scalar Real>
std::vector<Real> to_raw_factors(const RawBasis<Real>& basis, const Real* coordinates) {
  std::vector<Real> factors(basis.size);
  visit_whitening(basis, [&](std::size_t row, std::size_t column, Real factor) {
    factors[column] += coordinates[row] * factor;
  });
  return factors;
}

/// The coordinates of some vectors, one in each column, from each vector's cross-products with the
/// raw columns. They cancel as much as X is ill-conditioned, hence the double-words.
template <Scalar T>
Matrix<Working<T>> whiten_cross_products(const BasicLinearFit<T>& fit,
                                         const std::vector<DoubleWord<Working<T>>>& products) {
  using Real = Working<T>;
  const SufficientStatistics<T>& statistics = Access::statistics(fit);
  const std::size_t raw = statistics.gram.size();
  const std::size_t count = products.size() / raw;
  std::vector<DoubleWord<Real>> sums(to_size(fit.rank()) * count);
  const auto add = [&](std::size_t row, std::size_t column, DoubleWord<Real> factor) {
    for (std::size_t v = 0; factor.hi != 0 && v < count; ++v)
      sums[row * count + v] += products[v * raw + column] * factor;
  };
  // The whitening is in double-words too where the condition number calls for that.
  const RawBasis<Real> basis = Access::basis(fit);
  const auto exact = find_exact_factor(basis, statistics.gram, statistics.instruction_set());
  if (!exact) visit_whitening(basis, add);
  for (std::size_t j = 0, row = 0; exact && j < exact->solution.size; ++j) {
    if (exact->solution.columns[j].aliased()) continue;
    for (std::size_t k = 0; k <= j; ++k)
      basis.visit_parts(k, exact->get_whitening_weight(j, k), std::bind_front(add, row));
    ++row;
  }
  Matrix<Real> coordinates(fit.rank(), to_index(count));
  for (std::size_t index = 0; index < sums.size(); ++index)
    coordinates(to_index(index / count), to_index(index % count)) = sums[index].hi;
  return coordinates;
}

/// The coordinates of combinations of the fit's own raw columns.
template <Scalar T>
Matrix<Working<T>> to_whitened_coordinates(const BasicLinearFit<T>& fit,
                                           const std::vector<Working<T>>& factors) {
  const GramMatrix<Working<T>>& gram = Access::statistics(fit).gram;
  const std::size_t raw = gram.size();
  std::vector<DoubleWord<Working<T>>> products(factors.size());
  for (std::size_t index = 0; index < factors.size(); ++index) {
    if (factors[index] == 0) continue;
    const std::size_t column = index % raw;
    const auto add = [&](std::size_t first, std::size_t end) {
      for (std::size_t k = first; k < end; ++k)
        products[index - column + k] += gram(k, column) * factors[index];
    };
    // A level of the diagonal block is orthogonal to the other levels.
    const ColumnRange block =
        gram.diagonal().holds(column) ? gram.diagonal() : ColumnRange{column, 1};
    add(0, block.first);
    add(column, column + 1);
    add(block.end(), raw);
  }
  return whiten_cross_products(fit, products);
}

}  // namespace mlr::detail
