#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/csv/options.hpp>

namespace mlr::detail::csv {

/// The position of the table in a file, and the names of its columns.
struct Layout {
  char separator = ',';
  std::vector<std::string> names;  ///< As in the file, so perhaps not valid text.
  bool has_row_names = false;      ///< In the first column.
  std::size_t cells = 0;           ///< In each row. Those beyond the names must be empty.
  std::size_t data_offset = 0;
  std::size_t data_line = 1;
  std::size_t bytes_per_cell = 1;
};

/// Infers the layout from the first lines of a file, the last of which must have a line end.
/// Throws DataError for invalid `options`, binary data, or an ambiguous or invalid header.
Layout find_layout(const std::string& head, const CsvOptions& options);

}  // namespace mlr::detail::csv

#if !defined(MLR_COMPILED)
#include <mlr/csv/impl/layout.ipp>
#endif
