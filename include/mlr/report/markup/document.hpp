#pragma once

#include <concepts>
#include <initializer_list>
#include <ostream>
#include <span>
#include <string>
#include <string_view>

#include <mlr/core/config.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/text.hpp>
#include <mlr/report/markup/escape.hpp>
#include <mlr/report/markup/text_table.hpp>

// A result becomes printable in every format by an overload `detail::write_result(Document&, const
// Result&)`. Those of the library's results are in report/results.
namespace mlr {
namespace detail {

/// Accumulates paragraphs and tables in one format. The `add_` functions escape their text.
class Document {
 public:
  using Parts = std::initializer_list<TextPart>;
  using Writer = FunctionRef<void(Document&)>;

  /// What `write` adds to an empty document.
  static std::string build(Format format, Writer write);

  /// `build(Format::text, write)`, without a reference to the code of any markup language.
  static std::string build_text(Writer write);

  Format format() const { return format_; }
  bool is_text() const { return markup_ == nullptr; }

  std::string escape(std::string_view text) const;

  /// Appends `parts` verbatim: user text in them must already be escaped.
  void append(Parts parts);

  /// Appends escaped `words` as lines of plain text, all but the first indented.
  void append_wrapped(std::span<const std::string> words);

  /// Adds nothing if the text is empty.
  void add_paragraph(Parts parts);

  /// In plain text the paragraph is broken into lines, the first of which may be `indented`.
  void add_wrapped_paragraph(Parts parts, bool indented = false);

  /// Only in plain text, since markup separates its paragraphs.
  void add_blank_line();

  void add_table(const TextTable& table);

  /// Separates the paragraphs so far, which must not be empty, from the table that they introduce.
  void end_heading();

 private:
  /// Called through pointers, so that a program that prints only text does not compile them.
  struct Markup {
    std::string (*escape)(std::string_view, Format);
    std::string (*format_paragraph)(std::string_view, Format);
    std::string (*render)(const TextTable&, Format);
  };

  Document() = default;

  Format format_ = Format::text;
  const Markup* markup_ = nullptr;
  std::string text_;
};

template <class Result>
concept Writable = requires(Document& out, const Result& result) { write_result(out, result); };

}  // namespace detail

/// A fit, a frame or any other result of the library, in `format`. Every line ends with a line
/// break.
template <detail::Writable Result>
std::string to_string(const Result& result, Format format = Format::text) {
  return detail::Document::build(format, [&](detail::Document& out) { write_result(out, result); });
}

/// A result for which there is a `to_string(result, Format)`.
template <class Result>
concept Printable = requires(const Result& result) {
  { to_string(result, Format::text) } -> std::same_as<std::string>;
};

/// Writes `result` as plain text. The stream's flags have no effect.
template <Printable Result>
std::ostream& operator<<(std::ostream& stream, const Result& result) {
  const std::string text = [&] {
    if constexpr (detail::Writable<Result>) {
      return detail::Document::build_text(
          [&](detail::Document& out) { write_result(out, result); });
    } else {
      return to_string(result, Format::text);
    }
  }();
  return stream.write(text.data(), std::ssize(text));
}

}  // namespace mlr

#if !defined(MLR_COMPILED)
#include <mlr/report/markup/impl/document.ipp>
#endif
