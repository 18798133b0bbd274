#pragma once

#include <algorithm>
#include <cassert>
#include <concepts>
#include <cstddef>

#include <mlr/core/access.hpp>
#include <mlr/model/linear_model.hpp>
#include <mlr/solver/rows/row_pass.hpp>

namespace mlr::detail {

/// A fit, and its rows if it has kept them.
template <Scalar T>
struct FitWithRows {
  const BasicLinearFit<T>* fit = nullptr;
  const DesignRows<T>* rows = nullptr;
};

template <Scalar T>
FitWithRows<T> to_fit_with_rows(const BasicLinearFit<T>& fit) {
  return {&fit};
}

template <Scalar T>
FitWithRows<T> to_fit_with_rows(const BasicLinearModel<T>& model) {
  return {&model, &Access::design_rows(model)};
}

/// Calls `visit` on each pair of matching tiles of two models that have equally many rows, in
/// order.
template <Scalar T, std::invocable<TileCursor<Working<T>>&, TileCursor<Working<T>>&> Visit>
void visit_tile_pairs(FitWithRows<T> a, FitWithRows<T> b, Visit visit) {
  assert(a.rows->rows() == b.rows->rows());
  TileCursor<Working<T>> cursor_a(*a.rows, Access::statistics(*a.fit).instruction_set());
  TileCursor<Working<T>> cursor_b(*b.rows, Access::statistics(*b.fit).instruction_set());
  for (std::size_t first = 0; first < a.rows->rows(); first += tile_rows) {
    const std::size_t count = (std::min)(tile_rows, a.rows->rows() - first);
    cursor_a.move_to(first, count);
    cursor_b.move_to(first, count);
    visit(cursor_a, cursor_b);
  }
}

}  // namespace mlr::detail

namespace mlr {

/// A LinearFit or a LinearModel, of any scalar type.
template <class Model>
concept FittedModel = requires(const Model& model) { detail::to_fit_with_rows(model); };

}  // namespace mlr
