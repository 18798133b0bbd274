#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/diagnostics/residuals/residual_test.hpp>
#include <mlr/diagnostics/residuals/row_values.hpp>
#include <mlr/model/hypotheses/extra_sum_of_squares.hpp>
#include <mlr/model/linear_model.hpp>
#include <mlr/solver/solver.hpp>
#include <mlr/solver/tuning.hpp>

namespace mlr::detail {

/// A regression of a fit's residuals on its rows, with some added columns.
template <Scalar T>
struct AuxiliaryRegression {
  using Real = Working<T>;

  /// Whether the fit's columns come first, less the aliased ones, and its weights apply. Otherwise
  /// a constant comes first, and there are no weights.
  bool with_design = true;
  std::size_t added = 0;
  /// Writes a tile of the added columns, `tile_stride` apart.
  FunctionRef<void(TileCursor<Real>&, Real*)> write;
  std::span<const Real> residuals{};  ///< The unit residuals e.
  bool squared = false;               ///< Whether the response is e^2 - 1 instead of e.
  /// Whether to centre the explained sum of squares, as it may be if a constant comes first.
  bool centred = true;
  Real rounding = epsilon<Real>;  ///< The relative error of what is written.
  /// If not null, receives the regression's fitted values, times the root weights that apply.
  Vector<Real>* fitted = nullptr;
};

/// Divides by the root weights, for values of the weighted model: the solver multiplies them again.
template <Scalar Real>
void divide_by_root_weights(const Tile<Real>& tile, Real* values) {
  for (std::size_t i = 0; tile.weights != nullptr && i < tile.rows; ++i) {
    values[i] /= std::sqrt(tile.weights[i]);
  }
}

/// The rows of an auxiliary regression, and a reader of them. Its added columns and response
/// replace the fit's response.
template <Scalar T>
class AuxiliaryRows final : public RowSource<Working<T>>, public TileReader<Working<T>> {
 public:
  using Real = Working<T>;

  /// The arguments must outlive this.
  AuxiliaryRows(const BasicLinearModel<T>& model, const AuxiliaryRegression<T>& regression)
      : model_(model),
        regression_(regression),
        layout_(regression.with_design ? Access::design_rows(model).layout() : TileLayout{2, 0}),
        dense_count_(layout_.response()),
        cursor_(Access::design_rows(model), Access::statistics(model).instruction_set()) {
    layout_.dense += regression.added;
    values_.assign_zeros((regression.added + 1) * tile_stride);
  }

  std::size_t rows() const override { return Access::design_rows(model_).rows(); }
  const TileLayout& layout() const override { return layout_; }
  std::unique_ptr<TileReader<Real>> make_reader() const override {
    return std::make_unique<AuxiliaryRows>(model_, regression_);
  }

  Tile<Real> read(std::size_t first, std::size_t count) override {
    cursor_.move_to(first, count);
    Real* const added = values_.data().hi;
    regression_.write(cursor_, added);
    Real* const response = added + regression_.added * tile_stride;
    const Real* const e = regression_.residuals.data() + first;
    std::copy_n(e, count, response);
    for (std::size_t i = 0; regression_.squared && i < count; ++i) response[i] = e[i] * e[i] - 1;
    const Tile<Real>& tile = cursor_.tile();
    const auto dense_end = tile.columns.begin() + to_index(dense_count_);
    columns_.assign(tile.columns.begin(), dense_end);
    for (std::size_t j = 0; j <= regression_.added; ++j)
      columns_.push_back(added + j * tile_stride);
    if (!regression_.with_design) return {count, columns_};
    divide_by_root_weights(tile, response);
    columns_.insert(columns_.end(), dense_end + 1, tile.columns.end());
    return {count, columns_, tile.codes, tile.weights};
  }

  ColumnMap<Real> make_column_map() const {
    ColumnMap<Real> map;
    if (!regression_.with_design) map.add(0);
    for (std::size_t j = 0; regression_.with_design && j < Access::solution(model_).size; ++j) {
      if (Access::solution(model_).columns[j].aliased()) continue;
      const auto original = Access::column_map(model_.spec().coding())[j];
      std::vector<typename ColumnMap<Real>::Entry> entries(original.begin(), original.end());
      for (auto& entry : entries)
        entry.source += entry.source > dense_count_ ? regression_.added : 0;
      map.add(entries);
    }
    for (std::size_t j = 0; j <= regression_.added; ++j) map.add(dense_count_ + j);
    return map;
  }

 private:
  const BasicLinearModel<T>& model_;
  const AuxiliaryRegression<T>& regression_;
  TileLayout layout_;
  std::size_t dense_count_;  ///< The fit's dense columns that are kept.
  TileCursor<Real> cursor_;
  NumberArray<Real> values_;
  std::vector<const Real*> columns_;
};

template <Scalar T, Scalar Real = Working<T>>
Solution<Real> solve_auxiliary(const BasicLinearModel<T>& model,
                               const AuxiliaryRegression<T>& regression) {
  AuxiliaryRows<T> rows(model, regression);
  const ColumnMap<Real> map = rows.make_column_map();
  ModelColumns<Real> columns{.map = &map, .data_epsilon = regression.rounding, .may_absorb = true};
  if (regression.centred && (!regression.with_design || model.spec().has_intercept()))
    columns.constant = 0;
  SolverOptions options = Access::statistics(model).solver_options();
  options.method = Method::automatic;
  Solution<Real> solution;

  Solver<Real> solver;
  const FitStatus status = solver.solve(rows, rows, columns, options, small_fit_cost, solution);
  if (!is_solved(status)) throw_fit_status(status);
  if (regression.fitted != nullptr) {
    const RawBasis<Real> basis{&solver.gram.scaling, solver.gram.size(), &map, &solution};
    *regression.fitted = evaluate_form<Real>(rows, options, basis.fitted(), Real{1});
  }
  return solution;
}

/// A test, and the estimated size of the effect that it tests for.
template <Scalar T>
struct TestWithEffect {
  BasicResidualTest<T> test{};
  T effect_size = missing<T>;  ///< Averaged over the rows.
  T max_effect = missing<T>;   ///< The largest in any row; see `BasicCondition::largest_departure`.
};

/// Sets LM = n R^2 of an auxiliary regression, which is chi-squared on `df` degrees of freedom.
template <Scalar T, Scalar Real>
void set_lagrange_multiplier_test(BasicResidualTest<T>& test, const Solution<Real>& solution,
                                  Real explained, std::size_t df) {
  test.df1 = to_index(df);
  // A regression that fits every row gives n, whatever the data.
  if (df == 0 || solution.residual_df() == 0) return;
  const Real statistic = static_cast<Real>(solution.weight_totals.rows) *
                         quotient(explained, explained + solution.rss);
  test.statistic = static_cast<T>(statistic);
  test.p_value = static_cast<T>(chi_squared_upper_tail(statistic, static_cast<Real>(df)));
}

}  // namespace mlr::detail
