#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/indices.hpp>
#include <mlr/covariance/batch_covariance.hpp>
#include <mlr/model/linear_fit.hpp>
#include <mlr/model/robust_covariance.hpp>
#include <mlr/online/streams/batch_statistics.hpp>
#include <mlr/online/streams/serialization.hpp>

// Fits of batches that can be read more than once, in one process or in several.
namespace mlr::detail {

/// One pass finds the levels, each transform learns by passes of its own, and a last pass sums.
/// `schema` is from `make_blank_schema`, or is empty in a process that has no rows.
template <Scalar T>
std::shared_ptr<const SufficientStatistics<T>> sum_in_passes(const BasicFormula<T>& formula,
                                                             const LmOptions& options,
                                                             Schema schema, Batches<T>& batches) {
  batches.for_each([&](const RowBatch<T>& batch) { update_schema(schema, batch.frame); });
  batches.all_gather(std::exchange(schema, {}),
                     [&](const Schema& part) { merge_schema(schema, part); });
  if (schema.empty()) require_fitted_rows<T>({});

  BatchTraining<T> training(batches, options.threads);
  OpenDesign<T> design = learn_open_design(formula, options, schema, training);

  RowSums<T> sums;
  const auto add = [&](const RowSums<T>& part) {
    sums = merge_sums(design.learned, sums, part, options);
  };
  batches.for_each(
      [&](const RowBatch<T>& batch) { add(sum_batch(design, batch, options, sums.ranges)); });
  batches.all_gather(std::exchange(sums, {}), add);
  return make_statistics(std::move(design), sums, options);
}

/// Visits the fitted rows of each batch that has any, under the design of `statistics`.
template <Scalar T>
void for_each_design_batch(const SufficientStatistics<T>& statistics, Batches<T>& batches,
                           DesignBatchVisitor<T> visit) {
  batches.for_each([&](const RowBatch<T>& batch) {
    const auto rows = DesignRows<T>::apply(statistics.spec, batch.frame, RowUse::fit,
                                           RowCheck::full, statistics.options.threads);
    if (rows.rows() > 0) visit(rows, batch.row_offset);
  });
}

/// The Gram matrix of the rows of `statistics` in quad-words, from one more pass.
template <Scalar T>
GramMatrix<Working<T>> sum_in_quad_words(const SufficientStatistics<T>& statistics,
                                         Batches<T>& batches) {
  using Real = Working<T>;
  GramMatrix<Real> total;
  const auto add = [&](const GramMatrix<Real>& part) {
    if (part.weight_totals.rows == 0) return;
    std::vector<MappedGramMatrix<Real>> parts = {{&part, make_indices(part.size())}};
    if (total.weight_totals.rows > 0)
      parts.insert(parts.begin(), {&total, parts[0].column_indices});
    total = merge_gram_matrices<Real>(Access::layout(*statistics.spec), part.diagonal(), parts);
  };
  for_each_design_batch<T>(statistics, batches, [&](const DesignRows<T>& rows, std::size_t) {
    GramMatrix<Real> part;
    if (!compute_gram(rows, statistics.options, Arithmetic::quad_word, part))
      throw_fit_status(FitStatus::not_finite);
    add(part);
  });
  batches.all_gather(std::exchange(total, {}), add);
  return total;
}

/// Solves the model of `statistics`. Reads `batches` again if it needs quad-words or robust errors.
template <Scalar T>
BasicLinearFit<T> solve_batches(std::shared_ptr<const SufficientStatistics<T>> statistics,
                                Batches<T>& batches) {
  using Real = Working<T>;
  const auto initial = statistics;
  const auto reaccumulate = [&](Arithmetic) -> const GramMatrix<Real>* {
    auto escalated = std::make_shared<SufficientStatistics<T>>(*initial);
    escalated->gram = sum_in_quad_words(*initial, batches);
    escalated->tile_scaling =
        get_tile_scaling(Access::layout(*initial->spec), escalated->gram.scaling);
    statistics = std::move(escalated);
    return &statistics->gram;
  };
  Solution<Real> solution = solve_adaptive(
      initial->gram, make_model_columns(*initial->spec, initial->spec->coding(), initial->options),
      initial->instruction_set(), reaccumulate);
  if (statistics != initial) require_min_digits(statistics->gram, solution);
  auto fit = Access::make<BasicLinearFit<T>>(statistics, std::move(solution));
  if (!is_robust(fit.options())) return fit;
  Sandwich<Real> sandwich = compute_batch_sandwich<T>(
      [&](DesignBatchVisitor<T> visit) { for_each_design_batch(*statistics, batches, visit); },
      batches, make_least_squares_scores(*statistics, Access::solution(fit)),
      make_sandwich_options(fit.options(), Access::solution(fit)));
  return Access::make<BasicLinearFit<T>>(std::move(fit), std::move(sandwich));
}

}  // namespace mlr::detail
