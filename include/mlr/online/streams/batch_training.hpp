#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/design/design_learner.hpp>
#include <mlr/design/transforms/all_rows.hpp>
#include <mlr/online/streams/batches.hpp>
#include <mlr/online/streams/order_statistics.hpp>
#include <mlr/online/streams/schema.hpp>

namespace mlr::detail {

/// A batch's columns by input number, and those of its rows that are weighted and in the subset.
template <Scalar T>
struct BoundBatch {
  InputTable<T> inputs;
  Bindings<T> bindings;
  RowSelection<T> selection;
  RowSet weighted;  ///< Also those outside the subset.

  BoundBatch(const LearnedDesign<T>& design, const std::vector<DesignInput>& columns,
             const RowBatch<T>& batch, RowCheck check, int threads)
      : inputs(batch.frame, columns.size()),
        bindings{&design.formula, &inputs.columns(), batch.row_offset},
        selection(bindings, batch.frame.rows(), check, threads) {
    for (const DesignInput& column : columns) inputs.bind(column, /*needed=*/true, &design);
    if (design.weights) selection.drop_zero_rows(*design.weights);
    weighted = selection.rows();
    if (design.subset) selection.drop_zero_rows(*design.subset);
  }

  BoundBatch(const BoundBatch&) = delete;
  BoundBatch& operator=(const BoundBatch&) = delete;
};

/// Computes each statistic that a transform learns by a pass over the batches.
template <Scalar T>
class BatchTraining : public AllRows<T> {
 public:
  using Real = Working<T>;

  BatchTraining(Batches<T>& batches, int threads) : batches_(batches), threads_(threads) {}

  void visit(const TrainingRows<T>& training, TrainingVisitor<T> visitor) override {
    bool needs_more = true;
    batches_.for_each([&](const RowBatch<T>& batch) {
      if (!needs_more) return;
      const BoundBatch<T> bound(*training.design, *training.inputs, batch, RowCheck::full,
                                threads_);
      needs_more =
          visitor({bound.bindings, &bound.weighted, &bound.selection.rows(), training.variable});
    });
  }

  std::vector<std::string> pool_labels(std::vector<std::string> local) override {
    std::vector<std::string> all;
    batches_.all_gather(std::move(local),
                        [&](const std::vector<std::string>& part) { add_labels(all, part); });
    return all;
  }

  std::vector<long double> gather(const std::vector<long double>& local) override {
    std::vector<long double> all;
    batches_.all_gather(local, [&](const std::vector<long double>& part) {
      all.insert(all.end(), part.begin(), part.end());
    });
    return all;
  }

  std::vector<Real> quantiles(const TrainingRows<T>& training, const Transform<Real>& x,
                              std::span<const Real> probabilities, Real lowest,
                              Real highest) override {
    HistogramSelection<Real> selection(lowest, highest);
    build_histogram(selection, training, x);
    const std::size_t count = selection.count_values();
    if (count == 0) return {};
    std::vector<std::size_t> ranks;
    for (const Real probability : probabilities) {
      const QuantilePosition<Real> position(count, probability);
      ranks.insert(ranks.end(), {position.below, position.below + (position.fraction > 0 ? 1 : 0)});
    }
    std::vector<Real> values(ranks.size(), missing<Real>);
    while (selection.refine(ranks, values)) build_histogram(selection, training, x);
    std::vector<Real> results(probabilities.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      results[i] = QuantilePosition<Real>(count, probabilities[i])
                       .interpolate(values[2 * i], values[2 * i + 1]);
    }
    return results;
  }

 private:
  void build_histogram(HistogramSelection<Real>& selection, const TrainingRows<T>& training,
                       const Transform<Real>& x) {
    for_each_block(training, x, [&](std::span<const Real> values) {
      for (const Real value : values) selection.add(value);
      return true;
    });
    batches_.all_gather(selection.take_bins(),
                        [&](const auto& bins) { selection.merge_bins(bins); });
  }

  Batches<T>& batches_;
  int threads_;
};

/// A design whose factors still have every level of the schema, used or not.
template <Scalar T>
struct OpenDesign {
  LearnedDesign<T> learned;
  std::vector<std::size_t> droppable{};  ///< The factors whose unused levels are to be dropped.
};

template <Scalar T>
OpenDesign<T> learn_open_design(const BasicFormula<T>& formula, const LmOptions& options,
                                const Schema& schema, AllRows<T>& rows) {
  const BasicDataFrame<T> columns = make_empty_frame<T>(schema);
  DesignLearner<T> learner(formula, formula.terms(schema.header, schema.row_name_column), columns,
                           to_design_options(options), rows);
  OpenDesign<T> design{learner.release_design(), learner.droppable()};
  if (!schema.ignores_spellings) return design;
  for (DesignVariable<Working<T>>& variable : design.learned.variables) {
    for_each_node(Access::transform(variable),
                  [](Transform<Working<T>>& node) { node.identifiers.clear(); });
    if (schema.merged_levels.empty() || !variable.is_categorical()) continue;
    std::vector<std::string> names = variable.levels();
    for (std::string& name : names) {
      if (schema.merged_levels.contains(name)) name = schema.merged_levels.at(name);
    }
    if (names != variable.levels()) rename_levels(Access::transform(variable), std::move(names));
  }
  return design;
}

}  // namespace mlr::detail
