#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <mlr/core/function_ref.hpp>
#include <mlr/core/memory.hpp>
#include <mlr/solver/accuracy/reorthogonalization.hpp>
#include <mlr/solver/factorization/ldlt.hpp>
#include <mlr/solver/factorization/solution.hpp>
#include <mlr/solver/gram/column_map.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/gram/level_batch.hpp>
#include <mlr/solver/gram/recode.hpp>
#include <mlr/solver/limits.hpp>

namespace mlr::detail {

/// The raw columns of the largest factor that `is_eligible`, if it has at least
/// `min_absorbed_levels`: the diagonal block of a GramMatrix. Throws FitError if that matrix would
/// exceed a limit even so.
template <std::predicate<ColumnRange> IsEligible>
ColumnRange choose_diagonal_block(const TileLayout& layout, IsEligible is_eligible) {
  ColumnRange largest;
  layout.for_each_column([&](std::size_t j, ColumnRange raw) {
    if (raw.count >= min_absorbed_levels && raw.count > largest.count &&
        !layout.indicator_blocks[j - layout.dense].has_values && is_eligible(raw)) {
      largest = raw;
    }
  });
  const std::size_t others = layout.raw_columns() - largest.count;
  require_dense_columns(others);
  require_cells(largest.count, others);
  return largest;
}

/// The consecutive columns of a model that are single levels of the diagonal `block`. Nothing if
/// the model does not use the block, or combines its levels by other contrasts.
template <Scalar Real>
MLR_NOINLINE std::optional<ColumnRange> find_absorbable_columns(const ColumnMap<Real>& map,
                                                                ColumnRange block) {
  ColumnRange levels;
  const auto is_level = [&](const auto& entry) { return block.holds(entry.source); };
  for (std::size_t j = 0; j < map.size() && block.count > 0; ++j) {
    const auto entries = map[j];
    if (std::ranges::none_of(entries, is_level)) continue;
    if (entries.size() != 1 || entries[0].weight != 1) return std::nullopt;
    if (levels.count == 0) levels.first = j;
    if (j != levels.first + levels.count++) return std::nullopt;
    if (levels.count > 1 && entries[0].source <= map[j - 1][0].source) return std::nullopt;
  }
  return levels.count > 0 ? std::optional(levels) : std::nullopt;
}

/// Solves a model with a factor of many levels by a Schur complement: the within transformation of
/// Frisch and Waugh 1933 and Lovell 1963.
///
/// Let F be the factor's dummies and Z the other columns, with the response. Then
///
///     G = | N   B |      N = F'F,  B = F'Z,  C = Z'Z,
///         | B'  C |
///
/// where N is diagonal, so the dummies are eliminated at a cost proportional to their number:
///
///     S = C - B' N^-1 B,    W S W' = D,    a = N^-1 B c.
///
/// S is the Gram matrix of Z centred within the levels, and N^-1 B holds the level means. The last
/// row c of W gives the coefficients of Z, and a those of the dummies.
///
/// Aliasing and sequential sums of squares depend on the column order, in which the dummies are not
/// first. They are restored from a second factorization, of C.
template <Scalar Real>
class Absorption {
 public:
  using Word = DoubleWord<Real>;

  /// `levels` is from `find_absorbable_columns`. The references must outlive this.
  MLR_COLD Absorption(const GramMatrix<Real>& raw, const ColumnMap<Real>& map, ColumnRange levels,
                      InstructionSet set, LdltFactorization<Word>& ldlt)
      : raw_(raw),
        map_(map),
        levels_(levels),
        set_(set),
        ldlt_(ldlt),
        other_map_(remove_columns(map, levels)),
        others_(recode(raw, other_map_)),
        batch_(raw, other_map_, others_.scaling, set) {
    factor_->columns = levels;
    factor_->means = make_large_vector(levels.count * others_.size(), Real{0});
  }
  Absorption(const Absorption&) = delete;
  Absorption& operator=(const Absorption&) = delete;
  MLR_COLD ~Absorption() = default;

  /// `rule.pivot_thresholds` has one entry for each of the model's columns.
  MLR_COLD void solve(RankRule<Real> rule, Solution<Real>& solution) {
    assert(rule.pivot_thresholds.size() == map_.size());
    Buffer<Real> thresholds;
    thresholds.resize(others_.size());
    for (std::size_t k = 0; k < others_.size(); ++k) {
      thresholds[k] = rule.pivot_thresholds[get_model_column(k)];
    }
    rule.absorbed = levels_;
    rule.before_absorption = &others_;
    // An earlier column that is barely above its rounding may fall below it within the levels,
    // with no one dummy as the cause. It is then aliased in both solutions.
    for (bool is_consistent = false; !is_consistent;) {
      solve_with_and_without_levels(rule, thresholds);
      is_consistent = true;
      for (std::size_t j = 0; j < levels_.first; ++j) {
        if (!is_aliased_by_levels(j)) continue;
        thresholds[j] = aliased_threshold<Real>;
        is_consistent = false;
      }
    }
    assemble(solution);
  }

  /// Corrects the result of `solve`, which needs quad-word sums. It is left as it is if either
  /// factorization would change its rank.
  MLR_COLD void reorthogonalize(Real data_epsilon, Reorthogonalization<Real>& workspace,
                                Solution<Real>& solution) {
    const auto get_sequential = [&](std::size_t k) {
      return workspace.get_sequential_sum_of_squares(k);
    };
    workspace.set_first_solution(raw_, &other_map_, without_levels_);
    if (!workspace.correct_solution(data_epsilon, set_, ldlt_, without_levels_)) return;
    rss_without_levels_ = get_residual_sums(without_levels_, get_sequential);

    // Each row of W is centred within the levels.
    Solution<Real>& within = factor_->within;
    workspace.set_first_solution(raw_, &other_map_, within);
    std::fill_n(low_words_.data(), within.size * within.stride(), Real{0});
    for_each_batch([&] {
      batch_.combine({within.inverse_factor.data(), low_words_.data()}, within.stride());
      for (std::size_t k = 0; k <= within.size; ++k) {
        if (k < within.size && within.columns[k].aliased()) continue;
        for (std::size_t i = 0; i < batch_.count(); ++i) {
          workspace.add_factor(k, get_raw_column(batch_.level(i)), -batch_.combined_mean(k, i));
        }
      }
    });
    if (!workspace.correct_solution(data_epsilon, set_, ldlt_, within, low_words_.data())) return;
    rss_within_ = get_residual_sums(within, get_sequential);
    assemble(solution);
  }

 private:
  using AliasedLevel = typename AbsorbedFactor<Real>::AliasedLevel;

  /// Residual sums of squares, whose differences with and without the levels may cancel.
  struct ResidualSums {
    Word after_all;      ///< Of the other columns.
    Word after_earlier;  ///< Those that come before the factor.
  };

  static ColumnMap<Real> remove_columns(const ColumnMap<Real>& map, ColumnRange removed) {
    ColumnMap<Real> rest;
    for (std::size_t j = 0; j < map.size(); ++j) {
      if (!removed.holds(j)) rest.add(map[j]);
    }
    return rest;
  }

  std::size_t get_model_column(std::size_t other) const {
    return other < levels_.first ? other : other + levels_.count;
  }
  std::size_t get_raw_column(std::size_t level) const {
    return map_[levels_.first + level][0].source;
  }

  /// An entry of N.
  MLR_NOINLINE Real get_level_total(std::size_t level) const {
    return raw_(get_raw_column(level), get_raw_column(level)).hi;
  }

  bool is_aliased_by_levels(std::size_t j) const {
    return factor_->within.columns[j].aliased() && !without_levels_.columns[j].aliased();
  }

  /// `ldlt_` must hold the last factorization for `solution`.
  MLR_COLD ResidualSums get_residual_sums(const Solution<Real>& solution,
                                          FunctionRef<Word(std::size_t)> get_sequential) const {
    const Word rss = solution.rss > 0 ? ldlt_.pivot(solution.size) : Word();
    ResidualSums sums{rss, rss};
    for (std::size_t k = levels_.first; k < solution.size; ++k)
      sums.after_earlier += get_sequential(k);
    return sums;
  }

  /// Calls `visit` with each batch of the kept levels in `batch_`.
  MLR_NOINLINE void for_each_batch(FunctionRef<void()> visit) {
    for (std::size_t l = 0; l < levels_.count; ++l) {
      if (is_kept_[l]) batch_.add(l, get_raw_column(l));
      if (!batch_.is_full() && (l + 1 < levels_.count || batch_.count() == 0)) continue;
      visit();
      batch_.clear();
    }
  }

  void solve_with_and_without_levels(RankRule<Real> rule, Buffer<Real> thresholds) {
    rule.pivot_thresholds = {thresholds.data(), others_.size()};
    is_kept_.assign_zeros(levels_.count);
    factor_->aliased_levels.clear();
    rss_without_levels_ = factorize_complement(rule, without_levels_);
    for (std::size_t j = 0; j < levels_.first; ++j) {
      if (without_levels_.columns[j].aliased()) thresholds[j] = aliased_threshold<Real>;
    }
    for (std::size_t l = 0; l < levels_.count; ++l) is_kept_[l] = get_level_total(l) > 0;
    rss_within_ = factorize_complement(rule, factor_->within);
    drop_aliased_levels(thresholds, rule.data_epsilon);
    if (!factor_->aliased_levels.empty()) rss_within_ = factorize_complement(rule, factor_->within);
  }

  /// Forms S for the levels that are kept.
  MLR_NOINLINE void compute_complement(GramMatrix<Real>& complement) {
    const std::size_t size = others_.size();
    const std::size_t stride = round_up(size, widest_vector);
    NumberArray<Word> sums;
    sums.assign_zeros(size * stride);
    for_each_stored(others_,
                    [&](std::size_t i, std::size_t j) { sums.set(i * stride + j, others_(i, j)); });
    complement = others_;
    for_each_batch([&] {
      batch_.update_schur_complement(sums.data(), factor_->means.data());
      complement.weight_totals.rows -= batch_.count();
    });
    for_each_stored(
        others_, [&](std::size_t i, std::size_t j) { complement.set(i, j, sums[i * stride + j]); });
  }

  MLR_COLD ResidualSums factorize_complement(const RankRule<Real>& rule, Solution<Real>& solution) {
    GramMatrix<Real> complement;
    compute_complement(complement);
    ldlt_.factorize(complement, rule, set_, solution);
    const std::size_t count = others_.size() * solution.stride();
    low_words_.resize(count);
    std::copy_n(ldlt_.get_inverse_factor_row(0).lo, count, low_words_.data());
    return get_residual_sums(solution,
                             [&](std::size_t k) { return ldlt_.get_sequential_sum_of_squares(k); });
  }

  /// A column before the factor may be constant within levels. In column order it is kept and a
  /// dummy is aliased: the last one whose term in the dependency exceeds the column's threshold and
  /// the rounding of the data. This finds those dummies, by Gauss-Jordan elimination on the
  /// dependencies, and clears the thresholds of such columns.
  void drop_aliased_levels(Buffer<Real>& thresholds, Real data_epsilon) {
    std::vector<AliasedLevel>& dependencies = factor_->aliased_levels;
    dependencies.clear();
    Real min_fraction = 1024 * epsilon<Real>;
    for (std::size_t j = 0; j < levels_.first; ++j) {
      if (!is_aliased_by_levels(j)) continue;
      std::vector<Real>& weights = dependencies.emplace_back().weights;
      weights.resize(others_.size());
      Real noise = root(std::exchange(thresholds[j], 0));
      for (std::size_t k = 0; k <= j; ++k) {
        weights[k] = factor_->within.inverse_factor_at(j, k);
        if (k > 0)
          noise +=
              4 * data_epsilon * std::abs(weights[k]) * root(others_.unshifted_sum_of_squares(k));
      }
      min_fraction = (std::max)(min_fraction, noise / sum_term_norms(weights));
    }
    const std::size_t count = dependencies.size();
    std::size_t dropped = 0;
    for (std::size_t l = levels_.count; l-- > 0 && dropped < count;) {
      if (!is_kept_[l]) continue;
      std::size_t best = dropped;
      for (std::size_t d = dropped + 1; d < count; ++d) {
        if (get_level_fraction(dependencies[d], l) > get_level_fraction(dependencies[best], l))
          best = d;
      }
      if (get_level_fraction(dependencies[best], l) < min_fraction) continue;
      dependencies[dropped].weights.swap(dependencies[best].weights);
      dependencies[dropped].level = l;
      is_kept_[l] = false;
      std::vector<Real>& pivot_row = dependencies[dropped++].weights;
      const Real pivot = factor_->level_weight(pivot_row.data(), l);
      for (Real& weight : pivot_row) weight /= pivot;
      for (AliasedLevel& other : dependencies) {
        const Real multiple =
            &other.weights == &pivot_row ? 0 : factor_->level_weight(other.weights.data(), l);
        for (std::size_t k = 0; k < pivot_row.size(); ++k)
          other.weights[k] -= multiple * pivot_row[k];
      }
    }
    dependencies.resize(dropped);
  }

  MLR_NOINLINE Real sum_term_norms(const std::vector<Real>& weights) const {
    Real sum = 0;
    for (std::size_t k = 0; k < weights.size(); ++k) {
      sum += std::abs(weights[k]) * root(others_(k, k).hi);
    }
    return sum;
  }

  /// The norm of a level's term in a dependency, relative to the other columns' terms.
  MLR_NOINLINE Real get_level_fraction(const AliasedLevel& dependency, std::size_t level) const {
    return std::abs(factor_->level_weight(dependency.weights.data(), level)) *
           root(get_level_total(level)) / sum_term_norms(dependency.weights);
  }

  /// Writes the solution of the whole model, in its column order.
  MLR_COLD void assemble(Solution<Real>& solution) {
    const Solution<Real>& within = factor_->within;
    static_cast<SolutionTotals<Real>&>(solution) = within;
    solution.size = map_.size() - 1;
    solution.weight_totals = raw_.weight_totals;
    solution.rank += raw_.weight_totals.rows - within.weight_totals.rows;
    solution.columns.assign_zeros(map_.size());
    solution.inverse_factor.resize(0);
    solution.residual_low_words.assign_zeros(map_.size());
    solution.ess = without_levels_.ess + (rss_without_levels_.after_all - rss_within_.after_all).hi;
    solution.constant_response = without_levels_.constant_response;
    for (std::size_t k = 0; k <= within.size; ++k) {
      SolvedColumn<Real>& column = solution.columns[get_model_column(k)] = within.columns[k];
      solution.residual_low_words[get_model_column(k)] = within.residual_low_words[k];
      if (k < levels_.first && !column.aliased()) {
        column.pivot = without_levels_.columns[k].pivot;
        column.projection = without_levels_.columns[k].projection;
      }
    }
    solve_levels(solution);
    for (const AliasedLevel& dummy : factor_->aliased_levels) {
      solution.columns[levels_.first + dummy.level].constant_weight = unshift_constant_weight(
          others_.size(), [&](std::size_t k) { return dummy.weights[k]; },
          [&](std::size_t k) { return others_.shift(k); });
    }
    // The factor's sequential sum of squares is known only as a whole. Its first dummy carries it.
    for (std::size_t l = 0; l < levels_.count; ++l) {
      if (!is_kept_[l]) continue;
      SolvedColumn<Real>& column = solution.columns[levels_.first + l];
      const Real sum = (rss_without_levels_.after_earlier - rss_within_.after_earlier).hi;
      column.projection = root((std::max)(sum, Real{0}) * column.inverse_pivot);
      break;
    }
    solution.absorbed = factor_;
  }

  /// Computes a, and its variances: the diagonal of N^-1 + N^-1 B W' D^-1 W B' N^-1.
  MLR_NOINLINE void solve_levels(Solution<Real>& solution) {
    const Solution<Real>& within = factor_->within;
    for (std::size_t l = 0; l < levels_.count; ++l) {
      SolvedColumn<Real>& column = solution.columns[levels_.first + l];
      column.scale = raw_.scale(get_raw_column(l));
      column.sum_of_squares = get_level_total(l);
    }
    for_each_batch([&] {
      batch_.combine({within.inverse_factor.data(), low_words_.data()}, within.stride());
      for (std::size_t i = 0; i < batch_.count(); ++i) {
        const std::size_t j = levels_.first + batch_.level(i);
        SolvedColumn<Real>& column = solution.columns[j];
        const Word estimate = batch_.combined_mean(within.size, i);
        column.estimate = estimate.hi;
        solution.residual_low_words[j] = -estimate.lo;
        column.pivot = column.sum_of_squares;
        column.unit_variance = column.inverse_pivot = 1 / column.sum_of_squares;
        for (std::size_t k = 0; k < within.size; ++k) {
          const Real weight = batch_.combined_sum(k, i).hi * column.inverse_pivot;
          column.unit_variance += weight * within.columns[k].inverse_pivot * weight;
        }
      }
    });
  }

  const GramMatrix<Real>& raw_;
  const ColumnMap<Real>& map_;
  ColumnRange levels_;
  InstructionSet set_;
  LdltFactorization<Word>& ldlt_;
  ColumnMap<Real> other_map_;
  GramMatrix<Real> others_;  ///< C.
  LevelBatch<Real> batch_;
  Buffer<bool> is_kept_;  ///< For each level: it has rows, and is not aliased.
  Solution<Real> without_levels_;
  ResidualSums rss_without_levels_;
  ResidualSums rss_within_;
  Buffer<Real> low_words_;  ///< Of the W in `factor_`.
  std::shared_ptr<AbsorbedFactor<Real>> factor_ = std::make_shared<AbsorbedFactor<Real>>();
};

}  // namespace mlr::detail
