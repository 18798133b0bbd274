#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include <mlr/core/access.hpp>
#include <mlr/formula/parser.hpp>
#include <mlr/model/hypotheses/anova_table.hpp>
#include <mlr/model/hypotheses/information_criterion.hpp>
#include <mlr/model/linear_fit.hpp>

// The parts of ANOVA tables and of other tests' results.
namespace mlr::detail {

/// The formula as R's tables show it, with a dot written out.
template <Scalar T>
std::string format_expanded_formula(const BasicDesignSpec<T>& spec) {
  return has_dot(parse_formula(spec.formula().text()).predictors)
             ? formula_text(spec.terms(), list_term_indices(spec.terms()))
             : spec.formula().to_string();
}

template <Scalar T>
TestBasis get_test_basis(const FitResult<T>& fit) {
  const auto* const sandwich = fit.covariance.sandwich();
  return {sandwich != nullptr ? sandwich->description : "", to_index(fit.df.inference)};
}

/// The row for F = `wald` / `df`. `sum_of_squares` is in the scaled units of `solution`.
template <Scalar T, Scalar Real>
BasicAnovaRow<T> make_test_row(std::string term, const Solution<Real>& solution, Index df,
                               Real sum_of_squares, Real wald, Index df_inference) {
  if (df == 0) return {.term = std::move(term), .sum_sq = 0};
  const BasicFTest<T> test =
      make_f_test<T>(wald / static_cast<Real>(df), to_size(df), to_size(df_inference));
  return {std::move(term), df, unscale_sum_of_squares<T>(solution, sum_of_squares), test.statistic,
          test.p_value};
}

/// The Wald test of a `restriction` under the fit's covariance.
template <Scalar T>
BasicAnovaRow<T> test_restriction(const FitResult<T>& fit, std::string term,
                                  const Restriction<Working<T>>& restriction) {
  const CovarianceOperator<Working<T>>& covariance = fit.covariance;
  return make_test_row<T>(std::move(term), covariance.bread, restriction.df(),
                          covariance.discard_rounding(restriction.sum_of_squares()),
                          covariance.compute_wald_statistic(restriction),
                          to_index(fit.df.inference));
}

template <Scalar T>
BasicAnovaTable<T> make_empty_table(const FitResult<T>& fit, AnovaKind kind) {
  return {kind, fit.spec().response_name(), format_expanded_formula(fit.spec()),
          get_test_basis(fit)};
}

/// Fills in the fields that describe a row's own model. `rss` is in the scaled units of `solution`.
template <Scalar T>
void describe_model(BasicAnovaRow<T>& row, const Solution<Working<T>>& solution, std::size_t rank,
                    Working<T> rss) {
  row.df_residual = to_index(solution.weight_totals.rows - rank);
  row.rss = unscale_sum_of_squares<T>(solution, rss);
  row.aic = static_cast<T>(compute_information_criterion(solution, rank, rss, 2));
}

/// A table of drop1 or add1, with only the row of `fit` itself.
template <Scalar T>
BasicAnovaTable<T> make_change_table(const BasicLinearFit<T>& fit, AnovaKind kind) {
  BasicAnovaTable<T> table = make_empty_table(Access::result(fit), kind);
  table.rows.push_back({.term = "<none>"});
  const Solution<Working<T>>& solution = Access::solution(fit);
  describe_model(table.rows[0], solution, solution.rank, solution.rss);
  return table;
}

}  // namespace mlr::detail
