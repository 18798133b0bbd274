#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/report/markup/document.hpp>

namespace mlr::detail {

MLR_DECL std::string Document::build_text(Writer write) {
  Document out;
  write(out);
  return std::move(out.text_);
}

MLR_DECL std::string Document::build(Format format, Writer write) {
  static constexpr Markup markup{mlr::escape, format_paragraph, render};
  Document out;
  out.format_ = format;
  if (format != Format::text) out.markup_ = &markup;
  write(out);
  return std::move(out.text_);
}

MLR_DECL std::string Document::escape(std::string_view text) const {
  return is_text() ? escape_controls(text) : markup_->escape(text, format_);
}

MLR_NOINLINE MLR_DECL void Document::append(Parts parts) { append_text(text_, concat(parts)); }

MLR_DECL void Document::append_wrapped(std::span<const std::string> words) {
  constexpr std::string_view indent = "    ";
  std::size_t used = 0;
  for (const std::string& word : words) {
    const std::size_t width = get_display_width(word);
    if (used > 0 && used + 1 + width >= line_width) {
      append({"\n", indent});
      used = indent.size();
    } else if (used > 0) {
      text_ += ' ';
      ++used;
    }
    text_ += word;
    used += width;
  }
  text_ += '\n';
}

MLR_NOINLINE MLR_DECL void Document::add_paragraph(Parts parts) {
  const std::string text = concat(parts);
  if (text.empty()) return;
  append({is_text() ? escape_controls(text) : markup_->format_paragraph(text, format_),
          is_text() ? "\n" : ""});
}

MLR_NOINLINE MLR_DECL void Document::add_wrapped_paragraph(Parts parts, bool indented) {
  if (!is_text()) return add_paragraph(parts);
  const std::string text = escape_controls(concat(parts));
  if (text.empty()) return;
  std::vector<std::string> words(indented ? 1 : 0, "   ");
  for (std::size_t first = 0; first < text.size();) {
    const std::size_t end = (std::min)(text.find(' ', first), text.size());
    append_item(words, std::string_view(text).substr(first, end - first));
    first = end + 1;
  }
  append_wrapped(words);
}

MLR_DECL void Document::add_blank_line() {
  if (is_text()) append({"\n"});
}

MLR_NOINLINE MLR_DECL void Document::add_table(const TextTable& table) {
  append({is_text() ? render_text(table) : markup_->render(table, format_)});
}

MLR_DECL void Document::end_heading() {
  if (format_ != Format::markdown && format_ != Format::latex) return;
  assert(text_.starts_with('\n'));
  text_.erase(0, 1) += '\n';
}

}  // namespace mlr::detail
