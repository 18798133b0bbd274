#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <type_traits>
#include <unordered_set>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/model/hypotheses/information_criterion.hpp>
#include <mlr/selection/cluster_criteria.hpp>
#include <mlr/selection/scope.hpp>
#include <mlr/selection/stepwise/step.hpp>
#include <mlr/selection/stepwise/step_rule.hpp>
#include <mlr/selection/stepwise/term_effects.hpp>
#include <mlr/selection/stepwise/term_penalties.hpp>
#include <mlr/selection/sub_model.hpp>

namespace mlr {
namespace detail {

/// Stepwise selection (Efroymson 1960, "Multiple regression analysis"): makes the best single move
/// until the criterion accepts none. The full model and the options must outlive this.
template <Scalar T>
class StepSearch {
 public:
  using Real = Working<T>;

  StepSearch(const BasicLinearModel<T>& full, const StepOptions& options)
      : full_(full),
        options_(options),
        scope_(full.spec()),
        forced_(scope_.find_terms(options.forced)),
        rounded_gram_(round_gram_for_search(full)),
        penalties_(make_search_penalties(full)),
        model_(solve_terms(get_start_terms())),
        penalty_(compute_penalty(model_)) {
    if (model_.df_residual() == 0 && model_.terms() != forced_) {
      throw_error<FitError>({"the first model has ", to_size(model_.coefficients().size()),
                             " coefficients for ", to_size(model_.nobs()),
                             (" rows, so no error is left to judge a term by; use "
                              "Direction::forward, or name fewer terms in .start")});
    }
    if (options.direction == Direction::backward) return;
    additions_.emplace(full, scope_);
    if (penalties_) add_penalties_.emplace(full, *penalties_);
  }

  BasicStepResult<T> search() && {
    BasicStepTrace<T> trace{.direction = options_.direction,
                            .criterion = options_.criterion,
                            .alpha = options_.alpha,
                            .start_formula = format_formula(),
                            .nobs = full_.nobs(),
                            .dropped_as_missing = full_.dropped_as_missing(),
                            .start = add_statistics({}, model_, penalty_),
                            .adjustment = describe_adjustment(full_.options(), penalties_)};
    while (std::optional<SolvedMove> next = find_next_move()) {
      trace.stopped_early = !should_continue(trace.size());
      if (trace.stopped_early) break;
      trace.moves.push_back(describe_move(*next));
      visited_.insert(model_.terms());
      model_ = std::move(next->model);
      penalty_ = next->penalty;
    }
    if (rejected_ && !trace.stopped_early) trace.rejected = describe_move(solve_move(*rejected_));
    trace.final_formula = format_formula();
    return {fit_sub_model(full_, model_.terms()), std::move(trace)};
  }

 private:
  struct SolvedMove {
    Move<Real> move;
    SubFit<T> model;
    std::optional<Real> penalty;  ///< Of `model`.
  };

  std::optional<Real> compute_penalty(const SubFit<T>& model) const {
    if (!penalties_) return std::nullopt;
    return penalties_->compute_penalty(model.coding(), Access::solution(model));
  }

  SubFit<T> solve_terms(TermSet terms) const {
    return {full_, std::move(terms),
            rounded_gram_ ? *rounded_gram_ : Access::statistics(full_).gram};
  }

  TermSet get_start_terms() const {
    if (!options_.start) {
      return options_.direction == Direction::forward ? forced_ : TermSet(scope_.size(), true);
    }
    TermSet terms = scope_.find_terms(*options_.start);
    for (const std::size_t t : list_indices(forced_)) terms[t] = true;
    return terms;
  }

  std::string format_formula() const {
    return formula_text(full_.spec().terms(), list_indices(model_.terms()));
  }

  bool should_continue(std::size_t step_count) const {
    if (step_count == options_.max_steps) return false;
    const double fraction = static_cast<double>(step_count) / static_cast<double>(scope_.size());
    return !options_.progress || options_.progress({step_count, (std::min)(fraction, 1.0)});
  }

  bool is_perfect() const { return Access::solution(model_).rss == 0; }

  /// The terms that may enter, or that may leave. No move leads back to an earlier model.
  std::vector<std::size_t> find_movable_terms(bool adds) const {
    if (options_.direction == (adds ? Direction::backward : Direction::forward)) return {};
    std::vector<std::size_t> terms;
    TermSet trial = model_.terms();
    for (std::size_t t = 0; t < scope_.size(); ++t) {
      if (trial[t] == adds || forced_[t] || !scope_.can_toggle(trial, t)) continue;
      trial[t] = adds;
      // Only a search in both directions can return to a model.
      if (options_.direction != Direction::both || !visited_.contains(trial)) terms.push_back(t);
      trial[t] = !adds;
    }
    return terms;
  }

  SolvedMove solve_move(std::size_t term) const {
    SubFit<T> next = solve_terms(toggle_term(model_.terms(), term));
    const bool adds = next.terms()[term];
    const TermEffect<Real> effect =
        adds ? compute_effect(model_, next, term) : compute_effect(next, model_, term);
    const std::optional<Real> penalty = compute_penalty(next);
    return {{term, adds, effect, std::abs(penalty.value_or(0) - penalty_.value_or(0))},
            std::move(next),
            penalty};
  }

  std::optional<SolvedMove> find_next_move() {
    rejected_.reset();
    std::vector<Move<Real>> moves;
    if (std::optional<SolvedMove> redundant = list_drops(moves)) return redundant;
    if (is_perfect()) return std::nullopt;
    // P-values for leaving and for entering cannot be compared, so leaving comes first.
    if (is_p_value(options_.criterion)) {
      if (std::optional<SolvedMove> drop = choose_move(std::exchange(moves, {}))) return drop;
    }
    list_additions(moves);
    return choose_move(std::move(moves));
  }

  /// Lists the drops in `moves`, or returns the last term whose drop leaves RSS unchanged, which is
  /// dropped under any criterion.
  std::optional<SolvedMove> list_drops(std::vector<Move<Real>>& moves) const {
    const InstructionSet set = Access::statistics(full_).instruction_set();
    const DropEffects<T> drops(model_);
    const Real negligible_rss = is_perfect() ? 16 * Access::solution(model_).negligible_rss : -1;
    const std::vector<std::size_t> terms = find_movable_terms(/*adds=*/false);
    moves.resize(terms.size());
    const Matrix<Real> covariance =
        penalties_ && !terms.empty()
            ? penalties_->restrict_covariance(model_.coding(), Access::solution(model_))
            : Matrix<Real>();
    for (std::size_t i = terms.size(); i-- > 0;) {
      const auto effect =
          scope_.changes_coding(terms[i]) ? std::nullopt : drops.estimate_effect(terms[i]);
      if (effect && effect->sum_of_squares > negligible_rss) {
        moves[i] = {terms[i], false, *effect,
                    penalties_
                        ? sum_variances(orthonormalize(drops.get_directions(terms[i])).directions,
                                        covariance, set)
                        : 0};
        continue;
      }
      SolvedMove solved = solve_move(terms[i]);
      if (solved.move.effect.df == 0 || Access::solution(solved.model).rss == 0) return solved;
      moves[i] = solved.move;
    }
    return std::nullopt;
  }

  void list_additions(std::vector<Move<Real>>& moves) {
    const std::vector<std::size_t> terms = find_movable_terms(/*adds=*/true);
    if (terms.empty() || !additions_) return;
    const auto effects = additions_->estimate_effects(model_, terms);
    if (add_penalties_) add_penalties_->set_model(model_);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (!effects[i]) {
        moves.push_back(solve_move(terms[i]).move);
        continue;
      }
      moves.push_back(
          {terms[i], true, *effects[i],
           add_penalties_ ? add_penalties_->compute_penalty(scope_.columns(terms[i])) : 0});
    }
  }

  /// The solver's rank overrides the estimated one, so a move is chosen again if they differ.
  std::optional<SolvedMove> choose_move(std::vector<Move<Real>> moves) {
    const StepRule<Real> rule(options_, Access::solution(model_), penalty_);
    while (const std::optional<std::size_t> best = rule.find_best(moves)) {
      if (!rule.is_accepted(moves[*best])) {
        if (!rejected_) rejected_ = moves[*best].term;
        break;
      }
      SolvedMove solved = solve_move(moves[*best].term);
      if (solved.move.effect.df == moves[*best].effect.df) return solved;
      moves[*best] = solved.move;
    }
    return std::nullopt;
  }

  BasicStep<T> describe_move(const SolvedMove& next) const {
    BasicStep<T> step{.action = next.move.adds ? StepAction::add : StepAction::drop,
                      .term = scope_.label(next.move.term),
                      .df = to_index(next.move.effect.df)};
    if (step.df > 0 && !is_robust(full_.options())) {
      const StepRule<Real> rule(options_, Access::solution(model_));
      step.f_value = static_cast<T>(rule.compute_f_value(next.move));
      step.p_value = static_cast<T>(rule.compute_p_value(next.move));
    }
    return add_statistics(std::move(step), next.model, next.penalty);
  }

  BasicStep<T> add_statistics(BasicStep<T> step, const SubFit<T>& model,
                              std::optional<Real> covariance_penalty) const {
    step.df_residual = model.df_residual();
    step.rss = model.rss();
    const Solution<Real>& solution = Access::solution(model);
    const auto criterion = [&](Real penalty) {
      return static_cast<T>(
          compute_information_criterion(solution, solution.rank, solution.rss, penalty));
    };
    step.aic = criterion(2);
    step.bic = criterion(std::log(static_cast<Real>(model.nobs())));
    step.adjusted_r_squared = model.adjusted_r_squared();
    if (penalties_ && covariance_penalty)
      adjust_criteria(step, solution, *covariance_penalty, *penalties_);
    return step;
  }

  const BasicLinearModel<T>& full_;
  const StepOptions& options_;
  Scope scope_;
  TermSet forced_;
  std::optional<GramMatrix<Real>> rounded_gram_;
  std::optional<CovariancePenalty<T>> penalties_;
  SubFit<T> model_;
  std::optional<Real> penalty_;          ///< The covariance penalty of `model_`, under clusters.
  std::optional<std::size_t> rejected_;  ///< The term of the best rejected move.
  std::optional<AddEffects<T>> additions_;
  std::optional<AddPenalties<T>> add_penalties_;
  std::unordered_set<TermSet> visited_;  ///< The earlier models.
};

}  // namespace detail

template <Scalar T>
BasicStepResult<T> step(const std::type_identity_t<BasicFormula<T>>& full,
                        const BasicDataFrame<T>& data, const StepOptions& options) {
  detail::validate_step_options(options, options.fit);
  return detail::StepSearch<T>(BasicLinearModel<T>(full, data, options.fit), options).search();
}

template <Scalar T>
BasicStepResult<T> step(const BasicLinearModel<T>& full, const StepOptions& options) {
  detail::require_default_fit_options(options.fit);
  detail::validate_step_options(options, full.options());
  return detail::StepSearch<T>(full, options).search();
}

MLR_INSTANTIATE(SELECTION, StepResult step(const Formula&, const DataFrame&, const StepOptions&));
MLR_INSTANTIATE(SELECTION, StepResult step(const LinearModel&, const StepOptions&));

}  // namespace mlr
