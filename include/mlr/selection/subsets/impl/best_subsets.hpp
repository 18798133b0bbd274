#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/selection/cluster_criteria.hpp>
#include <mlr/selection/scope.hpp>
#include <mlr/selection/stepwise/step_rule.hpp>
#include <mlr/selection/sub_model.hpp>
#include <mlr/selection/subsets/best_subsets.hpp>
#include <mlr/selection/subsets/subset_search.hpp>

namespace mlr {
namespace detail {

/// Every model but that of the forced terms keeps a degree of freedom for error.
template <Scalar T>
std::size_t get_max_subset_rank(const BasicLinearFit<T>& full, const SubFit<T>& smallest,
                                std::optional<std::size_t> max_size) {
  const std::size_t intercept = full.spec().has_intercept() ? 1 : 0;
  const std::size_t min_rank = to_size(smallest.rank());
  const std::size_t max_rank =
      (std::max)(min_rank, to_size((std::min)(full.rank(), full.nobs() - 1)));
  if (max_size && *max_size < min_rank - intercept) {
    throw_error<FitError>({"max_size is ", *max_size, ", but the forced terms have ",
                           min_rank - intercept, " coefficients"});
  }
  return (std::min)(max_rank - intercept, max_size.value_or(max_rank)) + intercept;
}

template <Scalar T>
BasicSubset<T> describe_subset(const BasicLinearFit<T>& full, const SubFit<T>& fit) {
  using Real = Working<T>;
  const Terms& terms = full.spec().terms();
  const std::vector<std::size_t> indices = list_indices(fit.terms());
  const Real scaled_rss =
      quotient(Access::solution(fit).rss, compute_residual_variance(Access::solution(full)));
  BasicSubset<T> row{
      .size = fit.rank() - (terms.intercept ? 1 : 0),
      .formula = formula_text(terms, indices),
      .rss = fit.rss(),
      .r_squared = fit.r_squared(),
      .adjusted_r_squared = fit.adjusted_r_squared(),
      .cp = static_cast<T>(scaled_rss + static_cast<Real>(2 * fit.rank() - fit.nobs())),
      .aic = fit.aic(),
      .bic = fit.bic()};
  for (const std::size_t t : indices) row.terms.push_back(terms.terms[t].label);
  return row;
}

/// Whether the criterion prefers the larger model. The reported statistics are rounded to the
/// data's type, which may be too coarse to decide.
template <Scalar Real>
bool is_better(const Solution<Real>& larger, const Solution<Real>& smaller, Criterion criterion) {
  const TermEffect<Real> effect{.df = larger.rank - smaller.rank,
                                .sum_of_squares = smaller.rss - larger.rss};
  return StepRule<Real>({.criterion = criterion}, smaller).is_accepted({0, true, effect});
}

template <Scalar T>
BasicBestSubsets<T> search_subsets(const BasicLinearModel<T>& full, const SubsetOptions& options) {
  const Scope scope(full.spec());
  const SubFit<T> smallest(full, scope.find_terms(options.forced));
  validate_subset_options(options, scope.size() - list_indices(smallest.terms()).size());
  const std::size_t max_rank = get_max_subset_rank(full, smallest, options.max_size);
  const std::optional<CovariancePenalty<T>> penalties = make_search_penalties(full);
  const SubsetSearch<T> search(full, scope, smallest, max_rank, options.progress);
  std::vector<std::optional<TermSet>> by_rank = search.best();
  std::optional<SubFit<T>> chosen;
  if (penalties) {
    // The chosen model is the row of its size, even if another has a smaller RSS.
    chosen.emplace(full, minimize_penalized_rss(full, *penalties, scope, smallest.terms(), max_rank,
                                                options.criterion, by_rank));
    by_rank[to_size(chosen->rank())] = chosen->terms();
  }
  std::vector<BasicSubset<T>> rows;
  std::size_t best = 0;
  for (const std::optional<TermSet>& terms : by_rank) {
    if (!terms) continue;
    SubFit<T> fit(full, *terms);
    const auto& solution = Access::solution(fit);
    BasicSubset<T>& row = rows.emplace_back(describe_subset(full, fit));
    if (penalties) {
      const Working<T> penalty = penalties->compute_penalty(fit.coding(), solution);
      adjust_criteria(row, solution, penalty, *penalties);
      row.cp += static_cast<T>(2 * penalty / compute_residual_variance(Access::solution(full))) -
                static_cast<T>(2 * fit.rank());
    } else if (!chosen || is_better(solution, Access::solution(*chosen), options.criterion)) {
      chosen = std::move(fit);
    }
    if (chosen && *terms == chosen->terms()) best = rows.size() - 1;
  }
  return {.model = fit_sub_model(full, chosen ? chosen->terms() : smallest.terms()),
          .full = full,
          .rows = std::move(rows),
          .best = best,
          .criterion = options.criterion,
          .stopped_early = search.cancelled(),
          .adjustment = describe_adjustment(full.options(), penalties)};
}

}  // namespace detail

template <Scalar T>
BasicLinearModel<T> BasicBestSubsets<T>::fit(const BasicSubset<T>& subset) const {
  return detail::fit_sub_model(full, detail::Scope(full.spec()).find_terms(subset.terms));
}

template <Scalar T>
BasicDataFrame<T> BasicBestSubsets<T>::to_frame() const {
  using Row = BasicSubset<T>;
  BasicDataFrame<T> frame;
  frame.add("size", detail::extract_field(rows, &Row::size));
  frame.add("formula", detail::extract_field(rows, &Row::formula));
  frame.add("rss", detail::extract_field(rows, &Row::rss));
  frame.add("r_squared", detail::extract_field(rows, &Row::r_squared));
  frame.add("adjusted_r_squared", detail::extract_field(rows, &Row::adjusted_r_squared));
  frame.add("cp", detail::extract_field(rows, &Row::cp));
  frame.add("aic", detail::extract_field(rows, &Row::aic));
  frame.add("bic", detail::extract_field(rows, &Row::bic));
  return frame;
}

template <Scalar T>
BasicBestSubsets<T> best_subsets(const std::type_identity_t<BasicFormula<T>>& full,
                                 const BasicDataFrame<T>& data, const SubsetOptions& options) {
  return detail::search_subsets(lm(full, data, options.fit), options);
}

template <Scalar T>
BasicBestSubsets<T> best_subsets(const BasicLinearModel<T>& full, const SubsetOptions& options) {
  detail::require_default_fit_options(options.fit);
  return detail::search_subsets(full, options);
}

MLR_INSTANTIATE(SELECTION, struct BasicBestSubsets<double>);
MLR_INSTANTIATE(SELECTION,
                BestSubsets best_subsets(const Formula&, const DataFrame&, const SubsetOptions&));
MLR_INSTANTIATE(SELECTION, BestSubsets best_subsets(const LinearModel&, const SubsetOptions&));

}  // namespace mlr
