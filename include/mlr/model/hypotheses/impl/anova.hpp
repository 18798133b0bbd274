#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/model/hypotheses/anova.hpp>
#include <mlr/model/hypotheses/coordinates.hpp>
#include <mlr/model/hypotheses/table_rows.hpp>
#include <mlr/model/hypotheses/term_lookup.hpp>
#include <mlr/model/hypotheses/term_restrictions.hpp>

// The types of sums of squares are those of Fox and Weisberg, An R Companion to Applied Regression.
namespace mlr {
namespace detail {

template <Scalar T>
BasicAnovaTable<T> make_type2_table(const BasicLinearFit<T>& fit) {
  const FitResult<T> result = Access::result(fit);
  const CovarianceOperator<Working<T>>& covariance = result.covariance;
  BasicAnovaTable<T> table = make_empty_table(result, AnovaKind::type2);
  const Terms& terms = fit.spec().terms();
  const TermRestrictions<T> restrictions(fit);
  for (std::size_t t = 0; t < terms.terms.size(); ++t) {
    const std::vector<std::size_t> containing = find_containing_terms(terms, t);
    const Restriction<Working<T>> restriction = restrictions.drop_term(t, containing);
    Working<T> wald = covariance.compute_wald_statistic(restriction);
    if (covariance.meat && !containing.empty() && restriction.df() > 0 &&
        !covariance.is_perfect_fit) {
      // As in car, the statistic is what the term adds to that of the terms that contain it. Only
      // under the classical covariance is that the same as its own.
      std::vector<std::size_t> with_term = containing;
      with_term.insert(with_term.begin(), t);
      wald = covariance.compute_wald_statistic(restrictions.drop_terms(with_term)) -
             covariance.compute_wald_statistic(restrictions.drop_terms(containing));
      if (!is_missing(wald) && wald < 0) wald = 0;
    }
    table.rows.push_back(make_test_row<T>(terms.terms[t].label, covariance.bread, restriction.df(),
                                          covariance.discard_rounding(restriction.sum_of_squares()),
                                          wald, fit.df_inference()));
  }
  return table;
}

template <Scalar T>
BasicAnovaTable<T> make_type3_table(const BasicLinearFit<T>& fit) {
  using Real = Working<T>;
  const FitResult<T> result = Access::result(fit);
  const Terms& terms = fit.spec().terms();
  const Coding<Real> coding =
      fit.spec().coding(list_term_indices(terms), ContrastChoice::sum_to_zero);
  std::optional<Solution<Real>> recoded;
  if (std::ranges::any_of(fit.spec().variables(), &DesignVariable<Real>::is_categorical)) {
    recoded = result.statistics.solve(coding);
    if (recoded->rank != Access::solution(fit).rank) {
      throw FitError(
          "type III tests need contrasts that sum to zero, but those change the rank of this "
          "model; use type II, or fit it with such contrasts");
    }
  }
  // A robust covariance is known in the fit's own coordinates.
  std::optional<Matrix<Real>> rotation;
  if (recoded && result.covariance.meat) {
    rotation = to_whitened_coordinates(
        fit, get_whitening_factors(result.statistics.basis(coding, *recoded)));
  }
  BasicAnovaTable<T> table = make_empty_table(result, AnovaKind::type3);
  const TermRestrictions<T> restrictions(result.statistics, coding,
                                         recoded ? *recoded : Access::solution(fit));
  const auto add_test = [&](const std::string& label, std::optional<std::size_t> term) {
    Restriction<Real> restriction = restrictions.drop_term(term);
    if (rotation && restriction.df() > 0) {
      restriction.directions =
          multiply(*rotation, restriction.directions, result.covariance.instruction_set);
    }
    table.rows.push_back(test_restriction(result, label, restriction));
  };
  if (terms.intercept) add_test("(Intercept)", std::nullopt);
  for (std::size_t t = 0; t < terms.terms.size(); ++t) add_test(terms.terms[t].label, t);
  return table;
}

/// Adjusts the AIC of the model without the `dropped` directions for a clustered fit's own
/// covariance. It is NaN where the test is, because their variance is then undefined.
template <Scalar T>
void adjust_deletion_aic(const BasicLinearFit<T>& fit, const Restriction<Working<T>>& dropped,
                         BasicAnovaRow<T>& row) {
  using Real = Working<T>;
  const Solution<Real>& solution = Access::solution(fit);
  if (solution.rss == 0) return;
  const Matrix<Real>& meat = Access::sandwich(fit)->meat;
  Real penalty = meat.trace();
  if (dropped.df() > 0) {
    penalty -= is_missing(row.f_value) ? missing<Real>
                                       : sum_variances(dropped.directions, meat,
                                                       Access::covariance(fit).instruction_set);
  }
  row.aic += static_cast<T>(
      get_criterion_adjustment(solution.weight_totals.rows, solution.rank - to_size(dropped.df()),
                               solution.rss + dropped.sum_of_squares(), 2, penalty));
}

template <Scalar T>
BasicAnovaRow<T> make_residual_row(const BasicLinearFit<T>& fit) {
  return {.term = "Residuals", .df = fit.df_residual(), .sum_sq = fit.rss()};
}

}  // namespace detail

template <Scalar T>
BasicAnovaTable<T> anova(const BasicLinearFit<T>& fit) {
  const detail::FitResult<T> result = detail::Access::result(fit);
  const detail::Solution<Working<T>>& solution = detail::Access::solution(fit);
  BasicAnovaTable<T> table = detail::make_empty_table(result, AnovaKind::sequential);
  const std::vector<std::optional<std::size_t>>& term_of = fit.spec().coding().term_of;
  const std::size_t direction_rows = result.covariance.meat ? solution.rank : 0;
  for (std::size_t j = 0, first = 0; j < term_of.size();) {
    const std::optional<std::size_t> term = term_of[j];
    std::size_t df = 0;
    for (; j < term_of.size() && term_of[j] == term; ++j) {
      if (!solution.columns[j].aliased()) ++df;
    }
    if (term && df > 0) {
      table.rows.push_back(
          detail::test_restriction(result, fit.spec().terms().terms[*term].label,
                                   detail::restrict_axes(solution, first, df, direction_rows)));
    }
    first += df;
  }
  table.rows.push_back(detail::make_residual_row(fit));
  return table;
}

template <Scalar T>
BasicAnovaTable<T> anova(const BasicLinearFit<T>& fit, const AnovaOptions& options) {
  if (options.type == AnovaType::sequential) return anova(fit);
  BasicAnovaTable<T> table = options.type == AnovaType::type2 ? detail::make_type2_table(fit)
                                                              : detail::make_type3_table(fit);
  for (BasicAnovaRow<T>& row : table.rows) {
    if (row.df == 0) row.sum_sq = missing<T>;
  }
  table.rows.push_back(detail::make_residual_row(fit));
  return table;
}

template <Scalar T>
BasicAnovaTable<T> drop1(const BasicLinearFit<T>& fit) {
  const detail::FitResult<T> result = detail::Access::result(fit);
  const detail::Solution<Working<T>>& solution = detail::Access::solution(fit);
  BasicAnovaTable<T> table = detail::make_change_table(fit, AnovaKind::deletions);
  const Terms& terms = fit.spec().terms();
  const detail::TermRestrictions<T> restrictions(fit);
  const bool is_clustered = !fit.options().cluster.empty();
  if (is_clustered) detail::adjust_deletion_aic(fit, {solution.rank, 0}, table.rows[0]);
  for (std::size_t t = 0; t < terms.terms.size(); ++t) {
    if (!detail::find_containing_terms(terms, t).empty()) continue;
    const detail::Restriction<Working<T>> dropped = restrictions.drop_term(t);
    table.rows.push_back(detail::test_restriction(result, terms.terms[t].label, dropped));
    detail::describe_model(
        table.rows.back(), solution, solution.rank - detail::to_size(dropped.df()),
        solution.rss + result.covariance.discard_rounding(dropped.sum_of_squares()));
    if (is_clustered) detail::adjust_deletion_aic(fit, dropped, table.rows.back());
  }
  return table;
}

MLR_INSTANTIATE(HYPOTHESES, AnovaTable anova(const LinearFit&));
MLR_INSTANTIATE(HYPOTHESES, AnovaTable anova(const LinearFit&, const AnovaOptions&));
MLR_INSTANTIATE(HYPOTHESES, AnovaTable drop1(const LinearFit&));

}  // namespace mlr
