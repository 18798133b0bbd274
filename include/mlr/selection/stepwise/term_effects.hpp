#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/covariance/covariance.hpp>
#include <mlr/covariance/products.hpp>
#include <mlr/inference/orthonormal_set.hpp>
#include <mlr/selection/scope.hpp>
#include <mlr/selection/sub_model.hpp>
#include <mlr/solver/gram/recode.hpp>

// The change in RSS from adding or dropping a term. One solution gives it for all terms at once,
// except where aliasing, recoding or cancellation makes that unreliable: those models must be
// solved. See Miller 2002, Subset Selection in Regression, chapter 3.
namespace mlr::detail {

/// A term's contribution to the larger of the models with and without it, in the solver's scaling.
template <Scalar Real>
struct TermEffect {
  std::size_t df = 0;
  Real sum_of_squares = 0;  ///< The decrease in RSS.
  /// The range over its coefficients of the decrease due to one alone, b_j^2 / V_jj.
  Real min_coefficient_effect = infinity<Real>;
  Real max_coefficient_effect = 0;

  void add_coefficient(const SolvedColumn<Real>& column) {
    if (column.aliased()) return;
    const Real coefficient_effect = column.estimate * column.estimate / column.unit_variance;
    min_coefficient_effect = (std::min)(min_coefficient_effect, coefficient_effect);
    max_coefficient_effect = (std::max)(max_coefficient_effect, coefficient_effect);
  }
};

template <Scalar T>
TermEffect<Working<T>> compute_effect(const SubFit<T>& smaller, const SubFit<T>& larger,
                                      std::size_t term) {
  TermEffect<Working<T>> effect;
  if (larger.rank() <= smaller.rank()) return effect;
  const auto& solution = Access::solution(larger);
  effect.df = to_size(larger.rank() - smaller.rank());
  effect.sum_of_squares = (std::max)(Access::solution(smaller).rss - solution.rss, {});
  for (std::size_t j = 0; j < solution.size; ++j) {
    if (larger.coding().term_of[j] == term) effect.add_coefficient(solution.columns[j]);
  }
  // Its own columns may all be aliased, and yet make others aliased.
  effect.min_coefficient_effect = (std::min)(effect.min_coefficient_effect, effect.sum_of_squares);
  return effect;
}

/// The effects of the terms that are in a model. With V = (X'WX)^-1, dropping columns T increases
/// RSS by the Wald form
///
///   b_T' (V_TT)^-1 b_T.
///
/// The model must outlive this.
template <Scalar T>
class DropEffects {
 public:
  using Real = Working<T>;

  explicit DropEffects(const SubFit<T>& model)
      : solution_(Access::solution(model)),

        columns_(model.terms().size()),
        in_dependency_(solution_.size),
        is_ill_conditioned_(epsilon<Real> * estimate_error(solution_, 0).inverse_norm() >
                            max_ranking_error<Real>) {
    for (std::size_t j = 0; j < solution_.size; ++j) {
      if (const auto term = model.coding().term_of[j]) columns_[*term].push_back(to_index(j));
      if (solution_.columns[j].aliased()) mark_dependency(j);
    }
  }

  /// The directions of the coefficients of `term`, in the model's whitened coordinates.
  Matrix<Real> get_directions(std::size_t term) const {
    return get_coefficient_directions(solution_, columns_[term]);
  }

  /// Empty if the model without `term` must be solved.
  std::optional<TermEffect<Real>> estimate_effect(std::size_t term) const {
    const std::vector<Index>& columns = columns_[term];
    TermEffect<Real> effect{.df = columns.size()};
    Vector<Real> estimates(to_index(effect.df));
    for (Index i = 0; const Index j : columns) {
      if (in_dependency_[to_size(j)]) return std::nullopt;
      effect.add_coefficient(solution_.columns[to_size(j)]);
      estimates[i++] = solution_.columns[to_size(j)].estimate;
    }
    if (4 * effect.df > solution_.size) return std::nullopt;  // Solving without it is cheaper.
    if (effect.df > 1 && is_ill_conditioned_) return std::nullopt;
    effect.sum_of_squares = effect.max_coefficient_effect;
    if (effect.df > 1) {
      const Restriction<Real> dropped = orthonormalize(get_directions(term), estimates.data());
      if (dropped.df() != to_index(effect.df)) return std::nullopt;
      effect.sum_of_squares = dropped.sum_of_squares();
    }
    return is_finite(effect.sum_of_squares) ? std::optional(effect) : std::nullopt;
  }

 private:
  /// Marks an aliased column and those that it depends on: dropping one of them changes the rank by
  /// less than its width.
  void mark_dependency(std::size_t aliased) {
    in_dependency_[aliased] = true;
    const Real negligible = epsilon<Real> * solution_.columns[aliased].sum_of_squares;
    const ColumnRange support = solution_.support(aliased);
    for (std::size_t k = support.first; k < (std::min)(support.end(), solution_.size); ++k) {
      const Real weight = solution_.inverse_factor_at(aliased, k);
      if (weight * weight * solution_.columns[k].sum_of_squares > negligible)
        in_dependency_[k] = true;
    }
  }

  const Solution<Real>& solution_;

  std::vector<std::vector<Index>> columns_;
  std::vector<bool> in_dependency_;
  bool is_ill_conditioned_;  ///< The Wald statistic of several columns would lose its digits.
};

/// Calls `visit(raw_column, factor)` for each raw column in `column` of a fit, in the solver's
/// scaling.
template <Scalar T, std::invocable<std::size_t, Working<T>> Visit>
void for_each_raw_column(const BasicLinearFit<T>& fit, std::size_t column, Visit visit) {
  const Working<T> scale = Access::solution(fit).columns[column].scale;
  for (const auto& entry : Access::column_map(fit.spec().coding())[column]) {
    visit(entry.source, scaled_weight(entry, Access::statistics(fit).gram.scaling, scale));
  }
}

/// The effects of terms that are not in a model. With Q an orthonormal basis of the model's columns
/// and e its residuals, adding columns Z decreases RSS by
///
///   (Z'e)' (Z'Z - (Q'Z)'(Q'Z))^-1 (Z'e),
///
/// which is the Frisch-Waugh-Lovell theorem. All products come from the Gram matrix. The full fit
/// and the scope must outlive this.
template <Scalar T>
class AddEffects {
 public:
  using Real = Working<T>;

  AddEffects(const BasicLinearFit<T>& full, const Scope& scope)
      : full_(full),
        scope_(scope),
        gram_(Access::statistics(full).gram),
        products_(Access::solution(full).size) {
    for (std::size_t t = 0; t < scope.size(); ++t) {
      for (const std::size_t j : get_projected_columns(t)) {
        products_[j].resize(gram_.size());
        for_each_raw_column(full, j, [&](std::size_t source, Real weight) {
          for (std::size_t k = 0; k < gram_.size(); ++k) {
            products_[j][k] += weight * gram_(k, source).hi;
          }
        });
      }
    }
  }

  /// One entry for each of `terms`, which is empty if its model must be solved.
  std::vector<std::optional<TermEffect<Real>>> estimate_effects(
      const SubFit<T>& model, std::span<const std::size_t> terms) const {
    std::vector<std::optional<TermEffect<Real>>> effects(terms.size());
    // Whitening an absorbed factor would cost more than solving every model.
    if (Access::solution(model).absorbed) return effects;
    const Projection projection = project(model, terms);
    Index first = 0;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const std::span<const std::size_t> columns = get_projected_columns(terms[i]);
      if (!columns.empty()) effects[i] = solve_effect(projection, columns, first);
      first += std::ssize(columns);
    }
    return effects;
  }

 private:
  static constexpr std::size_t max_projected_columns = 64;

  /// Empty for a term whose models must be solved.
  std::span<const std::size_t> get_projected_columns(std::size_t t) const {
    const bool solved =
        scope_.changes_coding(t) || scope_.columns(t).size() > max_projected_columns;
    return solved ? std::span<const std::size_t>() : scope_.columns(t);
  }

  struct Projection {
    /// For each candidate column z: Q'z, and then z'e.
    Matrix<Real> coordinates;
    Real rss;
    Real min_residual_fraction;  ///< Of a column's sum of squares, below which rounding matters.
  };

  Projection project(const SubFit<T>& model, std::span<const std::size_t> terms) const {
    const RawBasis<Real> basis =
        Access::statistics(full_).basis(model.coding(), Access::solution(model));
    const NumberArray<Real> whitening = basis.whitening();
    const auto residual = basis.residual_factors();
    const std::vector<std::size_t> used = find_raw_columns(Access::column_map(model.coding()));
    const Index rank = model.rank();
    Matrix<Real> factors(rank + 1, std::ssize(used));
    // Of each row's sum, before it cancels.
    Vector<Real> magnitudes = Vector<Real>::Zero(rank + 1);
    for (Index k = 0; const std::size_t raw : used) {
      const Real norm = root(gram_(raw, raw).hi);
      for (Index i = 0; i <= rank; ++i) {
        factors(i, k) = i < rank ? whitening[to_size(i) * gram_.size() + raw] : residual[raw].hi;
        magnitudes[i] += std::abs(factors(i, k)) * norm;
      }
      ++k;
    }
    Index count = 0;
    for (const std::size_t t : terms) count += std::ssize(get_projected_columns(t));
    Matrix<Real> candidates(factors.cols(), count);
    Real* out = candidates.data();
    for (const std::size_t t : terms) {
      for (const std::size_t j : get_projected_columns(t)) {
        for (const std::size_t raw : used) *out++ = products_[j][raw];
      }
    }
    const Real rss = Access::solution(model).rss;
    Real growth = 1;
    for (Index i = 0; i < rank; ++i) growth = (std::max)(growth, magnitudes[i]);
    const Real relative_error = epsilon<Real> / max_ranking_error<Real>;
    return {multiply(factors, candidates, Access::statistics(full_).instruction_set()), rss,
            (std::max)(relative_error * growth, relative_error * relative_error * magnitudes[rank] *
                                                    magnitudes[rank] / rss)};
  }

  std::vector<std::size_t> find_raw_columns(const ColumnMap<Real>& map) const {
    std::vector<bool> used(gram_.size());
    for (std::size_t j = 0; j < map.size(); ++j) {
      for (const auto& entry : map[j]) used[entry.source] = true;
    }
    return list_indices(used);
  }

  std::optional<TermEffect<Real>> solve_effect(const Projection& projection,
                                               std::span<const std::size_t> columns,
                                               Index first) const {
    const Matrix<Real>& coordinates = projection.coordinates;
    const Index rank = coordinates.rows() - 1;
    const std::size_t size = columns.size();
    GramMatrix<Real> residual_gram;
    residual_gram.reset(size + 1);
    residual_gram.weight_totals = gram_.weight_totals;
    residual_gram.arithmetic = Arithmetic::working;
    std::fill_n(residual_gram.scaling.scales.data(), size + 1, Real{1});
    std::fill_n(residual_gram.scaling.shifts.data(), size + 1, Real{0});
    residual_gram.set(size, size, projection.rss);
    for (std::size_t a = 0; a < size; ++a) {
      residual_gram.set(a, size, coordinates(rank, first + to_index(a)));
      for (std::size_t b = a; b < size; ++b) {
        Real sum = 0;
        for_each_raw_column(full_, columns[a], [&](std::size_t source, Real weight) {
          sum += weight * products_[columns[b]][source];
        });
        for (Index i = 0; i < rank; ++i) {
          sum -= coordinates(i, first + to_index(a)) * coordinates(i, first + to_index(b));
        }
        residual_gram.set(a, b, sum);
      }
    }
    const Solution<Real> solution =
        solve_normal_equations(residual_gram, {}, Access::statistics(full_).instruction_set());
    TermEffect<Real> effect{.df = size, .sum_of_squares = solution.ess};
    for (std::size_t a = 0; a < size; ++a) {
      const SolvedColumn<Real>& column = solution.columns[a];
      const Real min_pivot_product = projection.min_residual_fraction *
                                     Access::solution(full_).columns[columns[a]].sum_of_squares *
                                     projection.rss;
      if (column.aliased() || column.pivot * solution.rss <= min_pivot_product) {
        return std::nullopt;
      }
      effect.add_coefficient(column);
    }
    return effect;
  }

  const BasicLinearFit<T>& full_;
  const Scope& scope_;
  const GramMatrix<Real>& gram_;
  /// Of each projected column of the full model with each raw column.
  std::vector<std::vector<Real>> products_;
};

}  // namespace mlr::detail
