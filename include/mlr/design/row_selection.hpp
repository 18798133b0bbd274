#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/parallel.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/learned_design.hpp>
#include <mlr/design/row_set.hpp>
#include <mlr/design/variable_reader.hpp>

namespace mlr::detail {

/// Scanning numeric variables for NaN and infinity costs as much as fitting them, and the solver
/// detects both anyway. So an optimistic check scans only their first rows, and the caller repeats
/// it in full if the solver meets a value that is not finite. Factors are always scanned.
enum class RowCheck { optimistic, full };

/// The rows that a design keeps.
struct KeptRows {
  RowSet rows{};
  std::size_t dropped_as_missing = 0;
  RowCheck check = RowCheck::full;  ///< The check that was performed.
};

/// Filters a frame's rows in steps: by weight, by subset, and then to the complete ones.
template <Scalar T>
class RowSelection {
 public:
  using Real = Working<T>;
  using Variables = typename VariableReader<T>::Variables;
  using LevelsSeen = std::vector<std::vector<char>>;  ///< By variable and level.

  RowSelection(Bindings<T> bindings, std::size_t frame_rows, RowCheck check, int threads)
      : bindings_(bindings), kept_{RowSet(frame_rows), 0, check}, threads_(threads) {}

  const RowSet& rows() const { return kept_.rows; }
  const LevelsSeen& levels_seen() const { return seen_; }
  KeptRows release() && { return std::move(kept_); }

  /// Drops the rows where `variable`, a weight or a condition, is zero. A value that is negative or
  /// not finite is left to `keep_complete_rows`, whose check it makes full.
  MLR_NOINLINE void drop_zero_rows(const DesignVariable<Real>& variable);

  /// Drops the rows that lack a value, or throws DataError for one under MissingRows::refuse, and
  /// records the levels of the remaining rows. Throws RowError for an invalid value.
  MLR_NOINLINE void keep_complete_rows(const LearnedDesign<T>& design);

 private:
  static constexpr std::size_t segments_per_task = 64;
  static constexpr std::size_t min_parallel_cells = 1 << 19;

  struct Worker {
    Worker(Bindings<T> bindings, Variables variables, std::size_t max_rows)
        : reader(bindings, variables, max_rows) {}

    VariableReader<T> reader;
    LevelsSeen seen;
  };

  /// Drops the rows that `flag_rows` flags in each block for which it returns true.
  MLR_NOINLINE void filter_rows(Variables variables,
                                FunctionRef<bool(Worker&, const RowBlock&, RowFlags&)> flag_rows) {
    const RowSet& all = rows();
    const std::size_t task_count =
        (all.segment_count() + segments_per_task - 1) / segments_per_task;
    const bool is_large = all.size() * variables.size() >= min_parallel_cells;
    std::vector<std::unique_ptr<Worker>> workers(
        is_large ? choose_worker_count(threads_, task_count) : 1);
    for (std::unique_ptr<Worker>& worker : workers)
      worker = std::make_unique<Worker>(bindings_, variables, all.size());
    RowSet::Bitmap bits = all.bitmap();
    parallel_for(task_count, workers.size(), [&](std::size_t task, std::size_t worker) {
      RowIndices indices;
      RowFlags dropped;
      const std::size_t end = (std::min)((task + 1) * segments_per_task, all.segment_count());
      for (std::size_t segment = task * segments_per_task; segment < end; ++segment) {
        const RowBlock block = all.get_segment(segment, indices);
        if (block.count == 0 || !flag_rows(*workers[worker], block, dropped)) continue;
        for (std::size_t i = 0; i < block.count; ++i) {
          if (dropped[i]) RowSet::remove(bits, block[i]);
        }
      }
    });
    kept_.rows = RowSet(all.frame_rows(), std::move(bits));
    for (std::unique_ptr<Worker>& worker : workers) merge_levels(worker->seen);
  }

  /// True if `variables` have values in the first `count` rows.
  MLR_NOINLINE bool is_complete(Variables variables, std::size_t count) const {
    if (variables.empty()) return true;
    VariableReader<T> reader(bindings_, variables, count);
    RowIndices indices;
    RowFlags flags;
    for (std::size_t first = 0; first < count; first += tile_rows) {
      reader.read(rows().block(first, (std::min)(tile_rows, count - first), indices));
      if (reader.find_missing(flags, /*include_numeric=*/true)) return false;
    }
    return true;
  }

  void validate_weights(const LearnedDesign<T>& design, const VariableReader<T>& reader,
                        const RowBlock& block, const RowFlags& dropped) const {
    const std::span<const Real> weights = reader.values(design.variables.size());
    for (std::size_t i = 0; i < block.count; ++i) {
      if (dropped[i] || weights[i] >= 0) continue;
      throw RowError(block[i],
                     concat({"the weight ", Quoted{design.weights->name}, " is ",
                             format_general(weights[i]), " in ", bindings_.row_text(block[i]),
                             "; weights are precisions, so they cannot be negative"}));
    }
  }

  static void record_levels(const LearnedDesign<T>& design, Worker& worker,
                            const RowFlags& dropped) {
    if (worker.seen.empty()) worker.seen = LevelsSeen(design.variables.size());
    for (std::size_t v = 0; v < design.variables.size(); ++v) {
      if (!design.variables[v].is_categorical()) continue;
      if (worker.seen[v].empty()) worker.seen[v] = std::vector<char>(design.variables[v].size());
      char* const seen = worker.seen[v].data();
      const std::span<const Real> codes = worker.reader.values(v);
      for (std::size_t i = 0; i < codes.size(); ++i) {
        if (!dropped[i]) seen[static_cast<std::ptrdiff_t>(codes[i])] = 1;
      }
    }
  }

  void merge_levels(LevelsSeen& other) {
    if (seen_.empty()) return seen_.swap(other);
    for (std::size_t v = 0; v < other.size(); ++v) {
      for (std::size_t level = 0; level < other[v].size(); ++level) {
        if (other[v][level] != 0) seen_[v][level] = 1;
      }
    }
  }

  Bindings<T> bindings_;
  KeptRows kept_;
  int threads_;
  LevelsSeen seen_;
};

template <Scalar T>
void RowSelection<T>::drop_zero_rows(const DesignVariable<Real>& variable) {
  std::atomic<bool> any_invalid = false;
  const DesignVariable<Real>* const pointer = &variable;
  filter_rows({&pointer, 1}, [&](Worker& worker, const RowBlock& block, RowFlags& dropped) {
    worker.reader.read(block);
    const std::span<const Real> values = worker.reader.values(0);
    std::size_t positive_count = 0;
    while (positive_count < values.size() && values[positive_count] > 0) ++positive_count;
    if (positive_count == values.size() && all_finite(values)) return false;
    for (std::size_t i = 0; i < block.count; ++i) {
      const bool is_invalid = !is_finite(values[i]) || values[i] < 0;
      dropped[i] = !is_invalid && values[i] == 0;
      if (is_invalid) any_invalid.store(true, std::memory_order_relaxed);
    }
    return true;
  });
  if (any_invalid) kept_.check = RowCheck::full;
}

template <Scalar T>
void RowSelection<T>::keep_complete_rows(const LearnedDesign<T>& design) {
  const std::vector<const DesignVariable<Real>*> variables =
      design.list_variables(/*for_fit=*/true);
  const std::size_t row_count = rows().size();
  // Frequent missing values appear in the first tile, which saves a fit that must fail. The solver
  // never reads the required variables, so those are always scanned.
  const auto required = Variables(variables).last(design.required.size());
  if (row_count <= tile_rows ||
      (kept_.check == RowCheck::optimistic &&
       !(is_complete(variables, tile_rows) && is_complete(required, row_count)))) {
    kept_.check = RowCheck::full;
  }
  const bool is_full = kept_.check == RowCheck::full;
  const bool any_factor = std::ranges::any_of(variables, &DesignVariable<Real>::is_categorical);
  if (!is_full && !any_factor) return;
  filter_rows(variables, [&](Worker& worker, const RowBlock& block, RowFlags& dropped) {
    worker.reader.read(block, is_full);
    const bool any_missing = worker.reader.find_missing(dropped, is_full);
    if (any_missing && design.missing == MissingRows::refuse)
      worker.reader.throw_first_missing(dropped, is_full);
    if (is_full && design.weights) validate_weights(design, worker.reader, block, dropped);
    if (any_factor) record_levels(design, worker, dropped);
    return any_missing;
  });
  kept_.dropped_as_missing = row_count - rows().size();
}

MLR_INSTANTIATE(DESIGN, class RowSelection<double>);

}  // namespace mlr::detail
