#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <mlr/core/access.hpp>
#include <mlr/model/linear_fit.hpp>
#include <mlr/model/sufficient_statistics.hpp>
#include <mlr/online/streams/row_sums.hpp>

// From the sums of batches to the SufficientStatistics that `lm` would have made.
namespace mlr::detail {

/// Throws unless the formula and options are valid for rows in batches.
template <Scalar T>
void validate_batch_fit(const BasicFormula<T>& formula, const LmOptions& options) {
  check_options(options);
  require_response(formula);
  if (options.method == Method::automatic) return;
  throw FitError("rows in batches are always summed in twice the precision; use Method::automatic");
}

template <Scalar T>
void require_fitted_rows(const RowSums<T>& sums) {
  if (sums.rows_fitted() > 0) return;
  if (sums.rows_read == 0) throw DataError("there are no rows to fit");
  throw_error<DataError>(
      {"no row is left to fit: of ", sums.rows_read, " rows, ", sums.dropped_as_missing,
       " are incomplete, and any others have zero weight or are outside the subset"});
}

/// Drops the levels of `design` that no fitted row has. Returns the Gram matrix of `sums` in the
/// order of the remaining ones.
template <Scalar T>
GramMatrix<Working<T>> restrict_to_sums(OpenDesign<T>& design, const RowSums<T>& sums,
                                        const LmOptions& options) {
  LevelLists levels = sums.levels;
  for (const std::size_t v : design.droppable) {
    DesignVariable<Working<T>>& variable = design.learned.variables[v];
    levels[v] = intersect_labels(variable.levels(), sums.levels[v]);
    if (levels[v].size() != sums.levels[v].size()) {
      throw_error<DataError>(
          {"the levels of ", Quoted{variable.name}, " changed between readings"});
    }
    keep_levels(variable, levels[v]);
  }
  design.learned.sensitivity = sums.sensitivity;
  return merge_over_levels<T>(design.learned, levels, {&sums}, options);
}

/// Throws DataError if no row is fitted, or if a factor has one level.
template <Scalar T>
std::shared_ptr<const SufficientStatistics<T>> make_statistics(OpenDesign<T> design,
                                                               const RowSums<T>& sums,
                                                               const LmOptions& options) {
  require_fitted_rows(sums);
  const std::size_t dropped = sums.dropped_as_missing;
  auto statistics = std::make_shared<SufficientStatistics<T>>(options);
  statistics->gram = restrict_to_sums(design, sums, options);
  for (const std::size_t v : design.droppable) {
    if (design.learned.variables[v].size() > 1) continue;
    throw_one_level(design.learned.variables[v], dropped == 0
                                                     ? ""
                                                     : concat({"Missing values removed ", dropped,
                                                               " of ", sums.rows_read, " rows"}));
  }
  statistics->spec = make_design_spec<T>(std::move(design.learned));
  statistics->tile_scaling =
      get_tile_scaling(Access::layout(*statistics->spec), statistics->gram.scaling);
  statistics->dropped_as_missing = dropped;
  statistics->set_ranges(sums.ranges);
  return statistics;
}

/// The classical fit of rows that cannot be read again.
template <Scalar T>
BasicLinearFit<T> solve_statistics(
    const std::shared_ptr<const SufficientStatistics<T>>& statistics) {
  return Access::make<BasicLinearFit<T>>(statistics, statistics->solve(statistics->spec->coding()));
}

}  // namespace mlr::detail
