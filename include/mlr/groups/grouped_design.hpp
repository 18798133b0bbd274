#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include <mlr/core/function_ref.hpp>
#include <mlr/core/indices.hpp>
#include <mlr/core/parallel.hpp>
#include <mlr/core/row_groups.hpp>
#include <mlr/design/design_rows.hpp>
#include <mlr/model/lm_options.hpp>
#include <mlr/online/streams/batch_training.hpp>

namespace mlr::detail {

/// The formula without the terms that its `.` takes from the grouping columns.
template <Scalar T>
BasicFormula<T> remove_grouping_terms(const BasicFormula<T>& formula, const BasicDataFrame<T>& data,
                                      const std::vector<std::string>& grouping) {
  const Terms all = formula.terms(data.names(), data.row_name_column());
  std::string removed;
  for (const std::string& name : grouping) {
    if (!data.contains(name)) continue;  // It is an expression.
    // A dot skips the column that is given as the row names.
    Terms without = formula.terms(data.names(), data.position(name));
    std::unordered_set<std::string> retained;
    for (Term& term : without.terms) retained.insert(std::move(term.label));
    for (const Term& term : all.terms) {
      if (!retained.contains(term.label)) removed += " - " + term.label;
    }
  }
  return removed.empty() ? formula : formula.update(". ~ ." + removed);
}

/// Lets transforms learn from the finite values of a frame, where `lm` would reject any other.
template <Scalar T>
class FiniteValueTraining final : private OneBatch<T>, public BatchTraining<T> {
 public:
  /// The frame must outlive this.
  explicit FiniteValueTraining(const BasicDataFrame<T>& frame)
      : OneBatch<T>(&frame), BatchTraining<T>(*this, 1), frame_(frame) {}

  void visit(const TrainingRows<T>& training, TrainingVisitor<T> visitor) override {
    const BoundBatch<T> bound(*training.design, *training.inputs, {frame_}, RowCheck::full, 1);
    visitor({bound.bindings, &bound.weighted});
  }

 private:
  const BasicDataFrame<T>& frame_;
};

/// One design for all groups, learned from those that have no invalid row.
template <Scalar T>
class GroupedDesign {
 public:
  RowGroups kept;                   ///< The indices in `rows()` of each group's rows.
  std::vector<std::string> errors;  ///< The error message of each group, or an empty string.

  GroupedDesign(const BasicFormula<T>& formula, const BasicDataFrame<T>& data,
                const RowGroups& groups, const LmOptions& options)
      : errors(groups.size()), options_(to_design_options(options)), group_of_(data.rows()) {
    for (std::size_t group = 0; group < groups.size(); ++group) {
      for (const std::size_t row : groups[group]) group_of_[row] = group;
    }
    std::vector<std::size_t> valid_rows = make_indices(data.rows());
    const auto learn = [&](const BasicDataFrame<T>& subset) {
      rows_ = DesignRows<T>::learn(formula, subset, options_, RowCheck::full, options.threads);
    };
    if (!try_rows(data, valid_rows, learn)) {
      // Removing groups changes the constants, which can make further rows invalid. Under a formula
      // such as log(x - min(x)) that never ends.
      constexpr std::size_t max_rounds = 16;
      const std::string first_error = *std::ranges::find_if_not(errors, &std::string::empty);
      for (std::size_t round = 0; !rows_; ++round) {
        if (round == max_rounds || !remove_invalid_groups(valid_rows)) throw DataError(first_error);
        const BasicDataFrame<T> subset = data.take(valid_rows);
        if (!try_rows(subset, valid_rows, learn))
          find_invalid_groups(formula, subset, data, groups, options.threads);
      }
    }
    index_kept_rows(groups, valid_rows, data.rows());
  }

  const DesignRows<T>& rows() const { return *rows_; }

 private:
  /// The error's message, with its row renumbered from a subset to the frame.
  static std::string renumber_error_row(const RowError& error,
                                        std::span<const std::size_t> frame_rows) {
    std::string message = error.what();
    const std::string location = " in row " + std::to_string(error.row() + 1);
    if (const std::size_t offset = message.find(location); offset != std::string::npos) {
      message.replace(offset, location.size(),
                      " in row " + std::to_string(frame_rows[error.row()] + 1));
    }
    return message;
  }

  /// Runs `action` on `subset`, which is the frame's rows `frame_rows`. On a RowError it stores the
  /// message for that row's group and returns false.
  bool try_rows(const BasicDataFrame<T>& subset, std::span<const std::size_t> frame_rows,
                FunctionRef<void(const BasicDataFrame<T>&)> action) {
    try {
      action(subset);
      return true;
    } catch (const RowError& error) {
      errors[group_of_[frame_rows[error.row()]]] = renumber_error_row(error, frame_rows);
      return false;
    }
  }

  /// Removes the rows of groups that have an error, and returns whether any row is left.
  bool remove_invalid_groups(std::vector<std::size_t>& rows) const {
    std::erase_if(rows, [&](std::size_t row) { return !errors[group_of_[row]].empty(); });
    return !rows.empty();
  }

  /// Finds every group that is invalid under the constants learned from `training_rows`. Each error
  /// costs a pass over the rows that are being checked, so groups are checked in small batches.
  void find_invalid_groups(const BasicFormula<T>& formula, const BasicDataFrame<T>& training_rows,
                           const BasicDataFrame<T>& data, const RowGroups& groups, int threads) {
    constexpr std::size_t batch_size = 32;
    FiniteValueTraining<T> training(training_rows);
    const BasicDataFrame<T> schema = data.take(std::vector<std::size_t>());
    const LearnedDesign<T> design =
        DesignLearner<T>(formula, formula.terms(data.names(), data.row_name_column()), schema,
                         options_, training)
            .release_design();
    const auto validate = [&](const BasicDataFrame<T>& subset) {
      BoundBatch<T>(design, design.inputs, {subset}, RowCheck::full, 1)
          .selection.keep_complete_rows(design);
    };
    const std::size_t batches = (groups.size() + batch_size - 1) / batch_size;
    parallel_for(
        batches, choose_worker_count(threads, batches), [&](std::size_t batch, std::size_t) {
          std::vector<std::size_t> rows;
          for (std::size_t group = batch; group < groups.size(); group += batches) {
            rows.insert(rows.end(), groups[group].begin(), groups[group].end());
          }
          try {
            while (remove_invalid_groups(rows) && !try_rows(data.take(rows), rows, validate))
              continue;
          } catch (const DataError&) {
            return;  // It is not specific to a group, so the next design reports it.
          }
        });
  }

  void index_kept_rows(const RowGroups& groups, const std::vector<std::size_t>& valid_rows,
                       std::size_t rows) {
    std::vector<std::size_t> kept_index(rows, rows);
    std::size_t count = 0;
    for (std::size_t i = 0; i < valid_rows.size(); ++i) {
      if (rows_->kept().contains(i)) kept_index[valid_rows[i]] = count++;
    }
    kept.rows.reserve(count);
    for (std::size_t group = 0; group < groups.size(); ++group) {
      for (const std::size_t row : groups[group]) {
        if (kept_index[row] < rows) kept.rows.push_back(kept_index[row]);
      }
      kept.starts.push_back(kept.rows.size());
    }
  }

  DesignOptions options_;
  std::vector<std::size_t> group_of_;  ///< For each row of the frame.
  std::optional<DesignRows<T>> rows_;
};

}  // namespace mlr::detail
