#pragma once

#include <cassert>
#include <cstddef>

#include <mlr/core/matrix.hpp>
#include <mlr/solver/factorization/raw_basis.hpp>
#include <mlr/solver/numbers/buffer.hpp>
#include <mlr/solver/rows/linear_form.hpp>

namespace mlr::detail {

/// The coefficients b of any estimator, in the forms that hypotheses and rows need.
template <Scalar Real>
struct LinearPredictor {
  Buffer<Real> estimates;      ///< b in the scaled units of the bread; 0 if aliased.
  LinearForm<Real> fitted;     ///< x'b from the raw columns of a row, without offsets.
  LinearForm<Real> residuals;  ///< y - x'b.

  /// For the coefficients that the solver found, with their low words.
  explicit LinearPredictor(const RawBasis<Real>& basis)
      : fitted(basis.fitted()), residuals(basis.residuals()) {
    estimates.resize(basis.solution->size);
    for (std::size_t j = 0; j < basis.solution->size; ++j)
      estimates[j] = basis.solution->columns[j].estimate;
  }

  /// For `coefficients` that were found in any other way, in the units of the data. Those of the
  /// aliased columns of `bread` are ignored.
  LinearPredictor(const RawBasis<Real>& bread, const Vector<Real>& coefficients) {
    const Solution<Real>& solution = *bread.solution;
    assert(bread.map != nullptr && to_size(coefficients.size()) == solution.size);
    const auto add_column = [&](LinearForm<Real>& form, std::size_t j, DoubleWord<Real> factor) {
      for (const auto& entry : (*bread.map)[j])
        form.factors.set(entry.source, form.factors[entry.source] + factor * entry.weight);
    };
    estimates.resize(solution.size);
    fitted.factors.assign_zeros(bread.size);
    residuals.factors.assign_zeros(bread.size);
    add_column(residuals, solution.size, Real{1});
    for (std::size_t j = 0; j < solution.size; ++j) {
      const Real coefficient = solution.columns[j].aliased() ? 0 : coefficients[to_index(j)];
      estimates[j] = coefficient / solution.coefficient_unit(j);
      add_column(fitted, j, coefficient);
      add_column(residuals, j, -coefficient);
    }
  }
};

}  // namespace mlr::detail
