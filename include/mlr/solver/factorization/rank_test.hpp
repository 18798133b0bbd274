#pragma once

#include <cassert>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>

#include <mlr/solver/factorization/input_errors.hpp>
#include <mlr/solver/factorization/solution.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>

namespace mlr::detail {

/// The pivot threshold of a column that is aliased whatever its pivot.
template <Scalar Real>
inline constexpr Real aliased_threshold = (std::numeric_limits<Real>::max)();

/// What decides whether a column is aliased, apart from the solver's own rounding errors.
template <Scalar Real>
struct RankRule {
  Real data_epsilon = epsilon<Real>;  ///< Of the type that the data were given in.
  std::optional<std::size_t> constant{};
  /// For each column, the pivot up to which it is aliased. May be empty.
  std::span<const Real> pivot_thresholds{};
  /// How many of the last columns are responses. All but the last then look like aliased columns.
  std::size_t responses = 1;
  /// If set, it decides about each column that is below its threshold, or that the rounding of
  /// inputs may explain. It needs `pivot_thresholds`.
  const InputErrors<Real>* input_errors = nullptr;
  /// For a Schur complement: the model's columns that were eliminated, and the Gram matrix of the
  /// others before that. Rounding errors are relative to its norms.
  ColumnRange absorbed{};
  const GramMatrix<Real>* before_absorption = nullptr;
};

template <Scalar Real>
struct PivotTest {
  Real sum_of_squares;  ///< Of the column.
  Real negligible;      ///< The pivot that rounding errors could account for.
  bool is_significant;
};

/// Decides the numerical rank, one pivot at a time. sqrt(D_j) is the norm of sum_k W_jk z_k. If
/// that combination were exactly zero, rounding errors could still give it the norm
///
///     4 epsilon_data sum_k |W_jk| |x_k|  +  noise sum_k |W_jk| |z_k|,
///
/// from four roundings of each unshifted column x_k, and from the solver's own arithmetic on the
/// shifted ones z_k. A column is aliased unless its pivot exceeds that, and satisfies the RankRule.
template <Scalar Real>
class RankTest {
 public:
  RankTest() {}  // NOLINT(modernize-use-equals-default): that would zero the inline storage.

  void use_arena(Arena& arena) { arena.attach(norms_); }

  /// The arguments must outlive the tests.
  void start(const GramMatrix<Real>& gram, const RankRule<Real>& rule) {
    assert(rule.pivot_thresholds.empty() ||
           rule.pivot_thresholds.size() + rule.responses >= gram.size());
    gram_ = rule.before_absorption != nullptr ? rule.before_absorption : &gram;
    rule_ = &rule;
    row_count_ = gram.weight_totals.rows;
    norms_.resize(gram.size());
    // An error g in the sums shows as sqrt(g) in a norm; in QR it is the columns that have the
    // error g. `growth` covers the factorization's own errors.
    const Real growth = 8 + root(static_cast<Real>(gram.size()));
    noise_ = root(growth * gram.working_error);
    if (gram.arithmetic == Arithmetic::twice) noise_ = growth * epsilon<Real>;
    if (gram.arithmetic == Arithmetic::householder) noise_ = 2 * growth * gram.working_error;
  }

  /// Call it for each j in order, once row j of W is in `solution`.
  MLR_NOINLINE PivotTest<Real> test_pivot(std::size_t j, Real pivot, Real constant_weight,
                                          Solution<Real>& solution) {
    const GramMatrix<Real>& gram = *gram_;
    const Real sum_of_squares = gram(j, j).hi;
    const Real norm = root(sum_of_squares);
    norms_[j] = {norm, gram.shift(j) == 0 ? norm : root(gram.unshifted_sum_of_squares(j))};
    const Real* const weights = &solution.inverse_factor[j * solution.stride()];
    Real shifted_terms = 0;
    Real data_terms = 0;
    for (std::size_t k = 0; k <= j; ++k) {
      shifted_terms += std::abs(weights[k]) * norms_[k].shifted;
      if (k > 0) data_terms += std::abs(weights[k]) * norms_[k].unshifted;
    }
    data_terms += std::abs(constant_weight) * norms_[0].unshifted;
    // Only its own rounding counts for the response: small residuals beside large terms are real.
    const bool is_response = j + rule_->responses >= gram.size();
    const Real rounding =
        rule_->data_epsilon * (is_response ? norms_[j].unshifted : 4 * data_terms) +
        noise_ * shifted_terms;
    Real negligible = rounding * rounding;
    if (is_response && rule_->input_errors != nullptr) {
      const Real error = rule_->input_errors->estimate_response_error(get_column_size(j));
      solution.input_error_rss = error * error;
      negligible += solution.input_error_rss;
    }
    return {sum_of_squares, negligible,
            pivot > negligible && (is_response || satisfies_rule(j, pivot, solution))};
  }

 private:
  struct Norms {
    Real shifted;
    Real unshifted;
  };

  ColumnSize<Real> get_column_size(std::size_t j) const {
    return {norms_[j].unshifted, gram_->scale(j), gram_->weight_scale(), row_count_};
  }

  /// Whether a pivot exceeds its threshold, or what errors in the model's inputs could make it.
  bool satisfies_rule(std::size_t j, Real pivot, Solution<Real>& solution) const {
    const RankRule<Real>& rule = *rule_;
    if (rule.pivot_thresholds.empty()) return true;
    const Real threshold = rule.pivot_thresholds[j];
    if (rule.input_errors == nullptr) return pivot > threshold;
    const Real rounding = rule.input_errors->max_explained_fraction * norms_[j].unshifted;
    if (pivot > threshold && pivot > rounding * rounding) return true;
    if (threshold == aliased_threshold<Real>) return false;
    solution.columns[j].scale = gram_->scale(j);
    solution.columns[j].pivot = pivot;
    return !rule.input_errors->explain({{&solution.inverse_factor[j * solution.stride()], j + 1},
                                        {solution.columns.data(), j + 1},
                                        rule.pivot_thresholds.first(j + 1),
                                        rule.absorbed,
                                        get_column_size(j)});
  }

  const GramMatrix<Real>* gram_ = nullptr;  ///< Before any absorption.
  const RankRule<Real>* rule_ = nullptr;
  std::size_t row_count_ = 0;
  Real noise_ = 0;
  Buffer<Norms> norms_;
};

/// A test without square roots, of only the rounding of shifted columns; ErrorEstimate detects the
/// rest. By Cauchy-Schwarz, (16 sum_k t_k)^2 <= 256 n sum_k t_k^2 for n terms t_k. `weights` is row
/// j of W.
template <bool Unrolled, Scalar Real, GramMatrixOf<Real> View>
MLR_INLINE PivotTest<Real> test_pivot_roughly(const View& view, std::size_t j, Real pivot,
                                              const Real* weights, Real data_epsilon) {
  Real sum = 0;
  for_range<Unrolled>(1, j + 1, [&](std::size_t k) MLR_INLINE_LAMBDA {
    const Real weight = weights[k] * data_epsilon;
    if (view.shift(k) != 0) sum += weight * weight * view.unshifted_sum_of_squares(k);
  });
  const Real negligible = sum == 0 ? 0 : 256 * static_cast<Real>(view.size()) * sum;
  return {view(j, j).hi, negligible, pivot > negligible};
}

}  // namespace mlr::detail
