#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>

#include <mlr/distributions/distributions.hpp>
#include <mlr/selection/cluster_criteria.hpp>
#include <mlr/selection/options.hpp>
#include <mlr/selection/stepwise/term_effects.hpp>

namespace mlr::detail {

template <Scalar Real>
struct Move {
  std::size_t term = 0;
  bool adds = false;
  TermEffect<Real> effect{};
  Real penalty = 0;  ///< Under clusters, the term's part of the covariance penalty.
};

/// Ranks the moves from one model by a criterion.
template <Scalar Real>
class StepRule {
 public:
  /// `penalty` is the model's covariance penalty, if the criteria are adjusted for clusters.
  StepRule(const StepOptions& options, const Solution<Real>& model,
           std::optional<Real> penalty = {})
      : criterion_(options.criterion),
        alpha_(static_cast<Real>(options.alpha)),
        rows_(static_cast<Real>(model.weight_totals.rows)),
        df_(static_cast<Real>(model.residual_df())),
        rss_(model.rss),
        penalty_(penalty) {}

  /// The index of the best possible move. Of moves that tie, the first is taken.
  std::optional<std::size_t> find_best(std::span<const Move<Real>> moves) const {
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      if (is_possible(moves[i]) && (!best || is_better(moves[i], moves[*best]))) best = i;
    }
    return best;
  }

  bool is_accepted(const Move<Real>& move) const {
    if (gives_perfect_fit(move)) return true;
    if (!is_p_value(criterion_)) return compute_change(move) < -tie_tolerance / rows_;
    return move.adds ? compute_p_value(move) < alpha_ : compute_p_value(move) > alpha_;
  }

  Real compute_f_value(const Move<Real>& move) const {
    return quotient(quotient(move.effect.sum_of_squares, get_df(move)), get_larger_variance(move));
  }

  Real compute_p_value(const Move<Real>& move) const {
    return f_upper_tail(compute_statistic(move), get_tested_df(move), get_larger_df(move));
  }

 private:
  /// The relative difference below which two values tie, so that rounding does not decide.
  static constexpr Real tie_tolerance = Real{1e-9};

  static Real get_df(const Move<Real>& move) { return static_cast<Real>(move.effect.df); }
  static bool is_below(Real a, Real b) { return a < b - tie_tolerance * std::abs(b); }

  Real get_larger_df(const Move<Real>& move) const { return move.adds ? df_ - get_df(move) : df_; }

  Real get_larger_variance(const Move<Real>& move) const {
    return (std::max)(rss_ - (move.adds ? move.effect.sum_of_squares : 0), Real{0}) /
           get_larger_df(move);
  }

  bool is_possible(const Move<Real>& move) const {
    return move.effect.df > 0 && get_larger_df(move) > 0;
  }

  Real get_tested_df(const Move<Real>& move) const {
    return criterion_ == Criterion::coefficient_p_value ? 1 : get_df(move);
  }

  Real compute_statistic(const Move<Real>& move) const {
    if (criterion_ != Criterion::coefficient_p_value) return compute_f_value(move);
    return quotient(
        move.adds ? move.effect.max_coefficient_effect : move.effect.min_coefficient_effect,
        get_larger_variance(move));
  }

  /// The move's change in the criterion, over n; less is better. With primes for the new model,
  ///
  ///   AIC (k = 2), BIC (k = log n):  log(RSS' / RSS) + k (rank' - rank) / n
  ///   adjusted R-squared:            log((RSS' / df') / (RSS / df))
  ///   under clusters:                log((RSS' + k C') / (RSS + k C))
  Real compute_change(const Move<Real>& move) const {
    const Real sign = move.adds ? 1 : -1;
    const Real factor = get_penalty_factor(criterion_, rows_);
    if (penalty_) {
      return std::log1p(sign * (factor * move.penalty - move.effect.sum_of_squares) /
                        (rss_ + factor * *penalty_));
    }
    const Real log_rss_ratio = std::log1p(-sign * move.effect.sum_of_squares / rss_);
    if (criterion_ == Criterion::adjusted_r_squared) {
      return log_rss_ratio - std::log1p(-sign * get_df(move) / df_);
    }
    return log_rss_ratio + sign * factor * get_df(move) / rows_;
  }

  bool gives_perfect_fit(const Move<Real>& move) const {
    return move.adds && move.effect.sum_of_squares >= rss_;
  }

  bool is_better(const Move<Real>& a, const Move<Real>& b) const {
    if (gives_perfect_fit(a) || gives_perfect_fit(b)) {
      return gives_perfect_fit(a) && (!gives_perfect_fit(b) || a.effect.df < b.effect.df);
    }
    if (!is_p_value(criterion_)) return is_below(compute_change(a), compute_change(b));
    return a.adds ? is_more_significant(a, b) : is_more_significant(b, a);
  }

  bool is_more_significant(const Move<Real>& a, const Move<Real>& b) const {
    if (get_tested_df(a) != get_tested_df(b) || get_larger_df(a) != get_larger_df(b)) {
      const Real p_a = compute_p_value(a);
      const Real p_b = compute_p_value(b);
      if (p_a > 0 || p_b > 0) return is_below(p_a, p_b);
    }
    // Where both p-values underflow, it is chiefly this product that decides them.
    return is_below(compute_statistic(b) * get_tested_df(b),
                    compute_statistic(a) * get_tested_df(a));
  }

  Criterion criterion_;
  Real alpha_;
  Real rows_;
  Real df_;
  Real rss_;
  std::optional<Real> penalty_;
};

}  // namespace mlr::detail
