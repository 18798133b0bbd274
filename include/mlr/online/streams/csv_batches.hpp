#pragma once

#include <cstddef>
#include <istream>
#include <optional>
#include <string>

#include <mlr/core/error.hpp>
#include <mlr/csv/reader.hpp>
#include <mlr/online/streams/batches.hpp>
#include <mlr/online/streams/csv_progress.hpp>
#include <mlr/online/streams/schema.hpp>

namespace mlr::detail {

/// The rows of a CSV file, with only the columns that a fit reads.
template <Scalar T>
class CsvBatches : public Batches<T> {
 public:
  /// `in` and `progress` must outlive this.
  CsvBatches(std::istream& in, const CsvOptions& options, const CsvProgressCallback& progress)
      : reader_(in, options), progress_(progress) {}

  const BasicDataFrame<T>& header() const { return reader_.header(); }
  bool can_read_again() const { return reader_.size().has_value(); }

  /// How a late row changed the type of a column, which ended the pass; otherwise empty.
  const std::string& restart_reason() const { return reader_.restart_reason(); }

  void select_columns(const Schema& schema) {
    reader_.select_columns(extract_field(schema.columns, &ColumnSchema::name));
  }

  /// Ends the current pass after this batch.
  void stop_pass() { is_stopped_ = true; }

  void for_each(BatchVisitor<T> visit) override {
    if (pass_count_++ > 0) reader_.restart();
    is_stopped_ = false;
    std::size_t row_count = 0;
    while (const std::optional<csv::Batch<T>> batch = reader_.read_next()) {
      visit({batch->frame, row_count});
      if (is_stopped_) return;
      row_count += batch->frame.rows();
      if (progress_ && !progress_({pass_count_, row_count, batch->bytes_read, reader_.size()}))
        throw_error<Cancelled>({"the fit was cancelled after ", row_count, " rows"});
    }
    if (!restart_reason().empty() && pass_count_ == 1) return;
    if (!restart_reason().empty() || row_count != expected_row_count_.value_or(row_count))
      throw DataError("the file changed between two readings");
    expected_row_count_ = row_count;
  }

 private:
  csv::Reader<T> reader_;
  const CsvProgressCallback& progress_;
  std::size_t pass_count_ = 0;
  bool is_stopped_ = false;
  std::optional<std::size_t> expected_row_count_;
};

}  // namespace mlr::detail
