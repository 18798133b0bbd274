#pragma once

#include <cstddef>
#include <initializer_list>
#include <istream>
#include <sstream>
#include <streambuf>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <doctest/doctest.h>

#include <mlr/csv/read_csv.hpp>

#include "support/checks.hpp"

namespace mlr::test {

template <Scalar T = double>
BasicDataFrame<T> read_csv_text(const std::string& text, const CsvOptions& options = {}) {
  std::istringstream in(text);
  return read_csv<T>(in, options);
}

/// A stream that cannot seek.
class CsvPipe : private std::streambuf, public std::istream {
 public:
  explicit CsvPipe(std::string text) : std::istream(this), text_(std::move(text)) {
    setg(text_.data(), text_.data(), text_.data() + text_.size());
  }

 private:
  std::string text_;
};

/// Each cell as text that tells types, missing values and every two numbers apart.
template <Scalar T>
std::vector<std::string> format_csv_cells(const BasicColumn<T>& column) {
  std::vector<std::string> cells(column.size(), "?");
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (column.is_missing(row)) continue;
    if (column.is_numeric()) {
      cells[row] = detail::format_general(column.values()[row], 40);
    } else {
      cells[row] = column.type() == ColumnType::logical ? "is " : "label ";
      cells[row] += column.label(row);
    }
  }
  return cells;
}

template <Scalar T>
void check_same_frame(const BasicDataFrame<T>& actual, const BasicDataFrame<T>& expected) {
  REQUIRE(actual.names() == expected.names());
  for (std::size_t i = 0; i < expected.cols(); ++i) {
    CAPTURE(expected.names()[i]);
    CHECK(format_csv_cells(actual.columns()[i]) == format_csv_cells(expected.columns()[i]));
  }
}

inline void check_csv_rejected(const std::string& text,
                               std::initializer_list<std::string_view> parts,
                               const CsvOptions& options = {}) {
  CAPTURE(text.substr(0, 200));
  check_throws<DataError>([&] { read_csv_text(text, options); }, parts);
}

/// Reads `cells` as the second column of a file of semicolons, from line 2 on.
inline Column read_csv_column(std::initializer_list<std::string_view> cells,
                              const CsvOptions& options = {}) {
  std::string text = "n;x\n";
  for (const std::string_view cell : cells) text.append("1;").append(cell) += '\n';
  return read_csv_text(text, options)["x"];
}

inline void check_csv_numbers(std::initializer_list<std::string_view> cells,
                              const std::vector<double>& expected, const CsvOptions& options = {}) {
  const Column column = read_csv_column(cells, options);
  CAPTURE(*cells.begin());
  CAPTURE(column.doubt());
  CHECK(format_csv_cells(column) == format_csv_cells(Column::numeric(expected)));
}

inline void check_csv_doubt(std::initializer_list<std::string_view> cells,
                            std::initializer_list<std::string_view> parts,
                            const CsvOptions& options = {}) {
  const Column column = read_csv_column(cells, options);
  CHECK(column.type() == ColumnType::factor);
  check_contains(std::string(column.doubt()), parts);
}

inline void check_csv_plain_labels(std::initializer_list<std::string_view> cells) {
  const Column column = read_csv_column(cells);
  CHECK(column.type() == ColumnType::factor);
  CHECK(column.doubt() == "");
}

}  // namespace mlr::test
