#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/function_ref.hpp>
#include <mlr/online/streams/batch_statistics.hpp>
#include <mlr/online/streams/stream_data.hpp>
#include <mlr/online/streams/stream_precision.hpp>

namespace mlr::detail {

/// Sums rows in one pass. A call that throws changes nothing.
template <Scalar T>
class StreamAccumulator {
 public:
  /// Throws DataError if `data` is not that of a stream with this formula, weights and subset.
  StreamAccumulator(BasicFormula<T> formula, LmOptions options, StreamData<T> data)
      : formula_(std::move(formula)), options_(std::move(options)), data_(std::move(data)) {
    validate_batch_fit(formula_, options_);
    if (data_.sums.rows_read == 0) return;
    if (!data_.schema.empty()) {
      const auto design =
          restore_stream_design<T>(formula_, options_, data_, DesignStage::provisional);
      if (sums_match_design(design.learned, data_.sums)) return;
    }
    throw_error<DataError>({"the state is damaged, or is not that of a stream with the formula ",
                            Quoted{formula_.text()}, " and these weights and subset"});
  }

  const BasicFormula<T>& formula() const { return formula_; }
  const LmOptions& options() const { return options_; }
  const StreamData<T>& data() const { return data_; }

  /// Rows that the caller `can_read_again` are never summed in quad-words as a precaution.
  void add(const RowBatch<T>& batch, bool can_read_again = false) {
    StreamColumns<T> columns = data_;
    const OpenDesign<T> design = update_columns(batch, columns);
    RowSums<T> sums =
        can_read_again ? merge_sums(design.learned, data_.sums,
                                    sum_batch(design, batch, options_, data_.sums.ranges), options_)
                       : add_stream_batch(design, data_.sums, batch, options_);
    data_ = {std::move(columns), std::move(sums)};
  }

  /// Validates rows and records their levels, but leaves them to a later `add`. Calls
  /// `before_commit` with their design and schema, and records nothing if that throws.
  void validate_batch(const RowBatch<T>& batch,
                      FunctionRef<void(OpenDesign<T>&, const Schema&)> before_commit) {
    StreamColumns<T> columns = data_;
    OpenDesign<T> design = update_columns(batch, columns);
    sum_batch(design, batch, options_, {});
    before_commit(design, columns.schema);
    static_cast<StreamColumns<T>&>(data_) = std::move(columns);
  }

  /// `other` is of a stream with the same formula, weights and subset.
  void merge(const StreamData<T>& other) {
    require_same_encoding<T>(formula_, options_, data_, other);
    if (other.schema.empty()) return;
    StreamColumns<T> columns = data_;
    merge_schema(columns.schema, other.schema);
    if (list_term_labels(columns.schema) != list_term_labels(other.schema)) {
      throw DataError("the dot in the formula stands for columns in another order in each stream");
    }
    for (const auto& [source, numbers] : other.found_levels.numbers)
      add_distinct(columns.found_levels.numbers[source], numbers);
    for (const auto& [source, labels] : other.found_levels.labels)
      add_labels(columns.found_levels.labels[source], labels);
    const OpenDesign<T> design =
        learn_stream_design(formula_, options_, columns, OneBatch<T>(), DesignStage::provisional);
    RowSums<T> sums = merge_stream_sums(design, data_.sums, other.sums, options_);
    data_ = {std::move(columns), std::move(sums)};
  }

  std::shared_ptr<const SufficientStatistics<T>> compute_statistics() const {
    require_fitted_rows(data_.sums);
    return make_statistics(restore_stream_design<T>(formula_, options_, data_, DesignStage::final),
                           data_.sums, options_);
  }

 private:
  std::vector<std::string> list_term_labels(const Schema& schema) const {
    return extract_field(formula_.terms(schema.header, schema.row_name_column).terms, &Term::label);
  }

  /// Adds the types and levels of `batch` to `columns`, and returns the design that they give.
  OpenDesign<T> update_columns(const RowBatch<T>& batch, StreamColumns<T>& columns) const {
    if (columns.schema.empty()) columns.schema = make_blank_schema(formula_, options_, batch.frame);
    update_schema(columns.schema, batch.frame);
    return learn_stream_design(formula_, options_, columns,
                               OneBatch<T>(&batch.frame, batch.row_offset),
                               DesignStage::provisional);
  }

  BasicFormula<T> formula_;
  LmOptions options_;
  StreamData<T> data_;
};

}  // namespace mlr::detail
