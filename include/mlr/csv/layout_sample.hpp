#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/dates.hpp>
#include <mlr/csv/numbers.hpp>
#include <mlr/csv/options.hpp>
#include <mlr/csv/scanner.hpp>
#include <mlr/data/label_set.hpp>

namespace mlr::detail::csv {

MLR_NOINLINE inline bool is_number_cell(const Cell& cell) {
  return NumberText(cell.text).is_number();
}

MLR_NOINLINE inline bool is_value_cell(const Cell& cell) {
  return is_number_cell(cell) || parse_date(cell.text);
}

/// Whether the cell is a year or a date, as the names of a table's columns may be.
inline bool is_time_name(const Cell& cell) { return is_year(cell.text) || parse_date(cell.text); }

struct SampleRow {
  std::vector<Cell> cells;
  std::size_t line = 0;       ///< The line ends before it.
  std::size_t next_line = 0;  ///< The line ends up to its end.
  const char* end = nullptr;
  const char* error = nullptr;   ///< The message for a quoting error, or null.
  std::size_t extent = 0;        ///< The cells up to the last that is not empty.
  std::size_t filled_count = 0;  ///< Those not empty, and the first, which above row names may be.
};

/// The first rows of a file as one separator splits them, and the table that they then seem to be.
/// Only the shape of the table comes from here: every later row is checked against it.
class LayoutSample {
 public:
  MLR_COLD LayoutSample(std::string_view text, char separator, bool may_have_preamble)
      : separator_(separator) {
    split(text);
    find_modal_width();
    while (may_have_preamble && header_ + 1 < rows_.size() && is_preamble_row(header_)) ++header_;
    if (header_ > 0 && !is_table()) header_ = 0;
  }

  char separator() const { return separator_; }
  bool empty() const { return rows_.empty(); }
  const SampleRow& header() const { return rows_[header_]; }
  std::span<const SampleRow> preamble() const { return {rows_.data(), header_}; }

  /// The number of cells in most rows, and how many of them are ever used.
  std::size_t width() const { return width_; }
  std::size_t extent() const { return extent_; }

  /// Whether most rows below the header have the same number of cells, and more than one.
  MLR_NOINLINE bool is_table() const {
    if (width_ < 2) return false;
    return rows_.size() == 1 || 2 * count_modal_rows(header_ + 1) > rows_.size() - header_ - 1;
  }

  /// Whether the header has no cell above a first column of row names, as R's write.table leaves
  /// it. A stray separator in every row looks much the same, so the names must be distinct and
  /// either quoted, words, or the numbers of the rows.
  MLR_COLD bool lacks_row_name_cell() const {
    if (header().cells.size() + 1 != extent_ || !is_table()) return false;
    LabelSet seen;
    for (std::size_t i = header_ + 1; i < rows_.size(); ++i) {
      const Cell& name = rows_[i].cells[0];
      const bool bare_name =
          extent_ > 2 && (!is_number_cell(name) || name.text == concat({i - header_}));
      if (!(name.quoted || bare_name) || !seen.add(name.text)) return false;
    }
    return true;
  }

  /// Whether the header has bare numbers wherever the next row has numbers. Whole numbers after a
  /// name, as in `country,2023,2024`, are names.
  bool header_resembles_data() const {
    const std::vector<Cell>& names = header().cells;
    const std::vector<Cell>& below = rows_[(std::min)(header_ + 1, rows_.size() - 1)].cells;
    bool found = false;
    for (std::size_t i = 0; i < (std::min)(names.size(), below.size()); ++i) {
      if (names[i].text.empty() || !is_number_cell(below[i])) continue;
      if (names[i].quoted || !is_number_cell(names[i])) return false;
      found = found || i == 0 || !std::ranges::all_of(names[i].text, is_digit);
    }
    return found;
  }

  /// Labels hold spaces so often that spaces separate cells only in a rectangular table.
  bool is_rectangular_table() const {
    return is_table() && header_ == 0 && count_modal_rows(1) + 1 == rows_.size() &&
           (has_modal_width(header()) || lacks_row_name_cell()) &&
           (header().cells[0].quoted || std::ranges::any_of(rows_.back().cells, is_number_cell));
  }

  /// How well the separator explains the rows: by their widths, and then by the fraction of
  /// numbers.
  MLR_COLD std::pair<std::size_t, std::size_t> score() const {
    const std::vector<Cell>& cells = rows_.back().cells;
    const auto numbers = static_cast<std::size_t>(std::ranges::count_if(cells, is_number_cell));
    const bool names_all = header().error == nullptr && header().extent + 1 >= extent_;
    return {count_modal_rows(header_ + 1) + (names_all && header().extent > 1 ? 1 : 0),
            1000 * numbers / cells.size()};
  }

  std::size_t bytes_per_cell() const {
    const auto bytes = static_cast<std::size_t>(rows_.back().end - header().end);
    return bytes / ((rows_.size() - header_) * header().cells.size()) + 1;
  }

 private:
  MLR_COLD void split(std::string_view text) {
    constexpr std::size_t max_rows = 100;
    Scanner scanner(text, separator_);
    std::size_t cells = 0;
    while (rows_.size() < max_rows && cells < 4 * max_csv_columns && scanner.find_row()) {
      SampleRow& row = rows_.emplace_back();
      row.line = scanner.lines();
      if (rows_.size() > 1) row.cells.reserve(rows_[rows_.size() - 2].cells.size());
      do {
        const Cell cell = scanner.read_cell_out_of_line();
        if (row.cells.size() > max_csv_columns) continue;
        row.cells.push_back(cell);
        if (!cell.text.empty()) row.extent = row.cells.size();
        if (!cell.text.empty() || row.cells.size() == 1) ++row.filled_count;
      } while (scanner.next_cell());
      row.next_line = scanner.lines();
      row.end = scanner.position();
      row.error = scanner.error();
      cells += row.cells.size();
    }
  }

  bool has_modal_width(const SampleRow& row) const {
    return row.error == nullptr && row.cells.size() == width_;
  }

  MLR_NOINLINE std::size_t count_modal_rows(std::size_t first) const {
    std::size_t count = 0;
    for (std::size_t i = first; i < rows_.size(); ++i) count += has_modal_width(rows_[i]) ? 1U : 0U;
    return count;
  }

  // Later rows win a tie, since a preamble comes first.
  void find_modal_width() {
    std::size_t max_count = 0;
    std::size_t modal_width = 1;
    for (const SampleRow& row : rows_) {
      if (row.cells.size() == 1 || row.cells.size() == width_) continue;
      width_ = row.cells.size();
      const std::size_t count = count_modal_rows(0);
      if (count > 0 && count >= max_count) modal_width = width_;
      max_count = (std::max)(max_count, count);
    }
    width_ = modal_width;
    for (const SampleRow& row : rows_) {
      if (has_modal_width(row)) extent_ = (std::max)(extent_, row.extent);
    }
  }

  bool resembles_data(const SampleRow& row) const {
    return has_modal_width(row) && 2 * row.filled_count > extent_ &&
           std::ranges::any_of(row.cells, [](const Cell& cell) {
             return is_value_cell(cell) || (!cell.text.empty() && is_missing_number(cell.text));
           });
  }

  /// Whether the only values in a full row are years or dates, above cells that are mostly not.
  MLR_COLD bool has_time_names(std::size_t index) const {
    const SampleRow& row = rows_[index];
    if (row.filled_count != extent_ || index + 1 == rows_.size() ||
        !has_modal_width(rows_[index + 1]))
      return false;
    std::size_t name_count = 0;
    std::size_t count_below = 0;
    for (std::size_t i = 0; i < extent_; ++i) {
      if (!is_value_cell(row.cells[i])) continue;
      if (!is_time_name(row.cells[i])) return false;
      ++name_count;
      if (is_time_name(rows_[index + 1].cells[i])) ++count_below;
    }
    return 2 * count_below < name_count;
  }

  /// A preamble row leaves columns unnamed, and is a single cell, a comment, or above a fuller row
  /// of names.
  MLR_COLD bool is_preamble_row(std::size_t index) const {
    const SampleRow& row = rows_[index];
    if (row.filled_count >= extent_ && row.cells.size() <= width_) return false;
    if (row.filled_count == 1 && extent_ > 2) return true;
    if (row.cells[0].text.starts_with('#') && !row.cells[0].quoted && !has_modal_width(row)) {
      return true;
    }
    bool fuller_follows = false;
    for (std::size_t i = index + 1; i < rows_.size(); ++i) {
      if (resembles_data(rows_[i]))
        return fuller_follows || (extent_ > 2 && 2 * row.extent <= extent_ && has_time_names(i));
      fuller_follows =
          fuller_follows || (rows_[i].filled_count == extent_ && has_modal_width(rows_[i]));
    }
    return fuller_follows && 2 * row.filled_count <= extent_;
  }

  char separator_;
  std::vector<SampleRow> rows_;
  std::size_t header_ = 0;
  std::size_t width_ = 1;
  std::size_t extent_ = 0;
};

}  // namespace mlr::detail::csv
