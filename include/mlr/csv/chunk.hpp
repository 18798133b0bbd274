#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/memory.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/cells.hpp>
#include <mlr/csv/column_chunk.hpp>
#include <mlr/csv/encoding.hpp>
#include <mlr/csv/errors.hpp>
#include <mlr/csv/layout.hpp>
#include <mlr/csv/options.hpp>
#include <mlr/csv/scanner.hpp>
#include <mlr/csv/totals_row.hpp>

namespace mlr::detail::csv {

/// Whole rows of a file, parsed into columns. Chunks are independent, so they can be parsed in
/// parallel; for that reason their lines count from 0 and an error is stored, not thrown. The
/// alignment prevents false sharing.
template <Scalar T>
class alignas(128) Chunk {
 public:
  std::string text;
  std::size_t first_line = 0;  ///< Set by the reader, once the earlier chunks are parsed.
  std::vector<ColumnChunk<T>> columns;

  std::size_t rows() const { return row_lines_.size(); }
  std::size_t line_count() const { return line_count_; }
  std::size_t line(std::size_t row) const { return first_line + row_lines_[row]; }
  const TotalLabelCount& totals() const { return totals_; }
  bool has_invalid_bytes() const { return has_invalid_bytes_; }

  Cell get_cell(const DeferredCell& cell) const {
    return {{text.data() + cell.offset, cell.size}, cell.quoted, cell.escaped};
  }

  void throw_if_invalid() const {
    if (text.size() > max_csv_row_bytes) throw_long_row(first_line);
    if (!error_.empty()) throw_at_line(first_line + error_line_, {error_});
  }

  /// Whether cells were parsed in a way that `tasks` no longer ask for.
  bool is_stale(std::span<const ParseTask> tasks) const {
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      if (columns[i].is_stale(tasks[i])) return true;
    }
    return false;
  }

  MLR_NOINLINE void parse(const Layout& layout, std::span<const ParseTask> tasks,
                          std::span<const std::string> missing_markers) {
    if (columns.empty()) columns = std::vector<ColumnChunk<T>>(tasks.size());
    for (std::size_t i = 0; i < tasks.size(); ++i) columns[i].reset(tasks[i], layout.separator);
    clear_for_reuse(row_lines_);
    totals_ = {};
    error_.clear();
    if (text.size() > max_csv_row_bytes) return;
    has_invalid_bytes_ = !is_valid_text(text);
    if (const std::size_t nul = has_invalid_bytes_ ? text.find('\0') : std::string::npos;
        nul != std::string::npos)
      set_error(count_line_ends({text.data(), nul}), {binary_file_message});
    Scanner scanner(text, layout.separator);
    ParseContext context{text.data(), missing_markers};
    for (; error_.empty() && scanner.find_row(); ++context.row) parse_row(scanner, context, layout);
    line_count_ = scanner.lines();
  }

 private:
  MLR_INLINE void parse_row(Scanner& scanner, ParseContext& context, const Layout& layout) {
    totals_.in_last_row = false;
    row_lines_.push_back(static_cast<std::uint32_t>(scanner.lines()));
    std::size_t cell_count = 0;
    bool has_more = true;
    for (ColumnChunk<T>& column : columns) {
      if (!column.try_add_number(scanner, context)) {
        const Cell cell = scanner.read_cell();
        if (is_total_label(cell.text)) totals_.append({1, true});
        column.add_cell(cell, context);
      }
      ++cell_count;
      has_more = scanner.next_cell();
      if (!has_more) break;
    }
    bool has_unnamed_value = false;
    for (; has_more; has_more = scanner.next_cell(), ++cell_count) {
      if (!scanner.read_cell_out_of_line().text.empty()) has_unnamed_value = true;
    }
    if (scanner.error() != nullptr || cell_count != layout.cells || has_unnamed_value)
      set_row_error(scanner.error(), cell_count, layout);
  }

  MLR_COLD void set_row_error(const char* quoting_error, std::size_t cell_count,
                              const Layout& layout) {
    const std::size_t line = row_lines_.back();
    if (quoting_error != nullptr) return set_error(line, {quoting_error});
    if (cell_count == layout.cells)
      return set_error(line, {"a value lies beyond the last column that the header names"});
    set_error(line, {"the row has ", cell_count, cell_count == 1 ? " cell" : " cells", " where ",
                     layout.cells, " are expected; quote any cell that holds ",
                     Quoted{{&layout.separator, 1}},
                     ", or set CsvOptions::separator, header_line or last_line"});
  }

  MLR_COLD void set_error(std::size_t line, std::initializer_list<TextPart> message) {
    error_line_ = line;
    append_text(error_, concat(message));
  }

  std::vector<std::uint32_t> row_lines_;
  std::size_t line_count_ = 0;
  TotalLabelCount totals_;
  bool has_invalid_bytes_ = false;
  std::string error_;
  std::size_t error_line_ = 0;
};

}  // namespace mlr::detail::csv
