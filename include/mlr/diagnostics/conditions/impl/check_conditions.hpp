#pragma once

#include <span>

#include <mlr/core/config.hpp>
#include <mlr/diagnostics/conditions/check_conditions.hpp>
#include <mlr/diagnostics/conditions/notes.hpp>
#include <mlr/diagnostics/conditions/verdicts.hpp>

namespace mlr {

template <Scalar T>
BasicConditions<T> check_conditions(const BasicLinearModel<T>& model) {
  using Real = Working<T>;
  BasicConditions<T> result{.formula = model.formula().to_string(), .nobs = model.nobs()};
  const int threads = model.options().threads;
  const Vector<Real> fitted = detail::compute_unit_fitted(model);
  if (detail::has_only_factors(model.spec()))
    detail::add_vertical_lines_note(fitted, threads, result);
  const BasicInfluence<T> rows = influence(model);
  detail::add_row_notes(rows, result);
  detail::add_term_notes(model, result);

  // With one degree of freedom, the design alone fixes the residuals' pattern.
  if (const Vector<Real> unit = detail::compute_unit_residuals(model);
      unit.size() > 0 && model.df_residual() > 1) {
    const std::span<const Real> residuals = detail::as_span(unit);
    result.linearity = detail::check_linearity(model, residuals, detail::as_span(fitted));
    result.normality = detail::check_normality(
        model, unit, detail::test_outliers(rows, model.df_residual(), detail::condition_level));
    result.constant_variance = detail::check_constant_variance(
        model, residuals, detail::as_span(fitted), result.linearity.verdict == Verdict::problem);
    result.independence = detail::check_independence(model, residuals);
  } else {
    result.notes.insert(
        result.notes.begin(),
        model.df_residual() > 1
            ? "The fit is perfect, so there are no residuals to test."
            : "There are too few rows for this many coefficients to test anything.");
  }
  result.linearity.name = "Linearity";
  result.normality.name = "Nearly normal residuals";
  result.constant_variance.name = "Constant variability";
  result.independence.name = "Independence";
  return result;
}

MLR_INSTANTIATE(DIAGNOSTICS, Conditions check_conditions(const LinearModel&));

}  // namespace mlr
