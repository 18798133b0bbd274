#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/core/level_code.hpp>
#include <mlr/core/memory.hpp>
#include <mlr/core/prefetch.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/cells.hpp>
#include <mlr/csv/chunk.hpp>
#include <mlr/csv/column_chunk.hpp>
#include <mlr/csv/column_type_inference.hpp>
#include <mlr/csv/dates.hpp>
#include <mlr/csv/encoding.hpp>
#include <mlr/csv/labels.hpp>
#include <mlr/csv/numbers.hpp>
#include <mlr/csv/options.hpp>
#include <mlr/csv/scanner.hpp>
#include <mlr/data/cell_spellings.hpp>
#include <mlr/data/column.hpp>
#include <mlr/data/integer_text.hpp>
#include <mlr/data/make_column.hpp>
#include <mlr/data/time_unit.hpp>

namespace mlr::detail::csv {

/// Interprets one column of successive chunks, in their order, and collects its values.
template <Scalar T>
class alignas(64) ColumnReader {
 public:
  ColumnTypeInference inference;
  std::size_t index = 0;  ///< Among the columns of the file.
  /// A column that is not selected is read only to infer the file's decimal mark.
  bool is_selected = false;

  ParseTask make_task() const {
    const ColumnFormat& format = inference.format();
    if (format.type == CsvType::numeric)
      return {ParseTask::Kind::parse_numbers, format.decimal, !inference.has_mark()};
    if (!is_selected) return {ParseTask::Kind::skip};
    if (format.type == CsvType::date) return {ParseTask::Kind::parse_dates};
    if (format.type == CsvType::timestamp) return {ParseTask::Kind::parse_times};
    if (!labels_ || !labels_->set().fits_in_cache()) return {ParseTask::Kind::defer_text};
    return {.kind = ParseTask::Kind::find_labels, .labels = &labels_->set()};
  }

  /// The number of cells of `chunk` that `interpret` reads.
  std::size_t count_deferred_cells(const Chunk<T>& chunk) const {
    return is_factor() ? 0 : chunk.columns[index].deferred.size();
  }

  /// Passes the deferred cells to the type inference, and stores their values in the chunks.
  void interpret(std::span<Chunk<T>> chunks) {
    if (is_factor()) return;
    for (Chunk<T>& chunk : chunks) {
      ColumnChunk<T>& column = chunk.columns[index];
      if (column.has_plain_numbers()) inference.record_plain_numbers();
      if (column.kind() == ParseTask::Kind::skip) continue;
      if (column.values.empty()) column.values.assign(chunk.rows(), missing<T>);
      for (const DeferredCell& cell : column.deferred) {
        if (inference.is_mixed()) return;
        if (!cell.converted)
          column.values[cell.row] =
              inference.read<T>(chunk.get_cell(cell).text, chunk.line(cell.row));
      }
    }
  }

  /// Appends interpreted chunks. `expected_rows` estimates the row count at the next `take_column`.
  void append(std::span<const Chunk<T>> chunks, std::size_t expected_rows) {
    if (is_factor()) {
      if (!labels_) labels_ = std::make_unique<Labels>();
      if (codes_.empty()) reserve_large(codes_, expected_rows);
      for (const Chunk<T>& chunk : chunks) append_labels(chunk);
      return;
    }
    if (values_.empty()) reserve_large(values_, expected_rows);
    for (const Chunk<T>& chunk : chunks) {
      const std::vector<T>& values = chunk.columns[index].values;
      append_spellings(chunk);
      values_.insert(values_.end(), values.begin(), values.end());
    }
  }

  /// The rows that were appended since the last call.
  MLR_COLD BasicColumn<T> take_column() {
    const CsvType type = inference.format().type;
    if (type == CsvType::factor) {
      std::vector<std::string> levels = labels_->set().make_sorted_levels(codes_);
      return BasicColumn<T>::factor(std::move(codes_), std::move(levels));
    }
    BasicColumn<T> column = take_values(type);
    if (type == CsvType::date || type == CsvType::timestamp)
      column = column.with_time_unit(type == CsvType::date ? TimeUnit::days : TimeUnit::seconds);
    if (!spellings_.empty()) column = Access::with_spellings(column, std::move(spellings_));
    spellings_.clear();
    return column;
  }

  /// Why the column may not be a factor; else empty. It may run concurrently with `take_column`.
  MLR_COLD std::string find_doubt() {
    if (!is_factor() || inference.is_declared()) return "";
    std::string cause =
        inference.doubt().empty() ? labels_->find_doubt() : concat({inference.doubt()});
    if (!cause.empty()) append_text(cause, ", or declare the column a factor in CsvOptions::types");
    return cause;
  }

  /// The first cell so far that is not UTF-8. Such labels are stored with their bytes escaped.
  const CellLocation& invalid_text() const { return invalid_text_; }

  /// Discards the rows, but not the inferred format.
  void clear() {
    values_ = std::vector<T>();
    spellings_.clear();
    codes_.clear();
    labels_.reset();
  }

 private:
  bool is_factor() const { return inference.format().type == CsvType::factor; }

  /// Records the text of the cells that their values do not reproduce, all of which are deferred.
  void append_spellings(const Chunk<T>& chunk) {
    const ColumnChunk<T>& column = chunk.columns[index];
    const ColumnFormat format = inference.format();
    std::string scratch;
    for (const DeferredCell& cell : column.deferred) {
      const std::size_t row = values_.size() + cell.row;
      const std::string_view text = trim_blanks(chunk.get_cell(cell).text);
      const T value = column.values[cell.row];
      if (is_missing(value)) {
        spellings_.add(row, unescape(chunk.get_cell(cell), scratch));
      } else if (is_integer_text(text)) {
        if (may_need_spelling(text, value)) spellings_.add(row, text);
      } else if (format.type == CsvType::numeric && exceeds_exact_integers<T>(value)) {
        const std::string digits = NumberText(text).format_integer(format.decimal);
        if (!digits.empty()) spellings_.add(row, digits);
      } else if (std::same_as<T, float> && format.type == CsvType::timestamp) {
        int days = 0;
        TimeOfDay time;
        spellings_.round_time<float>(row, parse_iso_date(text, days, &time)
                                              ? to_epoch_seconds<double>(days, time)
                                              : inference.read<double>(text, chunk.line(cell.row)));
      }
    }
  }

  MLR_NOINLINE BasicColumn<T> take_values(CsvType type) {
    std::vector<T> values = std::move(values_);
    if (type == CsvType::logical) return BasicColumn<T>::logical(convert_to_codes<T>(values));
    if (values.capacity() > 2 * values.size()) std::vector<T>(values).swap(values);
    return BasicColumn<T>::numeric(std::move(values));
  }

  MLR_NOINLINE void append_labels(const Chunk<T>& chunk) {
    const ColumnChunk<T>& column = chunk.columns[index];
    const std::size_t first_row = codes_.size();
    codes_.resize(first_row + chunk.rows());
    const std::span<LevelCode> codes = std::span(codes_).subspan(first_row);
    // Under `defer_text` the chunk has no codes.
    std::fill(std::copy(column.codes.begin(), column.codes.end(), codes.begin()), codes.end(),
              missing_code);
    Labels& labels = *labels_;
    std::string scratch;
    for (std::size_t i = 0; i < column.deferred.size(); ++i) {
      if (!labels.set().fits_in_cache() && i + prefetch_steps < column.deferred.size())
        labels.set().prefetch_label(chunk.get_cell(column.deferred[i + prefetch_steps]).text);
      const DeferredCell& cell = column.deferred[i];
      std::string_view label = unescape(chunk.get_cell(cell), scratch);
      if (chunk.has_invalid_bytes() && !is_valid_text(label)) {
        label = scratch = escape_invalid_bytes(label);
        invalid_text_.record(label, chunk.line(cell.row));
      }
      codes[cell.row] = labels.find_or_add(label, chunk.line(cell.row));
    }
    labels.count(codes);
  }

  std::vector<T> values_;
  CellSpellings spellings_;
  std::vector<LevelCode> codes_;
  std::unique_ptr<Labels> labels_;  ///< Null until rows of a factor are appended.
  CellLocation invalid_text_;
};

}  // namespace mlr::detail::csv
