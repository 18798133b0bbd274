#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/diagnostics/residuals/auxiliary.hpp>
#include <mlr/diagnostics/residuals/curvature.hpp>
#include <mlr/diagnostics/residuals/higher_powers.hpp>
#include <mlr/diagnostics/residuals/row_values.hpp>

namespace mlr {
namespace detail {

/// The F test of columns that explain `sum_of_squares`. The effect size is their partial R-squared.
template <Scalar T, Scalar Real>
TestWithEffect<T> test_added_columns(std::string name, const Solution<Real>& solution,
                                     Real sum_of_squares, std::size_t df) {
  const Real f = quotient(quotient(sum_of_squares, static_cast<Real>(df)),
                          compute_residual_variance(solution));
  const BasicFTest<T> test = make_f_test<T>(f, df, solution.residual_df());
  return {{std::move(name), "F", test.statistic, test.df1, test.df2, test.p_value},
          static_cast<T>(quotient(sum_of_squares, sum_of_squares + solution.rss))};
}

template <Scalar T, Scalar Real = Working<T>>
TestWithEffect<T> test_fitted_powers(const BasicLinearModel<T>& model,
                                     std::span<const Real> residuals, std::span<const Real> fitted,
                                     Vector<Real>* curve = nullptr) {
  if (residuals.empty()) return {{"RESET", "F"}};
  const auto write_powers = [&](auto& cursor, Real* out) {
    for (std::size_t i = 0; i < cursor.rows(); ++i) {
      const Real value = fitted[cursor.first() + i];
      out[i] = value * value;
      out[tile_stride + i] = out[i] * value;
    }
  };
  const auto solution = solve_auxiliary<T>(
      model, {.added = 2, .write = write_powers, .residuals = residuals, .fitted = curve});
  const ExtraSumOfSquares<Real> gain(solution, 2);
  return test_added_columns<T>("RESET", solution, gain.value, gain.df);
}

/// Regresses the unit residuals on the design and on the columns of `powers`.
template <Scalar T, Scalar Real = Working<T>>
Solution<Real> regress_on_powers(const BasicLinearModel<T>& model, std::span<const Real> residuals,
                                 std::span<const HigherPower> powers,
                                 Vector<Real>* curve = nullptr) {
  const auto write_products = [&](auto& cursor, Real* out) {
    const PackedTile<Real>& tile = cursor.pack(Access::statistics(model).tile_scaling);
    for (const HigherPower& power : powers) {
      const Real* const left = tile.column(power.left_column);
      const Real* const right = tile.column(power.right_column);
      for (std::size_t i = 0, rows = cursor.rows(); i < rows; ++i) out[i] = left[i] * right[i];
      out += tile_stride;
    }
  };
  return solve_auxiliary<T>(
      model,
      {.added = powers.size(), .write = write_products, .residuals = residuals, .fitted = curve});
}

template <Scalar T>
struct PowerTest : TestWithEffect<T> {
  std::optional<HigherPower> power{};  ///< Empty if the model has no power left to add.
};

/// Adds a higher power of every numeric main effect at once, and tests the one with the largest F.
/// Its p-value is multiplied by their number (Bonferroni). `curve` receives the fit of that power
/// alone.
template <Scalar T, Scalar Real = Working<T>>
PowerTest<T> test_predictor_powers(const BasicLinearModel<T>& model,
                                   std::span<const Real> residuals, Vector<Real>& curve) {
  const std::vector<HigherPower> powers =
      find_higher_powers(model.spec().terms(), Access::design_layout(model.spec()));
  if (powers.empty()) return {};
  const auto solution =
      regress_on_powers(model, residuals, powers, powers.size() == 1 ? &curve : nullptr);
  Real max_gain = 0;
  const HigherPower* chosen = nullptr;
  for (std::size_t k = 0; k < powers.size(); ++k) {
    const SolvedColumn<Real>& column = solution.columns[solution.size - powers.size() + k];
    if (column.aliased()) continue;
    const Real sum_of_squares = column.estimate * column.estimate / column.unit_variance;
    if (chosen != nullptr && sum_of_squares <= max_gain) continue;
    max_gain = sum_of_squares;
    chosen = &powers[k];
  }
  if (chosen == nullptr || solution.residual_df() == 0) return {};
  if (powers.size() > 1) regress_on_powers(model, residuals, {chosen, 1}, &curve);
  const ExtraSumOfSquares<Real> gain(solution, powers.size());
  PowerTest<T> result{test_added_columns<T>(chosen->test_name, solution, max_gain, 1), *chosen};
  result.test.p_value = (std::min)(result.test.p_value * static_cast<T>(gain.df), T{1});
  result.effect_size = static_cast<T>(quotient(max_gain, gain.value + solution.rss));
  return result;
}

}  // namespace detail

template <Scalar T>
BasicResidualTest<T> reset_test(const BasicLinearModel<T>& model) {
  return detail::test_fitted_powers(model, detail::as_span(detail::compute_unit_residuals(model)),
                                    detail::as_span(detail::compute_unit_fitted(model)))
      .test;
}

MLR_INSTANTIATE(DIAGNOSTICS, ResidualTest reset_test(const LinearModel&));

}  // namespace mlr
