#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include <mlr/selection/options.hpp>
#include <mlr/selection/scope.hpp>
#include <mlr/selection/sub_model.hpp>
#include <mlr/selection/subsets/subset_columns.hpp>
#include <mlr/selection/subsets/subset_triangle.hpp>

namespace mlr::detail {

/// Finds the model of least RSS at each rank, by branch and bound (Furnival and Wilson 1974,
/// "Regressions by leaps and bounds"; Hofmann, Gatu and Kontoghiorghes 2007, "Efficient algorithms
/// for computing the best subset regression models for large-scale problems"). A branch has
/// included terms I and undecided terms U, and each model S in it has
///
///   RSS(S) >= RSS(I + U).
///
/// So it is pruned if that bound does not improve on the best known RSS at rank(I) + 1 or below.
/// The arguments must outlive this.
template <Scalar T>
class SubsetSearch {
 public:
  using Real = Working<T>;

  /// `smallest` has just the forced terms, and a rank of at most `max_rank`.
  SubsetSearch(const BasicLinearFit<T>& full, const Scope& scope, const SubFit<T>& smallest,
               std::size_t max_rank, const ProgressCallback& progress)
      : full_(full),
        scope_(scope),
        progress_(progress),
        design_(full, scope, smallest.terms()),
        included_(smallest.terms()),
        triangles_(scope.size() + 2),
        best_(max_rank + 1),
        best_rss_(max_rank + 1, infinity<Real>),
        term_importance_(scope.size()) {
    Branch root{.rank = 0, .needs_solver = design_.rss_error > 0};
    triangles_[0].assign(design_.triangle);
    include_columns(triangles_[0], design_.forced_count, root);
    root.rank = to_size(smallest.rank());
    store_best(root.rank, Access::solution(smallest).rss);
    search(0, root, 1);
  }

  /// By rank. A rank has a model only if that fits better than every smaller one.
  const std::vector<std::optional<TermSet>>& best() const { return best_; }
  bool cancelled() const { return cancelled_; }

 private:
  using Triangle = SubsetTriangle<Real>;

  struct Branch {
    std::size_t rank;
    bool needs_solver;  ///< The triangle is inaccurate, or an included column is nearly aliased.
  };

  static constexpr std::size_t branches_per_report = 1 << 14;
  /// Sorting the terms saves time only in a branch that has this many sizes still open.
  static constexpr std::size_t min_open_sizes = 10;

  bool improves(Real rss, std::size_t rank) const {
    return rank < best_rss_.size() && rss < best_rss_[rank];
  }

  /// The same for a sum of squares from the triangle, allowing for its error.
  bool can_improve(Real bound, std::size_t rank) const {
    return improves(bound * (1 - design_.rss_error), rank);
  }

  /// Tries each undecided term in turn as the next to be included. `fraction` is the branch's
  /// fraction of all subsets, for progress reports.
  void search(std::size_t depth, Branch branch, double fraction) {
    Triangle& remaining = triangles_[depth];
    if (remaining.size() > min_open_sizes &&
        (depth == 0 || can_improve(remaining.rss_bound(), branch.rank + min_open_sizes))) {
      sort_by_importance(remaining, triangles_[depth + 1]);
    }
    while (remaining.size() > 0 && can_improve(remaining.rss_bound(), branch.rank + 1) &&
           should_continue()) {
      const std::size_t term = design_.columns[remaining.column(0)].term;
      if (scope_.can_toggle(included_, term)) {
        fraction /= 2;
        included_[term] = true;
        if (!search_including(term, depth, branch, fraction)) searched_fraction_ += fraction;
        included_[term] = false;
      }
      for (std::size_t j = 0; j < design_.widths[term]; ++j) remaining.exclude_first();
    }
    searched_fraction_ += fraction;
  }

  /// Returns whether it went deeper.
  bool search_including(std::size_t term, std::size_t depth, Branch branch, double fraction) {
    const Triangle& remaining = triangles_[depth];
    const std::size_t width = design_.widths[term];
    // Most branches end here, and a pivot that is far from aliased shows so without a copy.
    if (width == 1 && !can_improve(remaining.rss_bound(), branch.rank + 2) &&
        remaining.first_pivot() > design_.columns[remaining.column(0)].unreliable_pivot &&
        !can_improve(remaining.rss(1), branch.rank + 1)) {
      return false;
    }
    Triangle& next = triangles_[depth + 1];
    next.assign(remaining);
    const std::size_t previous_rank = branch.rank;
    include_columns(next, width, branch);
    if (branch.rank == previous_rank && scope_.higher_terms(term).empty()) return false;
    evaluate_model(branch, next.rss(0));
    search(depth + 1, branch, fraction);
    return true;
  }

  void include_columns(Triangle& triangle, std::size_t count, Branch& branch) const {
    for (; count > 0; --count) {
      const auto& column = design_.columns[triangle.column(0)];
      if (triangle.first_pivot() <= column.aliased_pivot) {
        triangle.exclude_first();
        continue;
      }
      if (triangle.first_pivot() <= column.unreliable_pivot) branch.needs_solver = true;
      triangle.include_first();
      ++branch.rank;
    }
  }

  void evaluate_model(const Branch& branch, Real rss) {
    if (!can_improve(rss, branch.rank)) return;
    if (!branch.needs_solver && rss > design_.columns.back().unreliable_pivot) {
      return store_best(branch.rank, rss);
    }
    const SubFit<T> solved(full_, included_);
    const Real solved_rss = Access::solution(solved).rss;
    if (improves(solved_rss, to_size(solved.rank()))) {
      store_best(to_size(solved.rank()), solved_rss);
    }
  }

  void store_best(std::size_t rank, Real rss) {
    // Of models that differ only by rounding, the one found first stays.
    const Real threshold = rss * (1 - 4096 * epsilon<Real>);
    for (std::size_t larger = rank; larger < best_.size() && best_rss_[larger] >= threshold;
         ++larger) {
      best_rss_[larger] = threshold;
      best_[larger].reset();
    }
    best_[rank] = included_;
  }

  /// Leaving out an important term raises the bound most, so those go where branches are largest.
  void sort_by_importance(Triangle& remaining, Triangle& scratch_triangle) {
    remaining.write_importance(importance_, scratch_);
    const auto term_at = [&](std::size_t i) { return design_.columns[remaining.column(i)].term; };
    std::ranges::fill(term_importance_, Real{0});
    order_.resize(remaining.size());
    for (std::size_t i = 0; i < order_.size(); ++i) {
      term_importance_[term_at(order_[i] = i)] += importance_[i];
    }
    // A term must stay ahead of those that contain it.
    for (std::size_t t = 0; t < scope_.size(); ++t) {
      for (const std::size_t higher : scope_.higher_terms(t)) {
        term_importance_[t] = (std::max)(term_importance_[t], term_importance_[higher]);
      }
    }
    std::ranges::sort(order_, {}, [&](std::size_t i) {
      const std::size_t term = term_at(i);
      return std::tuple(-term_importance_[term], term, remaining.column(i));
    });
    scratch_triangle.assign(remaining, order_);
    std::swap(remaining, scratch_triangle);
  }

  bool should_continue() {
    if (progress_ && !cancelled_ && branches_ % branches_per_report == 0) {
      cancelled_ = !progress_({branches_, searched_fraction_});
    }
    ++branches_;
    return !cancelled_;
  }

  const BasicLinearFit<T>& full_;
  const Scope& scope_;
  const ProgressCallback& progress_;
  SubsetColumns<T> design_;
  TermSet included_;
  std::vector<Triangle> triangles_;  ///< By the number of included terms.
  std::vector<std::optional<TermSet>> best_;
  std::vector<Real> best_rss_;  ///< By rank: the least sum of squares at that rank or below.
  std::size_t branches_ = 0;
  double searched_fraction_ = 0;
  bool cancelled_ = false;
  std::vector<Real> importance_;
  std::vector<Real> term_importance_;
  std::vector<Real> scratch_;
  std::vector<std::size_t> order_;
};

}  // namespace mlr::detail
