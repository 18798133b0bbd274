#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/inference/orthonormal_set.hpp>
#include <mlr/model/hypotheses/dependencies.hpp>
#include <mlr/model/hypotheses/extra_sum_of_squares.hpp>
#include <mlr/model/linear_fit.hpp>

namespace mlr::detail {

/// The restriction that removes a term's columns from a model, without solving the smaller model.
///
/// A coefficient's whitened direction is orthogonal to every other column that is not aliased. So
/// the directions of a term span what only that term explains, minus whatever aliased columns can
/// explain instead.
template <Scalar T>
class TermRestrictions {
 public:
  using Real = Working<T>;

  /// The arguments must outlive this.
  TermRestrictions(const SufficientStatistics<T>& statistics, const Coding<Real>& coding,
                   const Solution<Real>& solution)
      : statistics_(statistics),
        coding_(coding),
        solution_(solution),
        dependencies_(find_dependencies(statistics, coding, solution)),
        is_robust_(is_robust(statistics.options)) {
    if (estimate_error(solution, 0).whitening_error() > accepted_error<Real>) max_directions_ = 1;
  }

  explicit TermRestrictions(const BasicLinearFit<T>& fit)
      : TermRestrictions(Access::statistics(fit), fit.spec().coding(), Access::solution(fit)) {}

  /// Drops `term` (the intercept if it is empty) from a model that lacks the terms `absent`.
  Restriction<Real> drop_term(std::optional<std::size_t> term,
                              std::span<const std::size_t> absent = {}) const {
    return drop_columns([&](std::size_t j) { return coding_.term_of[j] == term; },
                        [&](std::size_t j) { return is_in_terms(j, absent); });
  }

  /// Drops several terms at once. Lists of terms are in ascending order.
  Restriction<Real> drop_terms(std::span<const std::size_t> terms) const {
    return drop_columns([&](std::size_t j) { return is_in_terms(j, terms); },
                        [](std::size_t) { return false; });
  }

 private:
  /// Above the noise of a column that is a rounded copy of others.
  static constexpr Real min_angle = 1e-6;

  bool is_in_terms(std::size_t column, std::span<const std::size_t> terms) const {
    return coding_.term_of[column] && std::ranges::binary_search(terms, *coding_.term_of[column]);
  }

  template <std::predicate<std::size_t> Tested, std::predicate<std::size_t> Absent>
  Restriction<Real> drop_columns(Tested is_tested, Absent is_absent) const {
    std::size_t width = 0;
    for (std::size_t j = 0; j < solution_.size; ++j) width += is_tested(j) || is_absent(j) ? 1 : 0;
    if (width > max_directions_ && !is_robust_ && !(solution_.constant && is_tested(0))) {
      return drop_by_solving(is_tested, is_absent);
    }
    OrthonormalSet<Real> dropped(solution_.rank);
    const auto add_dropped = [&](const auto& is_dropped) {
      for (std::size_t j = solution_.size; j-- > 0;) {
        if (is_dropped(j) && !solution_.columns[j].aliased()) dropped.add(make_direction(j));
      }
    };
    add_dropped(is_absent);
    const std::size_t first_tested = dropped.size();
    add_dropped(is_tested);
    if (dependencies_.empty()) return dropped.to_restriction(first_tested);

    // In the coordinates of `dropped`: first the span of the other terms' aliased columns, then
    // what the term adds to it.
    OrthonormalSet<Real> retained(dropped.size());
    const auto add_retained = [&](const auto& is_present) {
      for (std::size_t d = 0; d < dependencies_.size(); ++d) {
        if (!is_present(dependencies_[d].column)) continue;
        std::vector<Real> column(dropped.size());
        for (std::size_t k = 0; k < dropped.size(); ++k)
          column[k] = dropped[k][solution_.rank + 1 + d];
        retained.add(std::move(column), dependencies_[d].tolerance);
      }
    };
    add_retained([&](std::size_t j) { return !is_tested(j) && !is_absent(j); });
    const std::size_t other_count = retained.size();
    for (std::size_t k = first_tested; k < dropped.size(); ++k) retained.add_axis(k, min_angle);
    add_retained(is_tested);
    Restriction<Real> result(is_robust_ ? solution_.rank : 0, retained.size() - other_count);
    for (std::size_t k = other_count; k < retained.size(); ++k) {
      const std::vector<Real> sum = combine_directions(dropped, retained[k].data());
      result.set(k - other_count, sum.data(), sum.back());
    }
    return result;
  }

  /// The sum of weights[m] * directions[m], and last its estimate.
  std::vector<Real> combine_directions(const OrthonormalSet<Real>& directions,
                                       const Real* weights) const {
    std::vector<Real> sum(solution_.rank + 1);
    for (std::size_t m = 0; m < directions.size(); ++m) {
      for (std::size_t i = 0; weights[m] != 0 && i < sum.size(); ++i)
        sum[i] += weights[m] * directions[m][i];
    }
    return sum;
  }

  /// The tested columns' sequential sum of squares, once they are moved to the end.
  template <std::predicate<std::size_t> Tested, std::predicate<std::size_t> Absent>
  Restriction<Real> drop_by_solving(Tested is_tested, Absent is_absent) const {
    const auto is_first = [&](std::size_t j) { return !is_absent(j) && !is_tested(j); };
    std::size_t tested = 0;
    for (std::size_t j = 0; j < solution_.size; ++j) tested += is_tested(j) ? 1 : 0;
    const ExtraSumOfSquares<Real> extra(
        solve_reordered(join_columns(coding_, is_first, coding_, is_tested)), tested);
    Restriction<Real> result(0, extra.df);
    for (Index k = 0; k < result.df(); ++k) {
      result.estimates[k] = k == 0 ? std::sqrt(extra.value) : 0;
    }
    return result;
  }

  /// Columns of full rank keep it in any order, although a tolerance could alias one that moves
  /// last.
  Solution<Real> solve_reordered(const Coding<Real>& coding) const {
    if (!dependencies_.empty()) return statistics_.solve(coding);
    const ModelColumns<Real> model{.map = &Access::column_map(coding),
                                   .constant = solution_.constant,
                                   .data_epsilon = 0,
                                   .may_absorb = true};
    Solution<Real> solution =
        solve_adaptive(statistics_.gram, model, statistics_.instruction_set());
    require_min_digits(statistics_.gram, solution);
    return solution;
  }

  /// The direction of coefficient j, then its estimate, then its weight in each dependency.
  std::vector<Real> make_direction(std::size_t j) const {
    const Index position = to_index(j);
    const Matrix<Real> whitened = get_coefficient_directions(solution_, {&position, 1});
    std::vector<Real> entries(whitened.data(), whitened.data() + whitened.size());
    entries.push_back(solution_.columns[j].estimate);
    for (const Dependency<Real>& dependency : dependencies_) {
      entries.push_back(dependency.weights[j]);
    }
    return entries;
  }

  const SufficientStatistics<T>& statistics_;
  const Coding<Real>& coding_;
  const Solution<Real>& solution_;
  std::vector<Dependency<Real>> dependencies_;
  bool is_robust_;
  /// Making more directions orthogonal costs more than another solution, or in an ill-conditioned
  /// fit loses digits.
  std::size_t max_directions_ = 64;
};

}  // namespace mlr::detail
