#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <mlr/core/config.hpp>

// Every name, label and title reaches the output through this file.
namespace mlr {

enum class Format { text, markdown, latex, html };

/// `text` written so that `format` displays it literally, on one line. The HTML also suits SVG.
std::string escape(std::string_view text, Format format);

namespace detail {

/// `text` with C escape sequences, such as \n and \033, in place of control characters.
std::string escape_controls(std::string_view text);

/// `text`, escaped, as a paragraph. Empty if `text` is.
std::string format_paragraph(std::string_view text, Format format);

/// The number of terminal columns that UTF-8 `text` occupies.
std::size_t get_display_width(std::string_view text);

}  // namespace detail
}  // namespace mlr

#if !defined(MLR_COMPILED)
#include <mlr/report/markup/impl/escape.ipp>
#endif
