#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <istream>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/parallel.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/chunk.hpp>
#include <mlr/csv/column_chunk.hpp>
#include <mlr/csv/column_reader.hpp>
#include <mlr/csv/column_type_inference.hpp>
#include <mlr/csv/encoding.hpp>
#include <mlr/csv/errors.hpp>
#include <mlr/csv/layout.hpp>
#include <mlr/csv/options.hpp>
#include <mlr/csv/reader.hpp>
#include <mlr/csv/source.hpp>
#include <mlr/data/column.hpp>
#include <mlr/data/data_frame.hpp>

namespace mlr::detail::csv {

template <Scalar T>
MLR_NOINLINE Reader<T>::Reader(std::istream& in, CsvOptions options,
                               const ReaderOptions& reader_options)
    : options_(std::move(options)),
      source_(std::make_unique<Source>(in, options_, reader_options.keep_text)),
      layout_(find_layout(source_->head(), options_)),
      header_(make_header(layout_)),
      columns_(header_.cols()),
      chunks_(chunks_per_batch),
      chunk_bytes_(reader_options.chunk_bytes) {
  if (chunk_bytes_ == 0)
    chunk_bytes_ = cells_per_chunk * std::clamp<std::size_t>(layout_.bytes_per_cell, 2, 16);
  select_columns(options_.columns);
  rewind();
}

template <Scalar T>
MLR_NOINLINE Reader<T>::~Reader() = default;

template <Scalar T>
std::optional<std::uint64_t> Reader<T>::size() const {
  return source_->size();
}

template <Scalar T>
MLR_NOINLINE std::optional<Batch<T>> Reader<T>::read_next() {
  if (!advance()) return std::nullopt;
  append_batch(count_batch_rows());
  return Batch<T>{take_frame(), source_->bytes_read()};
}

template <Scalar T>
MLR_NOINLINE void Reader<T>::select_columns(std::span<const std::string> names) {
  for (ColumnReader<T>& column : columns_) column.is_selected = false;
  selected_.clear();
  for (std::size_t i = 0; i < (names.empty() ? columns_.size() : names.size()); ++i) {
    const std::size_t index = names.empty() ? i : header_.position(names[i]);
    if (!std::exchange(columns_[index].is_selected, true)) selected_.push_back(index);
  }
  std::vector<std::optional<CsvType>> types(columns_.size());
  for (const auto& [name, type] : options_.types) types[header_.position(name)] = type;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    // With a given decimal mark, an unselected column has no effect. As a factor it is skipped.
    if (!columns_[i].is_selected && options_.decimal) types[i] = CsvType::factor;
    columns_[i].index = i;
    columns_[i].inference.configure(options_, types[i]);
  }
}

template <Scalar T>
MLR_COLD void Reader<T>::restart() {
  if (!source_->can_restart())
    throw_error<DataError>({restart_reason_, restart_reason_.empty() ? "" : ", as ",
                            "a pipe cannot be read a second time"});
  for (ColumnReader<T>& column : columns_) column.clear();
  while (!has_seen_all_) read_batch();
  rewind();
}

template <Scalar T>
MLR_COLD BasicDataFrame<T> Reader<T>::read_all() {
  for (;; restart()) {
    while (advance()) append_batch(estimate_row_count());
    if (restart_reason_.empty()) return take_frame();
  }
}

template <Scalar T>
MLR_COLD BasicDataFrame<T> Reader<T>::make_header(const Layout& layout) {
  std::vector<std::string> names = layout.names;
  for (std::string& name : names) {
    if (!is_valid_text(name)) name = escape_invalid_bytes(name);
  }
  BasicDataFrame<T> header(std::move(names), std::vector<BasicColumn<T>>(layout.names.size()));
  if (layout.has_row_names) header.set_row_names(layout.names[0]);
  return header;
}

template <Scalar T>
std::span<Chunk<T>> Reader<T>::chunks() {
  return {chunks_.data(), chunk_count_};
}

template <Scalar T>
std::size_t Reader<T>::count_batch_rows() {
  std::size_t rows = 0;
  for (const Chunk<T>& chunk : chunks()) rows += chunk.rows();
  return rows;
}

template <Scalar T>
std::size_t Reader<T>::estimate_row_count() {
  if (source_->is_exhausted() || !source_->size()) return count_batch_rows();
  const std::uint64_t rows = count_batch_rows() * *source_->size() / source_->bytes_read();
  return static_cast<std::size_t>(rows + rows / 4);
}

template <Scalar T>
MLR_NOINLINE void Reader<T>::run_tasks(std::size_t task_count, std::size_t cell_count,
                                       FunctionRef<void(std::size_t, std::size_t)> run) const {
  parallel_for(
      task_count,
      choose_worker_count(options_.threads, (std::min)(task_count, cell_count / cells_per_chunk)),
      run);
}

template <Scalar T>
bool Reader<T>::advance() {
  if (source_->is_exhausted() || !restart_reason_.empty()) return false;
  read_batch();
  return restart_reason_.empty();
}

template <Scalar T>
void Reader<T>::rewind() {
  source_->start_at(layout_.data_offset);
  next_line_ = layout_.data_line;
  totals_ = {};
  restart_reason_.clear();
}

template <Scalar T>
MLR_COLD void Reader<T>::read_batch() {
  const std::size_t first_line = next_line_;
  chunk_count_ = 0;
  if (first_line == layout_.data_line) infer_from_first_chunk();
  load_chunks(chunks_per_batch);
  check_chunks();
  has_seen_all_ = has_seen_all_ || source_->is_exhausted();
  while (infer_formats(first_line) && restart_reason_.empty()) parse_stale_chunks();
}

template <Scalar T>
void Reader<T>::infer_from_first_chunk() {
  load_chunks(1);
  if (source_->is_exhausted()) return;
  chunks_[0].first_line = next_line_;
  chunks_[0].throw_if_invalid();
  if (infer_formats(next_line_)) parse_stale_chunks();
}

template <Scalar T>
MLR_COLD std::vector<ParseTask> Reader<T>::make_tasks() const {
  std::vector<ParseTask> tasks(columns_.size());
  for (std::size_t i = 0; i < tasks.size(); ++i) tasks[i] = columns_[i].make_task();
  return tasks;
}

template <Scalar T>
MLR_COLD void Reader<T>::load_chunks(std::size_t max_chunk_count) {
  if (source_->is_exhausted()) return;
  const std::vector<ParseTask> tasks = make_tasks();
  const std::size_t count = max_chunk_count - chunk_count_;
  const bool is_short = source_->size() && *source_->size() < 3 * chunk_bytes_;
  std::mutex source_mutex;
  parallel_for(count, is_short ? 1 : choose_worker_count(options_.threads, count),
               [&](std::size_t, std::size_t) {
                 std::unique_lock lock(source_mutex);
                 if (source_->is_exhausted()) return;
                 Chunk<T>& chunk = chunks_[chunk_count_++];
                 source_->read_next(chunk.text, chunk_bytes_, layout_.separator);
                 lock.unlock();
                 chunk.parse(layout_, tasks, options_.missing);
               });
}

template <Scalar T>
void Reader<T>::check_chunks() {
  for (Chunk<T>& chunk : chunks()) {
    chunk.first_line = next_line_;
    chunk.throw_if_invalid();
    next_line_ += chunk.line_count();
    if (chunk.rows() == 0) continue;
    totals_.append(chunk.totals());
    last_row_line_ = chunk.line(chunk.rows() - 1);
  }
  if (source_->is_exhausted() && totals_.is_totals_row() && !options_.last_line) {
    throw_at_line(last_row_line_,
                  {"the last row seems to hold totals; set CsvOptions::last_line to ",
                   last_row_line_ - 1, " to leave it out, or to ", next_line_ - 1, " to read it"});
  }
}

template <Scalar T>
MLR_COLD bool Reader<T>::infer_formats(std::size_t first_line) {
  std::size_t cell_count = 0;
  for (const Chunk<T>& chunk : chunks()) {
    for (const ColumnReader<T>& column : columns_) cell_count += column.count_deferred_cells(chunk);
  }
  run_tasks(columns_.size(), cell_count,
            [&](std::size_t i, std::size_t) { columns_[i].interpret(chunks()); });
  FileDecimalMarks marks{.separator = layout_.separator};
  for (const ColumnReader<T>& column : columns_) column.inference.add_marks_to(marks);
  bool has_changed = false;
  for (ColumnReader<T>& column : columns_) {
    const ColumnFormat old = column.inference.format();
    column.inference.update_format(marks, has_seen_all_);
    if (!column.is_selected || column.inference.format() == old) continue;
    has_changed = true;
    check_format_change(column, old, first_line);
  }
  return has_changed;
}

template <Scalar T>
MLR_COLD void Reader<T>::check_format_change(const ColumnReader<T>& column, const ColumnFormat& old,
                                             std::size_t first_line) {
  const ColumnTypeInference& inference = column.inference;
  const Quoted name{header_.names()[column.index]};
  if (inference.is_declared() && !inference.doubt().empty())
    throw_error<DataError>(
        {"column ", name, " is declared in CsvOptions::types, but ", inference.doubt()});
  if (first_line <= layout_.data_line || !inference.changes_earlier_rows(old, first_line)) return;
  if (!inference.doubt().empty()) {
    restart_reason_ = concat({"column ", name, " is doubtful: ", inference.doubt()});
    return;
  }
  const CellLocation& cell = inference.first_invalid_cell();
  restart_reason_ =
      concat({"column ", name, " must be read otherwise because of ",
              cell ? cell.describe() : concat({"the rows from line ", first_line}),
              "; fix its format with CsvOptions::types, missing, decimal or date_order"});
}

template <Scalar T>
MLR_COLD void Reader<T>::parse_stale_chunks() {
  const std::vector<ParseTask> tasks = make_tasks();
  run_tasks(chunk_count_, count_batch_rows() * tasks.size(), [&](std::size_t i, std::size_t) {
    if (chunks_[i].is_stale(tasks)) chunks_[i].parse(layout_, tasks, options_.missing);
  });
}

template <Scalar T>
MLR_COLD void Reader<T>::append_batch(std::size_t expected_rows) {
  run_tasks(
      selected_.size(), count_batch_rows() * selected_.size(),
      [&](std::size_t i, std::size_t) { columns_[selected_[i]].append(chunks(), expected_rows); });
  appended_row_count_ += count_batch_rows();
}

template <Scalar T>
MLR_COLD BasicDataFrame<T> Reader<T>::take_frame() {
  const std::size_t count = selected_.size();
  std::vector<BasicColumn<T>> columns(count);
  std::vector<std::string> doubts(count);
  run_tasks(2 * count, std::exchange(appended_row_count_, 0) * count,
            [&](std::size_t task, std::size_t) {
              const std::size_t i = task / 2;
              if (task % 2 == 0) {
                columns[i] = columns_[selected_[i]].take_column();
              } else {
                doubts[i] = columns_[selected_[i]].find_doubt();
              }
            });
  std::vector<std::string> names(count);
  for (std::size_t i = 0; i < count; ++i) {
    append_text(names[i], header_.names()[selected_[i]]);
    const CellLocation& cell = columns_[selected_[i]].invalid_text();
    if (cell || names[i] != layout_.names[selected_[i]]) {
      columns[i] = columns[i].as_unusable(
          concat({cell ? cell.describe() : concat({"its name"}), encoding_message}));
    } else if (!doubts[i].empty()) {
      columns[i] = columns[i].with_doubt(std::move(doubts[i]));
    }
  }
  BasicDataFrame<T> frame(std::move(names), std::move(columns));
  if (layout_.has_row_names && columns_[0].is_selected) frame.set_row_names(layout_.names[0]);
  return frame;
}

MLR_INSTANTIATE(CSV, class Reader<float>);
MLR_INSTANTIATE(CSV, class Reader<double>);
MLR_INSTANTIATE(CSV, class Reader<long double>);

}  // namespace mlr::detail::csv
