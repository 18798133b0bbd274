#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/random_stream.hpp>
#include <mlr/model/hypotheses/extra_sum_of_squares.hpp>
#include <mlr/resampling/permutation.hpp>
#include <mlr/resampling/whitened_design.hpp>

namespace mlr {
namespace detail {

/// For each coefficient, whether `names` has it or its term.
template <Scalar T>
std::vector<bool> find_tested_columns(const BasicLinearFit<T>& fit,
                                      const std::vector<std::string>& names) {
  const auto& term_of = fit.spec().coding().term_of;
  std::vector<bool> tested(term_of.size());
  for (std::size_t j = 0; j < tested.size(); ++j) tested[j] = names.empty() && term_of[j];
  for (const std::string& name : names) {
    bool is_term = false;
    for (std::size_t j = 0; j < tested.size(); ++j) {
      if (term_of[j] && fit.spec().terms().terms[*term_of[j]].label == name) {
        tested[j] = is_term = true;
      }
    }
    if (!is_term) tested[to_size(fit.coefficient_index(name))] = true;
  }
  if (fit.spec().has_intercept() && tested[0]) {
    throw FitError("permuting leaves the mean as it is, so it cannot test the intercept");
  }
  if (std::ranges::find(tested, true) == tested.end()) {
    throw FitError("the model has no term to test");
  }
  return tested;
}

/// The number of permutations P of the reduced model's residuals e whose F is at least the observed
/// one (Freedman and Lane 1983, "A nonstochastic interpretation of reported significance levels").
/// With Q = [Q1 Q2], where Q1 spans the nuisance columns, F increases with
///
///   |Q2'P e|^2 / (|e|^2 - |Q1'P e|^2).
///
/// `ess` is the observed |Q2'e|^2.
template <Scalar Real>
std::size_t count_extreme_permutations(const WhitenedDesign<Real>& design,
                                       const std::vector<Real>& errors, std::size_t nuisance_rank,
                                       Real ess, const PermutationOptions& options) {
  // Rounding must not break a tie, and data with repeated values have many.
  const Real total = ess + design.solution().rss;
  const Real observed_fraction = ess / total;
  const Real tie_tolerance = Real{1e-9} * total / static_cast<Real>(errors.size());
  std::atomic<std::size_t> count = 0;
  design.project(
      to_size(options.permutations),
      [&](std::size_t replicate, Real* out) {
        RandomStream random(options.seed, replicate);
        shuffle_values<Real>(errors, out, [&](std::size_t n) { return random.draw_index(n); });
      },
      [&](std::size_t /*replicate*/, const Real* effects) {
        Real nuisance_ess = 0;
        Real tested_ess = 0;
        for (std::size_t k = 0; k < design.solution().rank; ++k) {
          (k < nuisance_rank ? nuisance_ess : tested_ess) += effects[k] * effects[k];
        }
        if (tested_ess + tie_tolerance >= observed_fraction * (total - nuisance_ess)) ++count;
      });
  return count;
}

}  // namespace detail

template <Scalar T>
BasicDataFrame<T> BasicPermutationTest<T>::to_frame() const {
  BasicDataFrame<T> frame;
  frame.add("statistic", {statistic}).add("df1", {df1}).add("df2", {df2});
  frame.add("p_value", {p_value}).add("permutations", {permutations});
  return frame;
}

template <Scalar T>
BasicPermutationTest<T> permutation_test(const BasicLinearModel<T>& model,
                                         const PermutationOptions& options) {
  using Real = Working<T>;
  if (options.permutations < 1) {
    detail::throw_error<FitError>({"permutations is ", std::to_string(options.permutations),
                                   ", but a test needs at least 1; 9999 is usual"});
  }
  if (detail::is_robust(model.options())) {
    throw FitError(
        "permuting assumes that the errors are exchangeable, which this model's robust errors do "
        "not; use bootstrap() with Resampling::wild");
  }
  const std::vector<bool> tested = detail::find_tested_columns(model, options.terms);
  const Coding<Real> tested_last = detail::join_columns(
      model.spec().coding(), [&](std::size_t j) { return !tested[j]; }, model.spec().coding(),
      [&](std::size_t j) { return tested[j]; });
  const detail::WhitenedDesign<Real> design(model, tested_last, options.threads);
  const detail::Solution<Real>& solution = design.solution();
  const auto first_tested = detail::to_size(std::ranges::count(tested, false));
  std::vector<Real> errors = design.residuals();
  std::size_t nuisance_rank = 0;
  Real ess = 0;
  for (std::size_t j = 0, k = 0; j < solution.size; ++j) {
    const detail::SolvedColumn<Real>& column = solution.columns[j];
    if (column.aliased()) continue;
    if (j < first_tested) {
      nuisance_rank = ++k;
      continue;
    }
    const Real effect = column.projection * std::sqrt(column.pivot);
    for (std::size_t i = 0; i < errors.size(); ++i) errors[i] += effect * design(i, k);
    ess += column.sequential_sum_of_squares();
    ++k;
  }
  BasicPermutationTest<T> test{.df1 = detail::to_index(solution.rank - nuisance_rank),
                               .df2 = detail::to_index(solution.residual_df()),
                               .permutations = options.permutations};
  const bool varies = ess + solution.rss > solution.negligible_rss;
  if (test.df1 == 0 || test.df2 == 0 || !varies) return test;
  test.statistic = static_cast<T>(detail::quotient(ess / static_cast<Real>(test.df1),
                                                   detail::compute_residual_variance(solution)));
  const std::size_t count =
      detail::count_extreme_permutations(design, errors, nuisance_rank, ess, options);
  test.p_value = static_cast<T>(count + 1) / static_cast<T>(options.permutations + 1);
  return test;
}

MLR_INSTANTIATE(RESAMPLING, struct BasicPermutationTest<double>);
MLR_INSTANTIATE(RESAMPLING,
                PermutationTest permutation_test(const LinearModel&, const PermutationOptions&));

}  // namespace mlr
