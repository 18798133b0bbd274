#pragma once

#include <cstddef>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>

// The character classes of CSV, and small operations on the text of a cell.
namespace mlr::detail::csv {

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// Whether the byte at `at` is the last of a line end. The byte after it must be readable.
constexpr bool ends_line(const char* at) { return *at == '\n' || (*at == '\r' && at[1] != '\n'); }

/// The byte after `text` must be readable.
MLR_NOINLINE constexpr std::size_t count_line_ends(std::string_view text) {
  std::size_t count = 0;
  for (const char& c : text) count += ends_line(&c) ? 1U : 0U;
  return count;
}

MLR_NOINLINE constexpr std::string_view trim_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

constexpr bool remove_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Whether a spreadsheet would run `text`, leading apostrophes aside, as a formula. Such text is
/// written behind one more apostrophe, which the reader removes.
constexpr bool is_spreadsheet_formula(std::string_view text) {
  const std::size_t start = text.find_first_not_of("' \t\r\n");
  return start != std::string_view::npos && is_one_of(text[start], "=+-@") &&
         text.find_first_not_of("0123456789.", start + 1) != std::string_view::npos;
}

}  // namespace mlr::detail::csv
