#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/model/cluster_deletion.hpp>
#include <mlr/model/hypotheses/add1.hpp>
#include <mlr/model/hypotheses/extra_sum_of_squares.hpp>
#include <mlr/model/hypotheses/model_comparison.hpp>
#include <mlr/model/hypotheses/table_rows.hpp>
#include <mlr/model/hypotheses/term_lookup.hpp>
#include <mlr/model/linear_model.hpp>

namespace mlr {

template <Scalar T>
BasicAnovaTable<T> add1(const BasicLinearFit<T>& fit, std::string_view scope,
                        const BasicDataFrame<T>& data) {
  using Real = Working<T>;
  const Terms& fit_terms = fit.spec().terms();
  const BasicFormula<T> formula =
      fit.formula()
          .with_text(formula_text(fit_terms, detail::list_term_indices(fit_terms)))
          .update(scope);
  const BasicLinearModel<T> full(formula, data, fit.options());
  const Terms& terms = full.spec().terms();
  const auto present = detail::find_terms(fit_terms, terms);
  if (!present || terms.intercept != fit_terms.intercept) {
    detail::throw_error<FormulaError>(
        {"the scope ", detail::Quoted{scope},
         " must keep the model's terms and intercept; write it as '. ~ . + x'"});
  }
  if (full.nobs() != fit.nobs()) {
    detail::throw_error<FitError>({"the model has ", detail::to_size(fit.nobs()),
                                   " rows, but the scope has ", detail::to_size(full.nobs()),
                                   "; fit the model to the rows that are complete for both"});
  }
  const Coding<Real> coding = full.spec().coding(*present);
  const detail::Solution<Real> base = detail::Access::statistics(full).solve(coding);
  if (!detail::have_same_sums(base, detail::Access::solution(fit))) {
    throw FitError("the model was fitted to other data, or to another response or offset");
  }
  BasicAnovaTable<T> table = detail::make_change_table(fit, AnovaKind::additions);
  if (fit.options().cluster.empty()) table.basis.df_inference = 0;  // Each row has its own.
  std::optional<detail::CovariancePenalty<T>> penalties;
  if (!fit.options().cluster.empty()) penalties.emplace(full, detail::find_partitions(full));
  const auto adjust_aic = [&](const Coding<Real>& columns, const detail::Solution<Real>& solution) {
    if (!penalties) return;
    table.rows.back().aic += static_cast<T>(detail::get_criterion_adjustment(
        solution, 2, penalties->compute_penalty(columns, solution)));
  };
  adjust_aic(coding, base);
  for (const std::size_t t : detail::find_addable_terms(terms, *present)) {
    std::vector<std::size_t> kept = *present;
    kept.push_back(t);
    const Coding<Real> with_term = full.spec().coding(kept);
    const Coding<Real> joined = detail::join_columns(
        coding, [](std::size_t) { return true; }, with_term,
        [&](std::size_t j) { return with_term.term_of[j] == t; });
    const detail::Solution<Real> larger = detail::Access::statistics(full).solve(joined);
    BasicAnovaRow<T> row;
    if (detail::Access::sandwich(fit)) {
      // The covariance depends on the larger model's residuals, so it takes a fit to the rows.
      row = anova(fit, BasicLinearModel<T>(formula.with_text(formula_text(terms, kept)), data,
                                           fit.options()))
                .rows[1];
    } else {
      Real extra = detail::ExtraSumOfSquares(larger, larger.size - base.size).value;
      if (larger.rss == 0 && extra <= larger.negligible_rss) extra = 0;
      row = detail::make_test_row<T>(
          "", larger, detail::to_index(larger.rank) - detail::to_index(base.rank), extra,
          detail::quotient(extra, detail::compute_residual_variance(larger)),
          detail::to_index(larger.residual_df()));
    }
    row.term = terms.terms[t].label;
    detail::describe_model(row, larger, larger.rank, larger.rss);
    table.rows.push_back(std::move(row));
    adjust_aic(joined, larger);
  }
  if (table.rows.size() > 1) return table;
  detail::throw_error<FormulaError>(
      {"the scope ", detail::Quoted{scope}, " has no term that the model lacks"});
}

MLR_INSTANTIATE(HYPOTHESES, AnovaTable add1(const LinearFit&, std::string_view, const DataFrame&));

}  // namespace mlr
