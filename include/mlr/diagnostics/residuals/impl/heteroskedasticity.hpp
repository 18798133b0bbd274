#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/diagnostics/limits.hpp>
#include <mlr/diagnostics/residuals/auxiliary.hpp>
#include <mlr/diagnostics/residuals/heteroskedasticity.hpp>
#include <mlr/diagnostics/residuals/row_values.hpp>

namespace mlr {
namespace detail {

/// Regresses e^2 - 1 on the regression's columns, which must span a constant. The fitted values are
/// the predicted variances over their mean, less 1. The effect size is half their root mean square:
/// to first order, the typical relative variation of the standard deviation.
template <Scalar T, Scalar Real = Working<T>>
TestWithEffect<T> test_squared_residuals(const BasicLinearModel<T>& model,
                                         std::span<const Real> residuals, BasicResidualTest<T> test,
                                         AuxiliaryRegression<T> regression) {
  if (residuals.empty()) return {std::move(test)};
  regression.residuals = residuals;
  regression.squared = true;
  const Solution<Real> solution = solve_auxiliary(model, regression);
  const Real total = solution.ess + solution.rss;
  const Real scale = solution.residual_unit() / std::sqrt(static_cast<Real>(residuals.size()));
  // Residuals that are all of one size leave only rounding.
  const bool varies = std::sqrt(total) * scale > std::sqrt(epsilon<Real>);
  set_lagrange_multiplier_test(test, solution, varies ? solution.ess : missing<Real>,
                               solution.rank - 1);
  return {std::move(test), static_cast<T>(std::sqrt(solution.ess) * scale / 2)};
}

template <Scalar T, Scalar Real = Working<T>>
TestWithEffect<T> test_variance_on_columns(const BasicLinearModel<T>& model,
                                           std::span<const Real> residuals,
                                           Vector<Real>* excess_variance = nullptr) {
  // Root weights make the intercept's column a regressor like any other.
  const bool has_constant = model.spec().has_intercept() && !Access::layout(model.spec()).weighted;
  const auto write_constant = [&](auto& cursor, Real* out) {
    if (has_constant) return;
    std::fill_n(out, cursor.rows(), Real{1});
    divide_by_root_weights(cursor.tile(), out);
  };
  return test_squared_residuals<T, Real>(model, residuals, {"Breusch-Pagan", "BP"},
                                         {.added = has_constant ? 0U : 1U,
                                          .write = write_constant,
                                          .centred = has_constant,
                                          .fitted = excess_variance});
}

/// White's test on the fitted values and their squares alone.
template <Scalar T, Scalar Real = Working<T>>
TestWithEffect<T> test_variance_on_fitted(const BasicLinearModel<T>& model,
                                          std::span<const Real> residuals,
                                          std::span<const Real> fitted,
                                          Vector<Real>* excess_variance) {
  const auto write_powers = [&](auto& cursor, Real* out) {
    for (std::size_t i = 0; i < cursor.rows(); ++i) {
      out[i] = fitted[cursor.first() + i];
      out[tile_stride + i] = out[i] * out[i];
    }
  };
  return test_squared_residuals<T, Real>(
      model, residuals, {"White, on the fitted values", "LM"},
      {.with_design = false, .added = 2, .write = write_powers, .fitted = excess_variance});
}

}  // namespace detail

template <Scalar T>
BasicResidualTest<T> breusch_pagan(const BasicLinearModel<T>& model) {
  return detail::test_variance_on_columns(model,
                                          detail::as_span(detail::compute_unit_residuals(model)))
      .test;
}

template <Scalar T>
BasicResidualTest<T> white_test(const BasicLinearModel<T>& model) {
  using Real = Working<T>;
  using detail::tile_stride;
  const std::size_t rank = detail::Access::solution(model).rank;
  detail::require_at_most(rank, "rank", max_white_columns, "max_white_columns",
                          "use breusch_pagan");
  // Whitened columns have the same products' span as the model's, and are far better conditioned.
  const detail::OrthonormalRows<Real> basis(model);
  const std::size_t first =
      model.spec().has_intercept() && !detail::Access::layout(model.spec()).weighted ? 1 : 0;
  const std::size_t count = rank - first;
  const Real scale = std::sqrt(static_cast<Real>(model.nobs()));
  const auto write_products = [&](auto& cursor, Real* out) {
    basis.write(cursor, first, scale, out, tile_stride);
    const std::size_t rows = cursor.rows();
    Real* product = out + count * tile_stride;
    for (const Real* column = out; column < out + count * tile_stride; column += tile_stride) {
      for (const Real* other = out; other <= column; other += tile_stride, product += tile_stride) {
        // The 1 lets the solver see that a product which is only rounding is negligible.
        for (std::size_t i = 0; i < rows; ++i) product[i] = column[i] * other[i] + 1;
      }
    }
  };
  constexpr Real whitening_error = 1e-10;
  return detail::test_squared_residuals<T, Real>(
             model, detail::as_span(detail::compute_unit_residuals(model)), {"White", "LM"},
             {.with_design = false,
              .added = count * (count + 3) / 2,
              .write = write_products,
              .rounding = whitening_error})
      .test;
}

MLR_INSTANTIATE(DIAGNOSTICS, ResidualTest breusch_pagan(const LinearModel&));
MLR_INSTANTIATE(DIAGNOSTICS, ResidualTest white_test(const LinearModel&));

}  // namespace mlr
