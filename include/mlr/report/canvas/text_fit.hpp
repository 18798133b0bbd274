#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include <mlr/core/text.hpp>
#include <mlr/report/canvas/style.hpp>
#include <mlr/report/markup/escape.hpp>
#include <mlr/report/markup/xml_text.hpp>

// The viewer chooses the font, so widths are estimates that err high for common sans-serifs.
namespace mlr::detail::plot {

/// In ems.
inline double estimate_advance(std::string_view character) {
  const char c = character.front();
  if (!is_ascii(c)) return get_display_width(character) == 2 ? 1.1 : 0.8;
  if (is_one_of(c, " ijl.,:;'|!I")) return 0.31;
  if (is_one_of(c, "frt()[]-/\\")) return 0.4;
  if (is_one_of(c, "mwMW@%")) return 0.96;
  return is_digit(c) || (c >= 'a' && c <= 'z') ? 0.6 : 0.75;
}

/// In pixels, of text that is printable UTF-8.
inline double estimate_text_width(std::string_view text, const Font& font) {
  double ems = 0;
  while (!text.empty()) {
    const std::size_t length = std::max<std::size_t>(1, get_character_length(text));
    ems += estimate_advance(text.substr(0, length));
    text.remove_prefix(length);
  }
  return ems * font.size * (font.bold ? 1.1 : 1);
}

/// `name` made printable and at most `width` wide. The middle is elided, because names that share a
/// long prefix, such as the levels of a factor, differ at the end.
inline std::string elide_text(std::string_view name, const Font& font, double width) {
  constexpr std::size_t max_kept = 400;  // Bytes at each end.
  std::string text = replace_invalid_utf8(escape_controls(name));
  if (estimate_text_width(text, font) <= width) return text;
  for (std::size_t kept = (std::min)(text.size() / 2, max_kept);; --kept) {
    std::size_t head = kept;
    std::size_t tail = text.size() - kept;
    while (head > 0 && is_continuation(text[head])) --head;
    while (tail < text.size() && is_continuation(text[tail])) ++tail;
    std::string shorter = text.substr(0, head) + "\xE2\x80\xA6" + text.substr(tail);
    if (kept == 0 || estimate_text_width(shorter, font) <= width) return shorter;
  }
}

}  // namespace mlr::detail::plot
