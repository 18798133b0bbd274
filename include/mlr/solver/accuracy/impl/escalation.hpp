#pragma once

#include <cassert>
#include <cstddef>
#include <optional>
#include <type_traits>

#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/solver/accuracy/escalation.hpp>
#include <mlr/solver/gram/recode.hpp>

namespace mlr::detail {

/// The estimate for a solution of double-word or quad-word sums.
template <Scalar Real>
ErrorEstimate<Real> estimate_extended_error(const GramMatrix<Real>& gram,
                                            const Solution<Real>& solution) {
  return estimate_error(solution, solution.arithmetic == Arithmetic::quad_word
                                      ? estimate_quad_word_error(gram.working_error)
                                      : estimate_double_word_error(gram.working_error));
}

/// In a perfect fit, the rounding of the response stands in for the residuals.
template <Scalar Real>
bool coefficients_have_min_digits(const ErrorEstimate<Real>& error,
                                  const Solution<Real>& solution) {
  return error.are_coefficients_within(
      max_reported_error<Real>,
      solution.negligible_rss / static_cast<Real>(solution.weight_totals.rows));
}

/// A sigma of zero needs sums that would have shown residuals of `accepted_error` times the
/// response.
template <Scalar Real>
bool has_min_digits(const ErrorEstimate<Real>& error, const Solution<Real>& solution) {
  if (solution.rss > 0) return error.is_within(max_reported_error<Real>);
  if (!coefficients_have_min_digits(error, solution)) return false;
  if (solution.residual_df() == 0) return true;
  const SolvedColumn<Real>& response = solution.response();
  const Real sum_of_squares = unshift_sum_of_squares(
      response.sum_of_squares, Real{0}, solution.columns[0].sum_of_squares, response.shift);
  return error.rss_error() <= accepted_error<Real> * accepted_error<Real> * sum_of_squares;
}

template <Scalar Real>
bool has_min_digits(const GramMatrix<Real>& gram, const Solution<Real>& solution) {
  return gram.arithmetic != Arithmetic::twice ||
         has_min_digits(estimate_extended_error(gram, solution), solution);
}

template <Scalar Real>
MLR_NOINLINE bool needs_quad_words(const GramMatrix<Real>& gram, const Solution<Real>& solution) {
  if (solution.arithmetic != Arithmetic::twice) return false;
  const bool is_perfect_fit = solution.rss == 0 && solution.residual_df() > 0;
  return (is_perfect_fit && !solution.constant_response) ||
         !estimate_extended_error(gram, solution).is_accurate();
}

template <Scalar Real, SolverFeatures Features>
void GramSolver<Real, Features>::use_arena(Arena& arena) {
  arena.attach(pivot_thresholds_, working_ldlt_, double_word_ldlt_, componentwise_check_,
               reorthogonalization_);
}

template <Scalar Real, SolverFeatures Features>
bool GramSolver<Real, Features>::solve_adaptive(const GramMatrix<Real>& gram,
                                                const ModelColumns<Real>& model, InstructionSet set,
                                                Solution<Real>& solution,
                                                const Reaccumulate<Real>& reaccumulate,
                                                bool may_refine) {
  const GramMatrix<Real>* sums = &gram;
  const auto escalate = [&](Arithmetic arithmetic) {
    sums = (*reaccumulate)(arithmetic);
    if (sums != nullptr) solve(*sums, model, set, solution, Reorthogonalize::always);
    return sums != nullptr;
  };
  solve(gram, model, set, solution, Reorthogonalize::if_needed);
  if (reaccumulate && gram.arithmetic == Arithmetic::working) {
    const ErrorEstimate<Real> error = estimate_error(solution, gram.working_error);
    if (error.meets_tolerance() || check_componentwise(gram, model, solution, error)) return true;
    if (may_refine && error.is_refinable(solution)) {
      return (*reaccumulate)(Arithmetic::refined) != nullptr;
    }
    if (!escalate(Arithmetic::twice)) return false;
  }
  if (reaccumulate && !sums->has_quad_words()) {
    if (!needs_quad_words(*sums, solution)) return true;
    if (!escalate(Arithmetic::quad_word)) return false;
  }
  return has_min_digits(*sums, solution);
}

template <Scalar Real, SolverFeatures Features>
bool GramSolver<Real, Features>::check_componentwise(const GramMatrix<Real>& gram,
                                                     const ModelColumns<Real>& model,
                                                     const Solution<Real>& solution,
                                                     const ErrorEstimate<Real>& error) {
  if (!error.needs_componentwise_check()) return false;
  if constexpr (Features.formulas) {
    if (model.map != nullptr)
      return componentwise_check_.meets_tolerance(recode(gram, *model.map), solution, error);
  }
  return componentwise_check_.meets_tolerance(gram, solution, error);
}

template <Scalar Real, SolverFeatures Features>
MLR_NOINLINE void GramSolver<Real, Features>::solve(const GramMatrix<Real>& gram,
                                                    const ModelColumns<Real>& model,
                                                    InstructionSet set, Solution<Real>& solution,
                                                    Reorthogonalize when) {
  const auto should_reorthogonalize = [&] {
    return gram.has_quad_words() && when != Reorthogonalize::never &&
           (when == Reorthogonalize::always || needs_quad_words(gram, solution));
  };
  const auto factorize_dense = [&](const GramMatrix<Real>& columns, const RankRule<Real>& rule) {
    gram.arithmetic == Arithmetic::working
        ? working_ldlt_.factorize(columns, rule, set, solution)
        : double_word_ldlt_.factorize(columns, rule, set, solution);
  };
  const RankRule<Real> rule = make_rank_rule(gram, model, pivot_thresholds_);
  assert(Features.formulas || model.map == nullptr);
  if (!Features.formulas || model.map == nullptr || model.map->is_identity(gram.size())) {
    factorize_dense(gram, rule);
  } else if constexpr (Features.formulas) {
    const ColumnRange block = model.may_absorb ? gram.diagonal() : ColumnRange{};
    if (const std::optional<ColumnRange> levels = find_absorbable_columns(*model.map, block)) {
      Absorption<Real> absorption(gram, *model.map, *levels, set, double_word_ldlt_);
      absorption.solve(rule, solution);
      if (should_reorthogonalize()) {
        absorption.reorthogonalize(model.data_epsilon, reorthogonalization_, solution);
      }
      return;
    }
    factorize_dense(recode(gram, *model.map), rule);
  }
  if (!should_reorthogonalize()) return;
  reorthogonalization_.set_first_solution(gram, model.map, solution);
  reorthogonalization_.correct_solution(model.data_epsilon, set, double_word_ldlt_, solution);
}

template <Scalar Real>
Solution<Real> solve_normal_equations(const GramMatrix<Real>& gram, const ModelColumns<Real>& model,
                                      InstructionSet set) {
  Solution<Real> solution;
  GramSolver<Real> solver;
  solver.solve(gram, model, set, solution);
  return solution;
}

template <Scalar Real>
Solution<Real> solve_adaptive(const GramMatrix<Real>& gram, const ModelColumns<Real>& model,
                              InstructionSet set,
                              const std::type_identity_t<Reaccumulate<Real>>& reaccumulate) {
  Solution<Real> solution;
  GramSolver<Real> solver;
  solver.solve_adaptive(gram, model, set, solution, reaccumulate);
  return solution;
}

template <Scalar Real>
void require_min_digits(const GramMatrix<Real>& gram, const Solution<Real>& solution) {
  if (has_min_digits(gram, solution)) return;
  throw FitError(
      "the solution would have fewer than 6 correct digits: its columns are too nearly collinear, "
      "or its residuals too small, for the precision of the stored cross-products; center the "
      "predictors, or fit the rows again with lm or with lm_csv on a file");
}

template <Scalar Real>
void withhold_inaccurate_results(Solution<Real>& solution) {
  const ErrorEstimate<Real> error =
      estimate_error(solution, estimate_update_error<Real>(solution.weight_totals.rows));
  if (has_min_digits(error, solution)) return;
  if (!coefficients_have_min_digits(error, solution)) solution.clear(solution.size);
  solution.rss = missing<Real>;
}

template <Scalar Real>
bool has_double_word_margin(const GramMatrix<Real>& gram, const Solution<Real>& solution,
                            double margin) {
  for (std::size_t j = 0; j < solution.size; ++j) {
    const SolvedColumn<Real>& column = solution.columns[j];
    if (column.aliased() && (column.sum_of_squares != 0 || column.shift != 0)) return false;
  }
  return solution.rss > 0 &&
         estimate_extended_error(gram, solution).is_within(accepted_error<Real> / margin);
}

MLR_INSTANTIATE(SOLVER, class GramSolver<double>);
MLR_INSTANTIATE(SOLVER, Solution<double> solve_adaptive(const GramMatrix<double>&,
                                                        const ModelColumns<double>&, InstructionSet,
                                                        const Reaccumulate<double>&));
MLR_INSTANTIATE(SOLVER, Solution<double> solve_normal_equations(const GramMatrix<double>&,
                                                                const ModelColumns<double>&,
                                                                InstructionSet));
MLR_INSTANTIATE(SOLVER,
                void require_min_digits(const GramMatrix<double>&, const Solution<double>&));
MLR_INSTANTIATE(SOLVER, void withhold_inaccurate_results(Solution<double>&));

}  // namespace mlr::detail
