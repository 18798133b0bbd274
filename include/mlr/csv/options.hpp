#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace mlr {

/// The maximum number of columns in a file.
inline constexpr std::size_t max_csv_columns = 100'000;

/// The maximum length of a row, and so of a cell.
inline constexpr std::size_t max_csv_row_bytes = std::size_t{32} << 20;

/// What the cells of a column hold. Dates and timestamps become numbers with a time unit: days and
/// seconds since 1970.
enum class CsvType { numeric, logical, factor, date, timestamp };

/// How to read a date such as 01/02/2024.
enum class DateOrder { automatic, day_first, month_first };

/// Declares the type of one column. A cell that does not fit it is an error.
struct CsvColumnType {
  std::string column{};
  CsvType type = CsvType::factor;
};

/// The format of a file. Whatever is not given is inferred from its contents.
struct CsvOptions {
  /// An ASCII character other than a letter, digit, sign, point, quote, NUL or line end.
  std::optional<char> separator{};
  /// '.' or ','.
  std::optional<char> decimal{};
  /// The line of the column names, counting from 1. With 0 there is none: they are V1, V2, ...
  std::optional<std::size_t> header_line{};
  /// The last line to read, where totals or notes follow the data. At least `header_line`.
  std::optional<std::size_t> last_line{};
  std::vector<CsvColumnType> types{};
  /// Cells that are missing in any column, quoted or not, besides the usual ones.
  std::vector<std::string> missing{};
  DateOrder date_order = DateOrder::automatic;
  /// The columns to read, in this order. Empty means all.
  std::vector<std::string> columns{};
  /// 0 means every core that the process may use. The result does not depend on it.
  int threads = 0;
};

}  // namespace mlr
