#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/model/hypotheses/coordinates.hpp>
#include <mlr/model/hypotheses/fit_with_rows.hpp>
#include <mlr/model/hypotheses/term_lookup.hpp>
#include <mlr/model/root_weight.hpp>

// Whether the columns of one fit lie in the span of another's, and their coordinates there. As in
// Freivalds's check of a matrix product, it is enough to test one generic combination: the probe.
namespace mlr::detail {

/// The fraction of the probe that may lie outside a model that is said to contain it. The probe is
/// formed from rounded columns, so its error grows with the condition number.
template <Scalar T>
Working<T> get_nesting_tolerance(const BasicLinearFit<T>& inner, const BasicLinearFit<T>& outer) {
  using Real = Working<T>;
  constexpr Real min_tolerance = (std::max<Real>)(1e-6, 64 * epsilon<T>);
  constexpr Real max_tolerance = 0.01;
  Real error = 0;
  for (const BasicLinearFit<T>* fit : {&inner, &outer}) {
    // A shift hides the size that a column had when it was rounded.
    const Solution<Real>& solution = Access::solution(*fit);
    Real sum_of_squares = 0;
    for (std::size_t j = 0; j < solution.size; ++j) {
      const SolvedColumn<Real>& column = solution.columns[j];
      sum_of_squares +=
          column.unit_variance * (column.sum_of_squares +
                                  column.shift * column.shift * solution.columns[0].sum_of_squares);
    }
    error += epsilon<Real> * root(sum_of_squares);
  }
  return std::clamp(error, min_tolerance, max_tolerance);
}

/// Whether each column of `inner` is one of `outer`, in the same order.
template <Scalar Real>
bool is_subsequence(const ColumnMap<Real>& inner, const ColumnMap<Real>& outer) {
  const auto is_same = [](const auto& a, const auto& b) {
    return a.source == b.source && a.weight == b.weight;
  };
  std::size_t matched = 0;
  for (std::size_t j = 0; j < outer.size() && matched < inner.size(); ++j) {
    if (std::ranges::equal(inner[matched], outer[j], is_same)) ++matched;
  }
  return matched == inner.size();
}

/// The factors of the probe, whose norm is 1, and then if `with_basis` those of an orthonormal
/// basis.
template <Scalar Real>
std::vector<Real> make_probe_factors(const RawBasis<Real>& basis, bool with_basis) {
  std::vector<Real> weights(basis.solution->rank);
  Real sum_of_squares = 0;
  for (std::size_t j = 0; j < weights.size(); ++j) {
    weights[j] = 2 + std::sin(static_cast<Real>(j + 1));
    sum_of_squares += weights[j] * weights[j];
  }
  for (Real& weight : weights) weight /= std::sqrt(sum_of_squares);
  std::vector<Real> factors = to_raw_factors(basis, weights.data());
  if (!with_basis) return factors;
  const std::vector<Real> whitening = get_whitening_factors(basis);
  factors.insert(factors.end(), whitening.begin(), whitening.end());
  return factors;
}

/// Whether two solutions of the same terms came from the same data, as far as their sums can tell.
template <Scalar Real>
bool have_same_sums(const Solution<Real>& a, const Solution<Real>& b) {
  const Real unit = b.residual_unit() / a.residual_unit();
  const Real tolerance = Real{1e-8} * root(a.rss + a.ess);
  return a.rank == b.rank && a.weight_totals.rows == b.weight_totals.rows &&
         std::abs(root(a.rss) - unit * root(b.rss)) <= tolerance &&
         std::abs(root(a.ess) - unit * root(b.ess)) <= tolerance;
}

/// For a model that is made of some of the other's terms, the Gram matrix is enough.
template <Scalar T>
std::optional<Matrix<Working<T>>> embed_by_terms(const BasicLinearFit<T>& inner,
                                                 const BasicLinearFit<T>& outer, bool with_basis) {
  using Real = Working<T>;
  const auto terms = find_terms(inner.spec().terms(), outer.spec().terms());
  if (!terms || inner.spec().has_intercept() != outer.spec().has_intercept()) return std::nullopt;
  const Coding<Real> coding = outer.spec().coding(*terms);
  const Solution<Real> solution = Access::statistics(outer).solve(coding);
  if (!have_same_sums(solution, Access::solution(inner))) return std::nullopt;
  if (inner.rank() == 0) return Matrix<Real>(outer.rank(), 1);
  Matrix<Real> coordinates = to_whitened_coordinates(
      outer, make_probe_factors(Access::statistics(outer).basis(coding, solution), with_basis));
  const bool has_full_rank = Access::solution(outer).rank == Access::solution(outer).size;
  if (has_full_rank &&
      is_subsequence(Access::column_map(coding), Access::column_map(outer.spec().coding())))
    return coordinates;
  const Real* const probe = coordinates.data();
  if (std::inner_product(probe, probe + coordinates.rows(), probe, Real{0}) <
      1 - get_nesting_tolerance(inner, outer))
    return std::nullopt;
  return coordinates;
}

/// The weighted values in a tile of `count` combinations of a fit's raw columns.
template <Scalar T>
Working<T>* evaluate_combinations(const SufficientStatistics<T>& statistics,
                                  TileCursor<Working<T>>& cursor, const Working<T>* factors,
                                  std::size_t count) {
  Working<T>* const values = cursor.scratch(count);
  cursor.pack(statistics.tile_scaling).project(factors, count, values);
  const Working<T>* const weights = cursor.tile().weights;
  for (std::size_t i = 0; i < cursor.rows(); ++i) {
    const Working<T> factor = get_root_weight(weights, i, statistics.gram.weight_scale());
    for (std::size_t v = 0; v < count; ++v) values[v * tile_stride + i] *= factor;
  }
  return values;
}

/// The cross-products of combinations of `inner`'s raw columns with each of `outer`'s.
template <Scalar T>
std::vector<DoubleWord<Working<T>>> sum_cross_products(FitWithRows<T> inner, FitWithRows<T> outer,
                                                       const std::vector<Working<T>>& factors) {
  using Real = Working<T>;
  const SufficientStatistics<T>& statistics = Access::statistics(*outer.fit);
  const std::size_t count = factors.size() / Access::statistics(*inner.fit).gram.size();
  const std::size_t raw = statistics.gram.size();
  std::vector<DoubleWord<Real>> products(count * raw);
  visit_tile_pairs(inner, outer, [&](auto& inner_cursor, auto& outer_cursor) {
    Real* values =
        evaluate_combinations(Access::statistics(*inner.fit), inner_cursor, factors.data(), count);
    const PackedTile<Real>& tile = outer_cursor.pack(statistics.tile_scaling);
    const Real* const weights = outer_cursor.tile().weights;
    for (std::size_t v = 0; v < count; ++v, values += tile_stride) {
      for (std::size_t i = 0; i < tile.rows(); ++i) {
        values[i] *= get_root_weight(weights, i, statistics.gram.weight_scale());
      }
      for (std::size_t j = 0; j < tile.layout().dense; ++j) {
        const Real* const column = tile.column(j);
        products[v * raw + j] +=
            sum_terms<Real>(tile.rows(), [&](std::size_t i) { return column[i] * values[i]; });
      }
      tile.for_each_indicator_entry([&](std::size_t i, std::size_t column, Real entry) {
        products[v * raw + column] += entry * values[i];
      });
    }
  });
  return products;
}

/// One pass finds the coordinates, and a second the probe's residual.
template <Scalar T>
std::optional<Matrix<Working<T>>> embed_by_rows(FitWithRows<T> inner, FitWithRows<T> outer,
                                                bool with_basis) {
  using Real = Working<T>;
  if (inner.fit->rank() == 0) return Matrix<Real>(outer.fit->rank(), 1);
  const std::vector<Real> factors = make_probe_factors(Access::basis(*inner.fit), with_basis);
  Matrix<Real> coordinates =
      whiten_cross_products(*outer.fit, sum_cross_products(inner, outer, factors));
  const std::vector<Real> projection =
      to_raw_factors(Access::basis(*outer.fit), coordinates.data());
  Real outside = 0;
  visit_tile_pairs(inner, outer, [&](auto& inner_cursor, auto& outer_cursor) {
    const Real* probe =
        evaluate_combinations(Access::statistics(*inner.fit), inner_cursor, factors.data(), 1);
    const Real* inside =
        evaluate_combinations(Access::statistics(*outer.fit), outer_cursor, projection.data(), 1);
    for (std::size_t i = 0; i < inner_cursor.rows(); ++i) {
      outside += (probe[i] - inside[i]) * (probe[i] - inside[i]);
    }
  });
  if (std::sqrt(outside) > get_nesting_tolerance(*inner.fit, *outer.fit)) return std::nullopt;
  return coordinates;
}

/// If `inner` is found to nest in `outer`, the coordinates there of the probe, and then if
/// `with_basis` of an orthonormal basis of `inner`. The two must agree in their rows and weights.
template <Scalar T>
std::optional<Matrix<Working<T>>> embed(FitWithRows<T> inner, FitWithRows<T> outer,
                                        bool with_basis) {
  auto coordinates = embed_by_terms(*inner.fit, *outer.fit, with_basis);
  if (coordinates || inner.rows == nullptr || outer.rows == nullptr) return coordinates;
  return embed_by_rows(inner, outer, with_basis);
}

}  // namespace mlr::detail
