#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <mlr/solver/factorization/solution.hpp>
#include <mlr/solver/gram/column_map.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/gram/recode.hpp>
#include <mlr/solver/gram/shift.hpp>
#include <mlr/solver/limits.hpp>
#include <mlr/solver/numbers/buffer.hpp>
#include <mlr/solver/rows/linear_form.hpp>

namespace mlr::detail {

/// Restates a solution as factors of the raw columns, so that it can be applied to tiles
/// without their contrasts ever being multiplied out. It is a view: it owns nothing.
template <Scalar Real>
struct RawBasis {
  using Factors = NumberArray<DoubleWord<Real>>;

  const Scaling<Real>* scaling = nullptr;  ///< Of the raw columns. Needed only with a map.
  std::size_t size = 0;                    ///< The number of raw columns.
  const ColumnMap<Real>* map = nullptr;    ///< Null if the model's columns are the raw ones.
  const Solution<Real>* solution = nullptr;

  /// The factors that give residuals from scaled and shifted columns.
  Factors residual_factors() const { return get_last_row(solution->size + 1); }

  LinearForm<Real> residuals() const { return make_form(residual_factors(), 1); }

  LinearForm<Real> fitted() const {
    Factors factors = get_last_row(solution->size);
    factors.set(0, factors[0] - solution->response().shift);
    return make_form(std::move(factors), -1);
  }

  /// The combination of the model's columns up to `last` in which column k has `weight(k)`.
  template <std::invocable<std::size_t> Weight>
  void write_row(std::size_t last, Weight weight, LinearForm<Real>& row) const {
    row.factors.assign_zeros(size);
    for (std::size_t k = 0; k <= last; ++k) add(k, weight(k), row.factors);
    remove_scaling(row.factors);
  }

  /// Rows of W as factors of the raw columns, one row after another.
  struct Rows {
    NumberArray<Real> factors{};
    std::vector<std::size_t> columns{};  ///< The model's column that each row belongs to.
  };

  /// One row for each column that is not aliased. They turn the weighted X into a matrix with
  /// orthonormal columns, whose rows' squared norms are the leverages.
  NumberArray<Real> whitening() const { return get_rows(false, false).factors; }

  /// The same, but an absorbed factor's levels share one row. A row of X has only one of them, so
  /// its norm is as before.
  Rows compact_whitening() const { return get_rows(false, true); }

  /// Rows for the aliased columns, as compact. Each gives zero on every row that was fitted.
  Rows dependencies() const { return get_rows(true, true); }

  /// Calls `visit(raw_column, factor)` with parts that add up to column j's row of `whitening` or
  /// of `dependencies`. With an absorbed factor they are few.
  template <std::invocable<std::size_t, Real> Visit>
  void visit_row(std::size_t j, Visit visit) const {
    const SolvedColumn<Real>& column = solution->columns[j];
    const Real scale = column.aliased() ? 1 : std::sqrt(column.inverse_pivot);
    const ColumnRange support = solution->support(j);
    for (std::size_t k = support.first; k < support.end(); ++k) {
      visit_parts(k, solution->inverse_factor_at(j, k) * scale, visit);
    }
  }

  /// Spreads the factor of one of the model's columns over the raw columns.
  template <SolverNumber Number, std::invocable<std::size_t, Number> Visit>
  void visit_parts(std::size_t column, Number factor, Visit visit) const {
    if (map == nullptr) return visit(column, factor);
    for (const auto& entry : (*map)[column]) {
      const Real weight = scaled_weight(entry, *scaling, solution->columns[column].scale);
      visit(entry.source, weight == 1 ? factor : factor * weight);
    }
  }

 private:
  /// Moves the shifts into the constant's factor, and the scales into each column's own.
  MLR_NOINLINE void remove_scaling(Factors& factors) const {
    const auto get_shift = [&](std::size_t k) {
      return map != nullptr ? scaling->shifts[k] : solution->columns[k].shift;
    };
    factors.set(
        0, unshift_constant_weight(size, [&](std::size_t k) { return factors[k]; }, get_shift));
    for (std::size_t k = 0; k < size; ++k) {
      factors.set(
          k, factors[k].scaled(map != nullptr ? scaling->scales[k] : solution->columns[k].scale));
    }
  }

  LinearForm<Real> make_form(Factors factors, Real sign) const {
    remove_scaling(factors);
    return {std::move(factors), sign / solution->response().scale};
  }

  MLR_NOINLINE void add(std::size_t column, DoubleWord<Real> factor, Factors& out) const {
    visit_parts(column, factor, [&](std::size_t raw, DoubleWord<Real> part) {
      out.set(raw, map != nullptr ? out[raw] + part : part);
    });
  }

  MLR_NOINLINE Factors get_last_row(std::size_t columns) const {
    Factors factors;
    factors.assign_zeros(size);
    for (std::size_t j = 0; j < columns; ++j) {
      const DoubleWord<Real> factor(solution->inverse_factor_at(solution->size, j),
                                    solution->residual_low_words[j]);
      add(j, factor, factors);
    }
    return factors;
  }

  Rows get_rows(bool aliased, bool compact) const {
    Rows rows;
    std::vector<std::size_t> row_indices(solution->size);
    std::optional<std::size_t> shared_row;
    for (std::size_t j = 0; j < solution->size; ++j) {
      if (solution->columns[j].aliased() != aliased) continue;
      const bool is_shared =
          compact && solution->absorbed && solution->absorbed->is_plain_indicator(j);
      if (!is_shared || !shared_row) rows.columns.push_back(j);
      if (is_shared && !shared_row) shared_row = rows.columns.size() - 1;
      row_indices[j] = is_shared ? *shared_row : rows.columns.size() - 1;
    }
    require_cells(rows.columns.size(), size);
    rows.factors.assign_zeros(rows.columns.size() * size);
    for (std::size_t j = 0; j < solution->size; ++j) {
      if (solution->columns[j].aliased() != aliased) continue;
      Real* const row = rows.factors.data().hi + row_indices[j] * size;
      visit_row(j, [&](std::size_t raw, Real factor) { row[raw] += factor; });
    }
    return rows;
  }
};

}  // namespace mlr::detail
