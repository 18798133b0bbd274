#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/bytes.hpp>
#include <mlr/csv/cells.hpp>

namespace mlr::detail::csv {

struct Cell {
  std::string_view text;  ///< Without the quotes and the padding around them.
  bool quoted = false;
  bool escaped = false;  ///< It holds doubled quotes or a guarding apostrophe: see `unescape`.
};

MLR_NOINLINE inline std::string_view remove_escapes(std::string_view text, std::string& scratch) {
  if (text.front() == '\'' && is_spreadsheet_formula(text)) text.remove_prefix(1);
  if (scratch.size() < text.size()) scratch.resize(text.size());
  char* out = scratch.data();
  std::size_t quotes = 0;
  for (const char c : text) {
    const std::size_t is_quote = c == '"' ? 1 : 0;
    *out = c;
    out += 1 - (quotes & is_quote);  // The second of each pair is overwritten.
    quotes += is_quote;
  }
  return {scratch.data(), out};
}

/// The text of a cell without its escapes, which may be written to `scratch`.
inline std::string_view unescape(const Cell& cell, std::string& scratch) {
  return cell.escaped ? remove_escapes(cell.text, scratch) : cell.text;
}

/// Iterates over cells. The text must end with a line end and be followed by a readable byte, as in
/// a std::string, so that inner loops need no bounds check. A quote within a bare cell is plain
/// text.
class Scanner {
 public:
  Scanner(std::string_view text, char separator)
      : at_(text.data()), end_(text.data() + text.size()), separator_(separator) {}

  const char* position() const { return at_; }
  const char* end() const { return end_; }
  bool ends_cell(char c) const { return c == separator_ || is_line_end(c); }
  void move_to(const char* position) { at_ = position; }

  /// The number of line ends consumed.
  std::size_t lines() const { return lines_; }

  /// The message for a quoting error in the current row, or null.
  const char* error() const { return error_; }

  /// Skips blank lines and rows of bare separators. False at the end of the text.
  bool find_row() {
    error_ = nullptr;
    for (const char* at = at_; at != end_; ++at) {
      if (is_line_end(*at)) {
        if (ends_line(at)) ++lines_;
        at_ = at + 1;
      } else if (*at != separator_ && !is_blank(*at)) {
        if (separator_ == ' ') at_ = at;
        return true;
      }
    }
    return false;
  }

  MLR_INLINE Cell read_cell() {
    while (is_padding(*at_)) ++at_;
    if (*at_ == '"') return read_quoted_cell();
    const char* const first = at_;
    at_ = find_in_line(at_, separator_);
    const char* last = at_;
    while (last != first && is_blank(last[-1])) --last;
    return {{first, last}};
  }

  /// The same out of line, for callers other than the loop over all cells.
  MLR_NOINLINE Cell read_cell_out_of_line() { return read_cell(); }

  /// Skips what follows a cell: true for a separator, false for the end of the row.
  bool next_cell() {
    if (*at_ == separator_) {
      ++at_;
      if (separator_ != ' ') return true;
      while (*at_ == ' ') ++at_;  // Spaces align columns, so consecutive ones are one separator.
      if (!is_line_end(*at_)) return true;
    }
    at_ += ends_line(at_) ? 1 : 2;
    ++lines_;
    return false;
  }

 private:
  bool is_padding(char c) const { return is_blank(c) && c != separator_; }

  /// The first `target` or line end from `at` on. It looks at eight bytes at a time.
  const char* find_in_line(const char* at, char target) const {
    for (; end_ - at >= 8; at += 8) {
      const std::uint64_t word = load_bytes<8>(at);
      // The high bit of the first byte that equals `c`, and perhaps of later bytes.
      const auto mark = [word](char c) {
        const std::uint64_t difference = word ^ broadcast_byte(static_cast<unsigned char>(c));
        return (difference - broadcast_byte(1)) & ~difference;
      };
      const std::uint64_t found = (mark(target) | mark('\n') | mark('\r')) & broadcast_byte(0x80);
      if (found != 0) return at + std::countr_zero(found) / 8;
    }
    while (*at != target && !is_line_end(*at)) ++at;
    return at;
  }

  Cell read_quoted_cell() {
    const char* const first = at_ + 1;
    bool doubled = false;
    const char* at = first;
    for (;; ++at) {
      at = find_in_line(at, '"');
      if (*at == '"') {
        if (at[1] != '"') break;
        doubled = true;
        ++at;
      } else if (at + 1 == end_) {
        error_ = "a quote is opened and never closed";
        at_ = at;
        return {};
      } else if (ends_line(at)) {
        ++lines_;
      }
    }
    for (at_ = at + 1; is_padding(*at_);) ++at_;
    if (!ends_cell(*at_)) {
      error_ = "text follows a closing quote; close each quote, and double a quote within quotes";
      while (!ends_cell(*at_)) ++at_;
    }
    return {{first, at}, true, doubled || *first == '\''};
  }

  const char* at_;
  const char* end_;
  char separator_;
  std::size_t lines_ = 0;
  const char* error_ = nullptr;
};

}  // namespace mlr::detail::csv
