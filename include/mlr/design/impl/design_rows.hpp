#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/parallel.hpp>
#include <mlr/design/design_learner.hpp>
#include <mlr/design/design_rows.hpp>
#include <mlr/design/sensitivity_probe.hpp>
#include <mlr/design/transforms/column_statistics.hpp>

namespace mlr::detail {

template <Scalar T>
DesignRows<T>::DesignRows(const DesignRows&) = default;
template <Scalar T>
DesignRows<T>::DesignRows(DesignRows&&) noexcept = default;
template <Scalar T>
DesignRows<T>& DesignRows<T>::operator=(const DesignRows&) = default;
template <Scalar T>
DesignRows<T>& DesignRows<T>::operator=(DesignRows&&) noexcept = default;
template <Scalar T>
DesignRows<T>::~DesignRows() = default;

template <Scalar T>
DesignRows<T>::DesignRows(std::shared_ptr<const Spec> spec, BoundColumns<T> columns, KeptRows kept,
                          RowUse use)
    : spec_(std::move(spec)), columns_(std::move(columns)), kept_(std::move(kept)), use_(use) {
  if (use == RowUse::fit || !Access::layout(*spec_).weighted) return;
  unweighted_ = Access::layout(*spec_);
  unweighted_->weighted = false;
}

template <Scalar T>
DesignRows<T> DesignRows<T>::learn(const BasicFormula<T>& formula, const BasicDataFrame<T>& frame,
                                   const DesignOptions& options, RowCheck check, int threads) {
  try {
    DesignLearner<T> learner(formula, frame, options, check, threads);
    return {make_design_spec(learner.release_design()), learner.release_columns(),
            learner.release_rows(), RowUse::fit};
  } catch (const Error&) {
    // A full check may drop the invalid row as incomplete, or find an earlier error.
    if (check == RowCheck::full) throw;
  }
  return learn(formula, frame, options, RowCheck::full, threads);
}

template <Scalar T>
DesignRows<T> DesignRows<T>::apply(std::shared_ptr<const Spec> spec, const BasicDataFrame<T>& frame,
                                   RowUse use, RowCheck check, int threads) {
  const LearnedDesign<T>& design = Access::learned(*spec);
  const std::vector<bool> needed = design.find_used_inputs(use == RowUse::fit);
  InputTable<T> inputs(frame, needed.size());
  for (std::size_t i = 0; i < needed.size(); ++i) inputs.bind(design.inputs[i], needed[i], &design);
  RowSelection<T> selection({&design.formula, &inputs.columns()}, frame.rows(), check, threads);
  if (use == RowUse::fit) {
    if (design.weights) selection.drop_zero_rows(*design.weights);
    if (design.subset) selection.drop_zero_rows(*design.subset);
    try {
      selection.keep_complete_rows(design);
    } catch (const Error&) {
      if (check == RowCheck::full) throw;
      return apply(std::move(spec), frame, use, RowCheck::full, threads);
    }
  }
  return {std::move(spec), std::move(inputs).release(), std::move(selection).release(), use};
}

template <Scalar T>
auto DesignRows<T>::make_reader() const -> std::unique_ptr<TileReader<Real>> {
  return std::make_unique<TileEncoder<T>>(Access::learned(*spec_), Access::design_layout(*spec_),
                                          columns_.inputs, kept_, use_);
}

template <Scalar T>
DesignRows<T> DesignRows<T>::with_design(LearnedDesign<T> design) const {
  design.sensitivity = measure_sensitivity(design, {&design.formula, &columns_.inputs}, kept());
  return {make_design_spec(std::move(design)), columns_, kept_, use_};
}

template <Scalar T>
DesignRows<T> DesignRows<T>::with_rows(RowSet rows) const {
  return {spec_, columns_, {std::move(rows), kept_.dropped_as_missing, kept_.check}, use_};
}

template <Scalar T>
std::vector<InputRange<T>> DesignRows<T>::compute_input_ranges(int threads) const {
  constexpr std::size_t min_cells_per_thread = 1 << 17;
  const LearnedDesign<T>& design = Access::learned(*spec_);
  const std::vector<bool> needed = design.find_used_inputs(/*for_fit=*/false);
  const TrainingRows<T> kept{.bindings = bindings(), .rows = &kept_.rows};
  std::vector<std::size_t> inputs;
  for (std::size_t i = 0; i < needed.size(); ++i) {
    if (needed[i] && design.inputs[i].type == ColumnType::numeric) inputs.push_back(i);
  }
  std::vector<InputRange<T>> ranges(inputs.size());
  const std::size_t max_workers =
      (std::min)(inputs.size(), inputs.size() * rows() / min_cells_per_thread);
  parallel_for(inputs.size(), choose_worker_count(threads, max_workers),
               [&](std::size_t k, std::size_t) {
                 const ValueSummary<Real> values =
                     summarize_values(kept, {.operation = Operation::input, .input = inputs[k]});
                 ranges[k] = {design.inputs[inputs[k]].name, static_cast<T>(values.lowest),
                              static_cast<T>(values.highest)};
               });
  return ranges;
}

template <Scalar T>
DesignRows<T> DesignRows<T>::owned() && {
  columns_.copy_if_borrowed();
  return std::move(*this);
}

MLR_INSTANTIATE(DESIGN, class DesignRows<double>);

}  // namespace mlr::detail
