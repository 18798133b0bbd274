#pragma once

#include <cassert>
#include <cstddef>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/covariance/covariance.hpp>
#include <mlr/model/hypotheses/coordinates.hpp>
#include <mlr/model/linear_model.hpp>

namespace mlr::detail {

/// The residuals of column j on the other columns of X. Column j must not be aliased. With V =
/// (X'WX)^-1 they are X V e_j / V_jj (Frisch-Waugh-Lovell), so no second fit is needed.
template <Scalar T>
Vector<T> residualize_column(const BasicLinearModel<T>& model, Index j) {
  using Real = Working<T>;
  assert(!Access::solution(model).columns[to_size(j)].aliased());
  const Matrix<Real> direction = get_coefficient_directions(Access::solution(model), {&j, 1});
  const SolvedColumn<Real>& column = Access::solution(model).columns[to_size(j)];
  std::vector<Real> factors = to_raw_factors(Access::basis(model), direction.data());
  for (Real& factor : factors) factor /= column.unit_variance;
  Vector<T> residuals(model.nobs());
  const DesignRows<T>& rows = Access::design_rows(model);
  const auto write = [&](TileCursor<Real>& cursor) {
    Real* const values = cursor.scratch(1);
    cursor.pack(Access::statistics(model).tile_scaling).project(factors.data(), 1, values);
    for (std::size_t i = 0; i < cursor.rows(); ++i) {
      residuals[to_index(cursor.first() + i)] = static_cast<T>(values[i] / column.scale);
    }
  };
  visit_tiles<Real>(rows, Access::statistics(model).solver_options(),
                    LinearForm<Real>::cost(rows.layout()), write);
  return residuals;
}

MLR_INSTANTIATE(DIAGNOSTICS, Vector<double> residualize_column(const LinearModel&, Index));

}  // namespace mlr::detail
