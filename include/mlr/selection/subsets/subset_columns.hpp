#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/model/linear_fit.hpp>
#include <mlr/selection/scope.hpp>
#include <mlr/selection/sub_model.hpp>
#include <mlr/selection/subsets/subset_triangle.hpp>
#include <mlr/solver/gram/recode.hpp>

namespace mlr {

/// The limit on the columns that `best_subsets` searches among.
inline constexpr std::size_t max_subset_columns = 1'000;

namespace detail {

/// Columns for each term such that, in any model, those of its terms span what its own coding does.
/// The intercept and the forced terms come first.
template <Scalar T>
struct SubsetColumns {
  using Real = Working<T>;

  struct Column {
    std::size_t term = 0;
    Real aliased_pivot = 0;     ///< A pivot up to this is rounding error.
    Real unreliable_pivot = 0;  ///< Up to this, the solver must decide the rank.
  };

  std::vector<Column> columns;      ///< The last is the response.
  std::vector<std::size_t> widths;  ///< By term.
  std::size_t forced_count = 0;     ///< The columns of the intercept and the forced terms.
  SubsetTriangle<Real> triangle;
  /// The relative error of the triangle's sums of squares, if it exceeds `max_ranking_error`; else
  /// 0.
  Real rss_error = 0;

  SubsetColumns(const BasicLinearFit<T>& full, const Scope& scope, const TermSet& forced)
      : widths(scope.size()) {
    const BasicDesignSpec<T>& spec = full.spec();
    ColumnMap<Real> map;
    if (spec.has_intercept()) map.add(Access::column_map(spec.coding())[0]);
    for (const bool is_forced : {true, false}) {
      for (std::size_t t = 0; t < scope.size(); ++t) {
        if (forced[t] != is_forced) continue;
        columns.resize(map.size());
        add_term(spec, scope, t, map);
        widths[t] = map.size() - columns.size();
        columns.resize(map.size(), {t});
      }
      if (is_forced) forced_count = map.size();
    }
    if (map.size() > max_subset_columns) {
      throw_error<FitError>({"the terms have ", map.size(),
                             " columns, which exceeds max_subset_columns (", max_subset_columns,
                             "); use step instead"});
    }
    map.add(Access::layout(spec).response());
    const GramMatrix<Real> gram = recode(Access::statistics(full).gram, map);
    columns.resize(map.size());
    const DesignInputErrors<T> errors(spec, spec.coding(), full.options().tolerance);
    set_pivot_thresholds(gram, static_cast<Real>(full.options().tolerance.value_or(0)),
                         errors.max_explained_fraction);
    ModelColumns<Real> model{.map = &map};
    if (spec.has_intercept()) model.constant = 0;
    const Solution<Real> solution = solve_adaptive(Access::statistics(full).gram, model,
                                                   Access::statistics(full).instruction_set());
    triangle = SubsetTriangle<Real>(solution);
    const Real error = 8 * estimate_error(solution, 0).residual_error();
    if (error > max_ranking_error<Real>) rss_error = error;
  }

 private:
  /// A term whose coding changes gets every cell: with any contrasts, the model spans them all.
  static void add_term(const BasicDesignSpec<T>& spec, const Scope& scope, std::size_t t,
                       ColumnMap<Real>& map) {
    if (!scope.changes_coding(t)) {
      for (const std::size_t j : scope.columns(t)) map.add(Access::column_map(spec.coding())[j]);
      return;
    }
    for (const std::size_t v : spec.terms().terms[t].variables)
      require_full_contrasts(spec.variables()[v]);
    const TermLayout& layout = Access::design_layout(spec).terms[t];
    for (std::size_t j = 0; j < layout.products * layout.cells; ++j) map.add(layout.first_raw + j);
  }

  static void require_full_contrasts(const DesignVariable<Real>& variable) {
    if (!variable.is_categorical()) return;
    if (make_contrast_columns(variable, 0).size() + 1 >= variable.size()) return;
    throw_error<FitError>(
        {Quoted{variable.name},
         " has too few contrasts to span its levels, and its coding differs from model "
         "to model; give it a full set, or use step"});
  }

  void set_pivot_thresholds(const GramMatrix<Real>& gram, Real tolerance, Real input_rounding) {
    const Real relative_margin = (std::max)(Real{1e-5}, 2 * tolerance);
    const Real data_rounding = (std::max)(64 * Real{epsilon<T>}, input_rounding);
    const Real solver_rounding = 64 * epsilon<Real>;
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const Real sum_of_squares = gram(j, j).hi;
      columns[j].aliased_pivot = solver_rounding * solver_rounding * sum_of_squares;
      columns[j].unreliable_pivot =
          relative_margin * relative_margin * sum_of_squares +
          data_rounding * data_rounding * gram.unshifted_sum_of_squares(j);
    }
  }
};

}  // namespace detail
}  // namespace mlr
