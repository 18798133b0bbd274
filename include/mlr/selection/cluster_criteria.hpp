#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/model/cluster_deletion.hpp>
#include <mlr/model/hypotheses/information_criterion.hpp>
#include <mlr/selection/options.hpp>
#include <mlr/selection/scope.hpp>
#include <mlr/selection/sub_model.hpp>

// Under clusters, every criterion minimises RSS + k C. See `get_criterion_adjustment`.
namespace mlr::detail {

/// k. Adjusted R-squared rises when F exceeds 1, as AIC falls when it exceeds about 2.
template <Scalar Real>
Real get_penalty_factor(Criterion criterion, Real row_count) {
  if (criterion == Criterion::adjusted_r_squared) return 1;
  return criterion == Criterion::aic ? 2 : std::log(row_count);
}

/// The penalties of the sub-models of `full`. There are none without clusters, or for a
/// perfect fit, which has no errors to correlate.
template <Scalar T>
std::optional<CovariancePenalty<T>> make_search_penalties(const BasicLinearModel<T>& full) {
  if (full.options().cluster.empty()) return std::nullopt;
  if (full.df_residual() == 0) {
    throw_error<FitError>({"selection with cluster = ", Quoted{full.options().cluster},
                           " needs the residuals of the full model, but its rank equals its ",
                           to_size(full.nobs()), " rows; name fewer terms"});
  }
  if (Access::solution(full).rss == 0) return std::nullopt;
  return CovariancePenalty<T>(full, find_partitions(full));
}

template <Scalar T>
ClusterAdjustment describe_adjustment(const LmOptions& options,
                                      const std::optional<CovariancePenalty<T>>& penalties) {
  if (!penalties) return {};
  return {describe_clusters(options), penalties->get_leverage_one_count()};
}

template <class Row, class T>
concept CriteriaRow =
    requires(Row& row, T value) { row.aic = row.bic = row.adjusted_r_squared = value; };

/// Replaces a row's classical `aic`, `bic` and `adjusted_r_squared` by those of a model with this
/// solution and covariance penalty C. With C_0 that of the intercept, the last is
/// (ESS - C + C_0) / TSS, which is the classical value if C is sigma^2 times the rank.
template <Scalar T, CriteriaRow<T> Row>
void adjust_criteria(Row& row, const Solution<Working<T>>& solution, Working<T> penalty,
                     const CovariancePenalty<T>& penalties) {
  using Real = Working<T>;
  const auto get_adjustment = [&](Criterion criterion) {
    const Real factor =
        get_penalty_factor(criterion, static_cast<Real>(solution.weight_totals.rows));
    return static_cast<T>(get_criterion_adjustment(solution, factor, penalty));
  };
  row.aic += get_adjustment(Criterion::aic);
  row.bic += get_adjustment(Criterion::bic);
  row.adjusted_r_squared = static_cast<T>(quotient(
      solution.ess - (penalty - penalties.get_intercept_penalty()), solution.ess + solution.rss));
}

/// Minimises RSS + k C over the sub-models of `full` that have the `forced` terms and at most
/// `max_rank`. Returns the best of `candidates` and of the local minima that descents reach from it
/// and from the forced terms. The model of least RSS need not be the best of its size, because C
/// differs between models of equal rank.
template <Scalar T, Scalar Real = Working<T>>
TermSet minimize_penalized_rss(const BasicLinearFit<T>& full, const CovariancePenalty<T>& penalties,
                               const Scope& scope, const TermSet& forced, std::size_t max_rank,
                               Criterion criterion,
                               const std::vector<std::optional<TermSet>>& candidates) {
  struct Candidate {
    TermSet terms;
    Real value = (std::numeric_limits<Real>::max)();
  };
  constexpr Real tie_tolerance = Real{1e-9};
  const Real k = get_penalty_factor(criterion, static_cast<Real>(full.nobs()));
  const auto update_best = [&](Candidate& best, const TermSet& terms) {
    const SubFit<T> fit(full, terms);
    const Solution<Real>& solution = Access::solution(fit);
    const Real value = solution.rss + k * penalties.compute_penalty(fit.coding(), solution);
    if (solution.rank > max_rank || value >= (1 - tie_tolerance) * best.value) return;
    best = {terms, value};
  };
  // Adds or drops the best single term until none improves the model.
  const auto descend = [&](Candidate& best) {
    for (TermSet terms; terms != best.terms;) {
      terms = best.terms;
      for (std::size_t t = 0; t < scope.size(); ++t) {
        if (!forced[t] && scope.can_toggle(terms, t)) update_best(best, toggle_term(terms, t));
      }
    }
  };
  Candidate from_forced{forced};
  update_best(from_forced, forced);
  Candidate best = from_forced;
  for (const std::optional<TermSet>& terms : candidates) {
    if (terms) update_best(best, *terms);
  }
  descend(best);
  descend(from_forced);
  update_best(best, from_forced.terms);
  return best.terms;
}

}  // namespace mlr::detail
