#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>

#include <mlr/solver/factorization/solution.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/gram/recode.hpp>
#include <mlr/solver/kernels/combine.hpp>

// One step of iterative refinement, as in the corrected seminormal equations (Bjorck 1996,
// "Numerical Methods for Least Squares Problems"). With b the solution in working precision,
//
//     r = y - X b,    db = (X'X)^-1 X'r,    rss = r'r - db' X'r.
//
// r is computed in double-words. X'r and r'r do not cancel as X'y - X'X b would, so working
// precision suffices for them. They are column `response` of the Gram matrix `residuals`.
namespace mlr::detail {

/// Sets X'y = X'r + X'X b and y'y = r'r + b'(X'r + X'y), so that any model that is later solved
/// from `gram` is corrected too. `factors` is -b, over the raw columns.
template <Scalar Real>
MLR_NOINLINE void refine_gram_matrix(const GramMatrix<Real>& residuals, std::size_t response,
                                     NumberArray<DoubleWord<Real>> factors, InstructionSet set,
                                     GramMatrix<Real>& gram) {
  constexpr std::size_t batch = 8;
  const std::size_t size = gram.size();
  const std::size_t stride = round_up(size, widest_vector);
  factors.set(response, Real{0});
  NumberArray<DoubleWord<Real>> product;
  NumberArray<DoubleWord<Real>> rows;
  product.assign_zeros(stride);
  rows.assign_zeros(batch * stride);
  for (std::size_t first = 0; first < size; first += batch) {
    const std::size_t count = (std::min)(batch, size - first);
    for (std::size_t k = 0; k < size; ++k) {
      for (std::size_t i = 0; i < count; ++i) rows.set(i * stride + k, gram(first + i, k));
    }
    dispatch(set, CombineKernel<DoubleWord<Real>>{product.data(), 1, rows.data(), count, stride,
                                                  stride, factors.data() + first, 0});
  }
  DoubleWord<Real> sum_of_squares = residuals(response, response);
  for (std::size_t k = 0; k < size; ++k) {
    if (k == response) continue;
    gram.set(k, response, residuals(k, response) - product[k]);
    sum_of_squares -= factors[k] * (residuals(k, response) + gram(k, response));
  }
  gram.set(response, response, sum_of_squares);
  gram.arithmetic = Arithmetic::refined;
}

/// Adds db = W' D^-1 W X'r to the solution.
template <Scalar Real>
MLR_NOINLINE void refine_solution(const GramMatrix<Real>& residuals, std::size_t response,
                                  const ColumnMap<Real>* map, Solution<Real>& solution) {
  assert(!solution.absorbed);
  const std::size_t size = solution.size;
  NumberArray<Real> products;
  NumberArray<Real> changes;
  products.assign_zeros(size);
  changes.assign_zeros(size);
  solution.rss = residuals(response, response).hi;
  const auto with_residuals = [&](std::size_t raw) { return residuals(raw, response); };
  for (std::size_t j = 0; j < size; ++j) {
    const SolvedColumn<Real>& column = solution.columns[j];
    products.set(
        j, map != nullptr
               ? combine_entries((*map)[j], residuals.scaling, column.scale, with_residuals).hi
               : with_residuals(j).hi);
    const Real* const weights = solution.inverse_factor.data() + j * solution.stride();
    Real effect = 0;
    for (std::size_t k = 0; k <= j; ++k) effect += weights[k] * products[k];
    const Real projection = effect * column.inverse_pivot;
    solution.rss -= effect * projection;
    for (std::size_t k = 0; k <= j; ++k) changes.set(k, changes[k] + projection * weights[k]);
  }
  Real* const last_row = solution.inverse_factor.data() + size * solution.stride();
  for (std::size_t j = 0; j < size; ++j) {
    const DoubleWord<Real> weight(last_row[j], -changes[j]);
    last_row[j] = weight.hi;
    solution.residual_low_words[j] = weight.lo;
    solution.columns[j].estimate = 0 - weight.hi;
  }
  solution.update_constant_weight(size, {last_row, solution.residual_low_words.data()});
  solution.columns[size].pivot = solution.rss;
  solution.columns[0].estimate = 0 - solution.response().constant_weight;
  solution.arithmetic = Arithmetic::refined;
}

}  // namespace mlr::detail
