#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/design/design_rows.hpp>
#include <mlr/model/linear_fit.hpp>
#include <mlr/model/robust_covariance.hpp>
#include <mlr/model/sufficient_statistics.hpp>
#include <mlr/solver/solver.hpp>
#include <mlr/solver/tuning.hpp>

// From the rows of a design to a fit.
namespace mlr::detail {

/// Throws the DataError or FitError that describes a `status` of failure.
[[noreturn]] void throw_fit_status(FitStatus status);

template <Scalar T>
void require_response(const BasicFormula<T>& formula) {
  if (formula.has_response()) return;
  throw_error<FormulaError>(
      {"the formula ", Quoted{formula.text()}, " has no response; write one on the left of the ~"});
}

/// Solves the design of `rows` by least squares on `source`, which is `*rows` or an adapter of them
/// with the same raw columns. Returns null if `rows` were not fully checked and hold NaN or
/// infinity.
template <Scalar T, SolverFeatures Features = all_features>
std::shared_ptr<const SufficientStatistics<T>> solve_design(
    const std::shared_ptr<const DesignRows<T>>& rows, const RowSource<Working<T>>& source,
    const LmOptions& options, Solution<Working<T>>& solution) {
  const BasicDesignSpec<T>& spec = rows->spec();
  require_response(spec.formula());
  Solver<Working<T>, Features> solver;
  const auto reader = source.make_reader();
  const FitStatus status =
      solver.solve(source, *reader, make_model_columns(spec, spec.coding(), options),
                   to_solver_options(options), small_fit_cost, solution);
  if (!is_solved(status)) {
    if (!rows->fully_checked() && status != FitStatus::inaccurate) return nullptr;
    throw_fit_status(status);
  }
  auto statistics = std::make_shared<SufficientStatistics<T>>(options);
  statistics->spec = rows->shared_spec();
  statistics->tile_scaling = std::move(solver.tile_scaling);
  statistics->gram = std::move(solver.gram);
  statistics->dropped_as_missing = rows->dropped_as_missing();
  statistics->defer_ranges(rows);
  return statistics;
}

/// The least-squares fit, with the covariance of `options`. Returns nothing where `solve_design`
/// does. Without `Features.options`, `options` must be the defaults.
template <Scalar T, SolverFeatures Features = all_features>
std::optional<BasicLinearFit<T>> try_fit(const std::shared_ptr<const DesignRows<T>>& rows,
                                         const LmOptions& options) {
  Solution<Working<T>> solution;
  const auto statistics = solve_design<T, Features>(rows, *rows, options, solution);
  if (!statistics) return std::nullopt;
  auto fit = Access::make<BasicLinearFit<T>>(statistics, std::move(solution));
  if constexpr (Features.options) {
    if (is_robust(options)) {
      auto sandwich = compute_least_squares_sandwich(*statistics, Access::solution(fit), *rows);
      return Access::make<BasicLinearFit<T>>(std::move(fit), std::move(sandwich));
    }
  }
  return fit;
}

/// Whether the caller keeps the rows, which must then own any columns that they borrow.
enum class KeepRows { yes, no };

template <Scalar T>
struct FitAndRows {
  BasicLinearFit<T> fit;
  std::shared_ptr<const DesignRows<T>> rows;

  /// The fit, with no reference to the rows. It takes a pass over them to find their ranges.
  BasicLinearFit<T> release_fit() && {
    Access::statistics(fit).ranges();
    return std::move(fit);
  }
};

template <Scalar T>
using RowBinder = FunctionRef<DesignRows<T>(RowCheck)>;

/// Checks `options`, and fits the rows that `bind` gives. A scan for missing numbers would cost as
/// much as the fit, so it is made only after the fit has met one.
template <Scalar T, SolverFeatures Features = all_features>
FitAndRows<T> fit_rows(RowBinder<T> bind, const LmOptions& options, KeepRows keep) {
  if constexpr (Features.options) check_options(options);
  for (auto check = RowCheck::optimistic;; check = RowCheck::full) {
    auto rows = std::make_shared<const DesignRows<T>>(keep == KeepRows::yes ? bind(check).owned()
                                                                            : bind(check));
    if (auto fit = try_fit<T, Features>(rows, options)) return {std::move(*fit), std::move(rows)};
  }
}

MLR_INSTANTIATE(MODEL, std::shared_ptr<const SufficientStatistics<double>> solve_design<double>(
                           const std::shared_ptr<const DesignRows<double>>&,
                           const RowSource<double>&, const LmOptions&, Solution<double>&));
MLR_INSTANTIATE(MODEL,
                std::optional<LinearFit> try_fit(const std::shared_ptr<const DesignRows<double>>&,
                                                 const LmOptions&));
MLR_INSTANTIATE(MODEL, FitAndRows<double> fit_rows(RowBinder<double>, const LmOptions&, KeepRows));

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/model/impl/fit_rows.ipp>
#endif
