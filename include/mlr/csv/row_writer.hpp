#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/parallel.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/csv/cells.hpp>
#include <mlr/data/cell_spellings.hpp>
#include <mlr/data/cell_text.hpp>
#include <mlr/data/column.hpp>
#include <mlr/data/data_frame.hpp>
#include <mlr/data/time_unit.hpp>

// Each `write` function needs room at `out`, and returns the end of what it wrote.
namespace mlr::detail::csv {

/// Every byte may be doubled, and two quotes and an apostrophe added.
constexpr std::size_t get_max_text_bytes(std::string_view text) { return 2 * text.size() + 3; }

inline char* write_bare(char* out, std::string_view text) {
  return out + text.copy(out, text.size());
}

inline char* write_text(char* out, std::string_view text) {
  *out++ = '"';
  if (is_spreadsheet_formula(text)) *out++ = '\'';
  for (const char c : text) {
    *out++ = c;
    if (c == '"') *out++ = c;
  }
  *out++ = '"';
  return out;
}

/// Formats the rows of a frame, which must outlive it, as lines of CSV.
template <Scalar T>
class RowWriter {
 public:
  explicit RowWriter(const BasicDataFrame<T>& frame) {
    if (frame.row_name_column()) add("", frame.columns()[*frame.row_name_column()]);
    for (std::size_t i = 0; i < frame.cols(); ++i) {
      if (i != frame.row_name_column()) add(frame.names()[i], frame.columns()[i]);
    }
    if (!header_.empty()) header_.back() = '\n';
  }

  const std::string& header() const { return header_; }
  std::size_t max_row_bytes() const { return max_row_bytes_; }

  char* write_row(char* out, std::size_t row) const {
    for (const BasicColumn<T>* column : columns_) {
      out = write_cell(out, *column, row);
      *out++ = ',';
    }
    out[-1] = '\n';
    return out;
  }

 private:
  static char* write_cell(char* out, const BasicColumn<T>& column, std::size_t row) {
    if (column.is_numeric()) {
      const T value = column.values()[row];
      if (Access::spellings(column) == nullptr && column.time_unit() == TimeUnit::none)
        return write_exact_number(out, value);
      NumberBuffer buffer;
      return write_bare(
          out, format_cell(value, Access::spelling(column, row), column.time_unit(), buffer));
    }
    const bool bare = column.type() == ColumnType::logical || column.is_missing(row);
    return bare ? write_bare(out, column.label(row)) : write_text(out, column.label(row));
  }

  void add(std::string_view name, const BasicColumn<T>& column) {
    require_usable(column, name);
    std::string cell(get_max_text_bytes(name), '\0');
    header_.append(cell.data(), write_text(cell.data(), name)) += ',';
    columns_.push_back(&column);
    std::size_t max_bytes = max_number_bytes;
    if (const CellSpellings* spellings = Access::spellings(column)) {
      for (std::size_t i = 0; i < spellings->size(); ++i)
        max_bytes = (std::max)(max_bytes, spellings->text(i).size());
    }
    if (!column.is_numeric()) {
      for (const std::string& level : column.levels())
        max_bytes = (std::max)(max_bytes, get_max_text_bytes(level));
    }
    max_row_bytes_ += max_bytes + 1;
  }

  std::string header_;
  std::vector<const BasicColumn<T>*> columns_;
  std::size_t max_row_bytes_ = 0;
};

/// Formats blocks of rows in parallel, and passes their text to `write` in order, one at a time.
template <Scalar T>
void format_blocks(const BasicDataFrame<T>& frame, int threads,
                   FunctionRef<void(std::string_view)> write) {
  constexpr std::size_t block_bytes = std::size_t{512} << 10;
  constexpr std::size_t cells_per_worker = 16384;
  const RowWriter<T> writer(frame);
  write(writer.header());
  if (frame.rows() == 0) return;

  const std::size_t block_rows =
      std::clamp<std::size_t>(block_bytes / writer.max_row_bytes(), 1, frame.rows());
  const std::size_t blocks = (frame.rows() + block_rows - 1) / block_rows;
  const std::size_t workers = choose_worker_count(
      threads, (std::min)(blocks, frame.rows() * frame.cols() / cells_per_worker));
  std::vector<std::string> buffers(get_slot_count(workers));
  std::vector<std::size_t> lengths(buffers.size());
  ordered_reduce(
      blocks, workers,
      [&](std::size_t block, std::size_t, std::size_t slot) {
        buffers[slot].resize(block_rows * writer.max_row_bytes());
        char* end = buffers[slot].data();
        const std::size_t last = (std::min)((block + 1) * block_rows, frame.rows());
        for (std::size_t row = block * block_rows; row < last; ++row)
          end = writer.write_row(end, row);
        lengths[slot] = static_cast<std::size_t>(end - buffers[slot].data());
      },
      [&](std::size_t slot) { write({buffers[slot].data(), lengths[slot]}); });
}

}  // namespace mlr::detail::csv
