#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/csv/cells.hpp>

// Finds a boundary between two rows without parsing the rows before it.
namespace mlr::detail::csv {

/// Whether only padding lies between `position` and the start of a cell.
inline bool follows_cell_start(std::string_view text, std::size_t position, char separator) {
  for (; position > 0; --position) {
    const char c = text[position - 1];
    if (c == separator || is_line_end(c)) return true;
    if (!is_blank(c)) return false;
  }
  return true;
}

/// The length of the whole rows in `text`, which starts at a row and may stop anywhere.
///
/// It looks back from the end, usually over a single cell. An even run of quotes changes nothing.
/// An odd run where a cell could start opens or closes a quote. Any other odd run closes a quote or
/// is plain text, so what follows it is outside quotes whatever came before.
MLR_NOINLINE inline std::size_t find_last_row_end(std::string_view text, char separator) {
  if (text.ends_with('\r')) text.remove_suffix(1);  // Its line feed may be in the next read.
  std::size_t at = text.find_last_of("\r\n") + 1;
  const std::size_t first_quote = text.find('"');
  std::array<std::size_t, 2> last_line_end{};  // By the parity of the quotes that follow it.
  std::size_t parity = 0;
  while (at > 0 && (at > first_quote || last_line_end[parity] == 0)) {
    if (text[at - 1] != '"') {
      if (is_line_end(text[at - 1])) last_line_end[parity] = (std::max)(last_line_end[parity], at);
      --at;
      continue;
    }
    const std::size_t run_end = at;
    at = text.find_last_not_of('"', at - 1) + 1;
    if ((run_end - at) % 2 == 0) continue;
    if (follows_cell_start(text, at, separator)) {
      parity ^= 1;
    } else if (last_line_end[parity] != 0) {
      break;
    } else {
      last_line_end = {};
    }
  }
  return last_line_end[parity];
}

}  // namespace mlr::detail::csv
