#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <string>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>
#include <mlr/report/markup/escape.hpp>

namespace mlr {
namespace detail {

MLR_NOINLINE MLR_DECL std::string escape_controls(std::string_view text) {
  constexpr std::string_view letters = "abtnvfr";  // Of the codes from '\a' to '\r'.
  std::string escaped;
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    std::array<char, 4> sequence{c};
    std::size_t length = 1;
    if (c >= '\a' && c <= '\r') {
      sequence = {'\\', letters[code - std::size_t{'\a'}]};
      length = 2;
    } else if (code < ' ' || code == 0x7F) {
      const auto octal = [code](int shift) {
        return static_cast<char>('0' + ((code >> shift) & 7));
      };
      sequence = {'\\', octal(6), octal(3), octal(0)};
      length = 4;
    }
    append_text(escaped, {sequence.data(), length});
  }
  return escaped;
}

/// 0 for combining accents, 2 for East Asian wide characters (Unicode Standard Annex 11) and emoji.
MLR_DECL std::size_t get_code_point_width(char32_t code) {
  struct Block {
    char32_t first;
    char32_t last;
    std::size_t width;
  };
  static constexpr std::array<Block, 9> blocks = {{{0x300, 0x36F, 0},
                                                   {0x1100, 0x115F, 2},
                                                   {0x200B, 0x200F, 0},
                                                   {0x2E80, 0xA4CF, 2},
                                                   {0xAC00, 0xD7A3, 2},
                                                   {0xF900, 0xFAFF, 2},
                                                   {0xFF01, 0xFF60, 2},
                                                   {0x1F300, 0x1FAFF, 2},
                                                   {0x20000, 0x3FFFD, 2}}};
  for (const Block& block : blocks) {
    if (code < block.first) break;
    if (code <= block.last) return block.width;
  }
  return 1;
}

MLR_NOINLINE MLR_DECL std::size_t get_display_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t i = 0; i < text.size();) {
    const auto lead = static_cast<unsigned char>(text[i]);
    char32_t code = lead & (0x7FU >> std::countl_one(lead));
    for (++i; i < text.size() && is_continuation(text[i]); ++i) {
      code = (code << 6) | (static_cast<unsigned char>(text[i]) & 0x3FU);
    }
    width += get_code_point_width(code);
  }
  return width;
}

/// The entity or command that replaces `c` in `format`, or an empty string.
MLR_DECL std::string_view find_replacement(char c, Format format) {
  if (format == Format::latex) {
    if (c == '\\') return "\\textbackslash{}";
    if (c == '~') return "\\textasciitilde{}";
    if (c == '^') return "\\textasciicircum{}";
    if (c == '`') return "\\textasciigrave{}";
    if (c == '<') return "\\textless{}";
    if (c == '>') return "\\textgreater{}";
    if (c == '|') return "\\textbar{}";
    // At the start of a row, these two would be arguments of the \\ that ends the previous row.
    if (c == '[') return "{[}";
    return c == '*' ? "{*}" : "";
  }
  // Not every Markdown dialect accepts a backslash before these two.
  if (c == '&') return "&amp;";
  if (c == '<') return "&lt;";
  if (format == Format::markdown) return "";
  if (c == '>') return "&gt;";
  if (c == '"') return "&quot;";
  return c == '\'' ? "&#39;" : "";
}

/// Prevents the start of an escaped Markdown line from opening a list or a code block.
MLR_DECL std::string escape_block_marker(std::string line) {
  constexpr std::size_t code_indent = 4;
  const std::size_t start = (std::min)(line.find_first_not_of(' '), line.size());
  const std::size_t mark = (std::min)(line.find_first_not_of("0123456789", start), line.size());
  const std::string_view markers = mark > start ? ".)" : "-+";
  if (is_one_of(line[mark], markers) && !is_digit(line[mark + 1])) {
    line.insert(mark, 1, '\\');
  }
  return start < code_indent ? line : line.substr(start);
}

MLR_DECL std::string format_paragraph(std::string_view text, Format format) {
  if (text.empty()) return "";
  const std::string escaped = escape(text, format);
  if (format == Format::html) return concat({"<p>", escaped, "</p>\n"});
  return concat({format == Format::text ? "" : "\n",
                 format == Format::markdown ? escape_block_marker(escaped) : escaped, "\n"});
}

}  // namespace detail

MLR_DECL std::string escape(std::string_view text, Format format) {
  if (format == Format::text) return detail::escape_controls(text);
  std::string_view needs_backslash;
  if (format == Format::markdown) needs_backslash = "\\`*_[]>|#~^$";
  if (format == Format::latex) needs_backslash = "{}$&#%_";
  std::string escaped;
  for (const char c : detail::escape_controls(text)) {
    // LaTeX would set two hyphens as a dash.
    if (format == Format::latex && c == '-' && escaped.ends_with('-')) escaped += "{}";
    if (detail::is_one_of(c, needs_backslash)) escaped += '\\';
    const std::string_view replacement = detail::find_replacement(c, format);
    escaped += replacement.empty() ? std::string_view(&c, 1) : replacement;
  }
  return escaped;
}

}  // namespace mlr
