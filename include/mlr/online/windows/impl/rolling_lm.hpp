#pragma once

#include <algorithm>
#include <cstddef>
#include <ranges>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/core/memory.hpp>
#include <mlr/core/parallel.hpp>
#include <mlr/core/result_limit.hpp>
#include <mlr/design/coded_tiles.hpp>
#include <mlr/inference/write_estimates.hpp>
#include <mlr/model/fit_rows.hpp>
#include <mlr/online/windows/rolling_lm.hpp>
#include <mlr/online/windows/window_solver.hpp>

namespace mlr {
namespace detail {

/// Writes one row of the result.
template <Scalar T>
struct WindowWriter {
  using Real = Working<T>;

  BasicRollingFit<T>* result = nullptr;
  Index row = 0;

  template <std::size_t Size>
  MLR_INLINE void operator()(const Solution<Real, Size>& solution) const {
    const Real variance = compute_residual_variance(solution);
    write_estimates<T>(
        solution, variance,
        {result->coefficients.data() + row, result->std_errors.data() + row, result->nobs.size()});
    const Real unit = 1 / solution.columns[Size == dynamic_size ? solution.size : Size - 1].scale;

    result->sigma[row] = static_cast<T>(root(variance) * unit / solution.weight_scale);
    result->r_squared[row] = static_cast<T>(quotient(solution.ess, solution.ess + solution.rss));
    result->nobs[to_size(row)] = to_index(solution.weight_totals.rows);
    result->status[to_size(row)] = get_window_status(solution);
  }
};

/// Fits the windows that end at rows [begin, end) of the frame. An expanding window must begin at
/// 0.
template <Scalar T, Scalar Real = Working<T>>
void fit_windows(const DesignRows<T>& rows, const WindowOptions& options, std::size_t begin,
                 std::size_t end, BasicRollingFit<T>& result) {
  ModelColumns<Real> model = make_model_columns(rows.spec(), rows.spec().coding(), {});
  model.map = nullptr;
  WindowSolver<Real, WindowWriter<T>> solver(result.names.size(), std::move(model), options,
                                             rows.frame_rows());
  const std::size_t first = begin - (std::min)(begin, to_size(options.window.value_or(1)) - 1);
  const auto kept = std::views::iota(std::size_t{0}, rows.rows());
  const auto is_earlier = [&](std::size_t i) { return rows.original_row(i) < first; };
  // The kept row with which the next tile starts. An iota's end is the number of its values.
  std::size_t next = *std::ranges::partition_point(kept, is_earlier);
  CodedTiles<T> tiles(rows);
  Tile<Real> tile;
  std::size_t used = 0;
  // Copies a row of the frame to the solver. Returns its weight, or 0 if it is not kept.
  const auto read_row = [&](std::size_t row) -> Real {
    if (!rows.kept().contains(row)) return 0;
    if (used == tile.rows) {
      tile = tiles.read(next, (std::min)(tile_rows, rows.rows() - next));
      // The variables have been checked, but their products may overflow.
      const std::vector<bool>& straight = rows.spec().coding().straight;
      for (std::size_t j = 0; j < tile.columns.size(); ++j) {
        if (j < straight.size() && straight[j]) continue;
        if (!all_finite<Real>({tile.columns[j], tile.rows}))
          throw_fit_status(FitStatus::not_finite);
      }
      next += tile.rows;
      used = 0;
    }
    const std::size_t i = used++;
    Real* value = solver.row();
    for (const Real* const column : tile.columns) *value++ = column[i];
    return tile.weights != nullptr ? tile.weights[i] : 1;
  };
  Solution<Real> solution;
  Real weight = read_row(first);
  for (std::size_t row = first; row < end; ++row) {
    solver.advance(weight);
    // A row that is written this early is in memory by the time that vectors load it.
    if (row + 1 < end) weight = read_row(row + 1);
    if (row >= begin) solver.solve(solution, {&result, to_index(row)});
  }
}

}  // namespace detail

template <Scalar T>
BasicDataFrame<T> BasicRollingFit<T>::to_frame() const {
  std::vector<std::string> column_names = names;
  for (const std::string& name : names) column_names.push_back("se(" + name + ")");
  column_names.insert(column_names.end(), {"sigma", "r_squared", "nobs"});
  std::vector<BasicColumn<T>> columns;
  const auto add_columns = [&](const T* values, std::size_t count) {
    for (std::size_t j = 0; j < count; ++j, values += nobs.size()) {
      columns.push_back(BasicColumn<T>::numeric({values, values + nobs.size()}));
    }
  };
  add_columns(coefficients.data(), names.size());
  add_columns(std_errors.data(), names.size());
  add_columns(sigma.data(), 1);
  add_columns(r_squared.data(), 1);
  columns.push_back(make_column<T>(nobs));
  return {std::move(column_names), std::move(columns)};
}

template <Scalar T>
BasicRollingFit<T> rolling_lm(const std::type_identity_t<BasicFormula<T>>& formula,
                              const BasicDataFrame<T>& data, const RollingOptions& options) {
  WindowOptions window{options.window, options.decay, options.min_rows};
  detail::validate_window_options(window);
  detail::require_response(formula);
  const auto rows = detail::DesignRows<T>::learn(
      formula, data, {options.weights, options.subset, options.missing, options.contrasts},
      detail::RowCheck::full, options.threads);
  window.intercept = rows.spec().has_intercept();
  const std::vector<std::string>& names = rows.spec().coding().names;
  detail::require_result_cells(data.rows(), names.size());
  const Index n = detail::to_index(data.rows());
  detail::require_window_memory<Working<T>>(
      {names.size() + 1}, detail::to_size(std::clamp<Index>(options.window.value_or(1), 1, n)));
  BasicRollingFit<T> result{names,
                            Matrix<T>(n, std::ssize(names)),
                            Matrix<T>(n, std::ssize(names)),
                            Vector<T>(n),
                            Vector<T>(n),
                            std::vector<Index>(data.rows()),
                            std::vector<FitStatus>(data.rows())};
  for (Matrix<T>* table : {&result.coefficients, &result.std_errors}) {
    detail::prefer_huge_pages(table->data(), detail::to_size(table->size()) * sizeof(T));
  }
  // Each chunk first reads a window of earlier rows. The chunks do not depend on the threads.
  constexpr Index min_chunk_rows = 8192;
  const std::size_t chunk_rows =
      detail::to_size((std::max)(min_chunk_rows, 4 * (std::min)(options.window.value_or(n), n)));
  const std::size_t chunk_count = (data.rows() + chunk_rows - 1) / chunk_rows;
  const auto fit_chunk = [&](std::size_t chunk, std::size_t /*worker*/) {
    const std::size_t begin = chunk * chunk_rows;
    detail::fit_windows(rows, window, begin, (std::min)(begin + chunk_rows, data.rows()), result);
  };
  detail::parallel_for(chunk_count, detail::choose_worker_count(options.threads, chunk_count),
                       fit_chunk);
  return result;
}

MLR_INSTANTIATE(WINDOWS, struct BasicRollingFit<double>);
MLR_INSTANTIATE(WINDOWS,
                RollingFit rolling_lm(const Formula&, const DataFrame&, const RollingOptions&));

}  // namespace mlr
