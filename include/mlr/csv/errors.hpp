#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/encoding.hpp>
#include <mlr/csv/options.hpp>

// The parts that the reader's error messages share.
namespace mlr::detail::csv {

[[noreturn]] MLR_COLD inline void throw_at_line(std::size_t line,
                                                std::initializer_list<TextPart> cause) {
  throw_error<DataError>({"line ", line, ": ", concat(cause)});
}

[[noreturn]] MLR_COLD inline void throw_long_row(std::size_t line) {
  throw_at_line(line, {"the row is longer than max_csv_row_bytes (", max_csv_row_bytes >> 20,
                       " MiB); look for a quote that is never closed"});
}

/// A cell and its line, for a message.
MLR_COLD inline std::string describe_cell(std::string_view cell, std::size_t line) {
  return concat({Quoted{escape_invalid_bytes(cell)}, is_valid_text(cell) ? "" : " (not UTF-8)",
                 " on line ", line});
}

}  // namespace mlr::detail::csv
