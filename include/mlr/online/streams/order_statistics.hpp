#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <mlr/core/scalar.hpp>

namespace mlr::detail {

/// Finds order statistics exactly, in bounded memory, by histogram selection. Each pass counts the
/// values into equal-width bins, and the next subdivides only the bins that hold a requested rank.
template <Scalar Real>
class HistogramSelection {
 public:
  struct Bin {
    std::size_t count = 0;
    Real lowest = 0;
    Real highest = 0;

    void merge(const Bin& other) {
      if (other.count == 0) return;
      lowest = count == 0 ? other.lowest : (std::min)(lowest, other.lowest);
      highest = count == 0 ? other.highest : (std::max)(highest, other.highest);
      count += other.count;
    }
  };

  /// Values outside [lowest, highest] are ignored.
  HistogramSelection(Real lowest, Real highest) { start_pass({{0, lowest, highest}}); }

  void add(Real value) {
    const auto bracket = std::ranges::lower_bound(brackets_, value, {}, &Bracket::highest);
    if (bracket == brackets_.end() || value < bracket->lowest) return;
    const auto first = static_cast<std::size_t>(bracket - brackets_.begin()) * bins_per_bracket_;
    bins_[first + find_bin(value, *bracket)].merge({1, value, value});
  }

  std::vector<Bin> take_bins() { return std::exchange(bins_, std::vector<Bin>(bins_.size())); }

  void merge_bins(const std::vector<Bin>& bins) {
    for (std::size_t i = 0; i < bins.size(); ++i) bins_[i].merge(bins[i]);
  }

  std::size_t count_values() const {
    std::size_t total = 0;
    for (const Bin& bin : bins_) total += bin.count;
    return total;
  }

  /// Ends a pass. Sets each NaN `values[k]` whose zero-based rank `ranks[k]` is now resolved, and
  /// returns true if another pass is needed.
  bool refine(std::span<const std::size_t> ranks, std::span<Real> values) {
    std::vector<std::size_t> first_ranks(bins_.size());
    for (std::size_t i = 0; i < bins_.size(); ++i) {
      first_ranks[i] = i % bins_per_bracket_ == 0 ? brackets_[i / bins_per_bracket_].first_rank
                                                  : first_ranks[i - 1] + bins_[i - 1].count;
    }
    std::vector<bool> is_unresolved(bins_.size());
    for (std::size_t k = 0; k < ranks.size(); ++k) {
      if (!is_missing(values[k])) continue;
      const auto i = static_cast<std::size_t>(std::ranges::upper_bound(first_ranks, ranks[k]) -
                                              first_ranks.begin() - 1);
      if (ranks[k] == first_ranks[i] || bins_[i].lowest == bins_[i].highest) {
        values[k] = bins_[i].lowest;
      } else if (ranks[k] + 1 == first_ranks[i] + bins_[i].count) {
        values[k] = bins_[i].highest;
      } else {
        is_unresolved[i] = true;
      }
    }
    std::vector<Bracket> brackets;
    for (std::size_t i = 0; i < bins_.size(); ++i) {
      if (is_unresolved[i]) brackets.push_back({first_ranks[i], bins_[i].lowest, bins_[i].highest});
    }
    if (brackets.empty()) return false;
    start_pass(std::move(brackets));
    return true;
  }

 private:
  struct Bracket {
    std::size_t first_rank = 0;  ///< The number of values below `lowest`.
    Real lowest = 0;
    Real highest = 0;
  };

  void start_pass(std::vector<Bracket> brackets) {
    constexpr std::size_t total_bins = 16384;
    constexpr std::size_t min_bins = 16;
    brackets_ = std::move(brackets);
    bins_per_bracket_ = (std::max)(min_bins, total_bins / brackets_.size());
    bins_.assign(brackets_.size() * bins_per_bracket_, {});
  }

  /// The maximum has its own bin, so every pass makes progress. Halving prevents overflow.
  std::size_t find_bin(Real value, const Bracket& bracket) const {
    if (value == bracket.highest) return bins_per_bracket_ - 1;
    const Real width = opaque(bracket.highest / 2) - opaque(bracket.lowest / 2);
    const Real fraction = width > 0 ? (opaque(value / 2) - opaque(bracket.lowest / 2)) / width : 0;
    return static_cast<std::size_t>(opaque(fraction) * static_cast<Real>(bins_per_bracket_ - 2));
  }

  std::vector<Bracket> brackets_;  ///< Disjoint and ascending.
  std::vector<Bin> bins_;
  std::size_t bins_per_bracket_ = 0;
};

}  // namespace mlr::detail
