#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/scalar.hpp>

// Locale-independent text functions for names and messages.
namespace mlr::detail {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

constexpr bool is_one_of(char c, std::string_view characters) {
  return characters.find(c) != std::string_view::npos;
}

/// Whether `c` is a continuation byte of a UTF-8 character.
constexpr bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

/// The byte length of the first character of non-empty `text`; 0 if it is NUL or is not UTF-8
/// (RFC 3629).
inline std::size_t get_character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead == 0 ? 0 : 1;
  const std::size_t length = lead < 0xE0 ? 2 : (lead < 0xF0 ? 3 : 4);
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  for (std::size_t i = 1; i < length; ++i) {
    if (!is_continuation(text[i])) return 0;
  }
  const auto second = static_cast<unsigned char>(text[1]);
  const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool out_of_range = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
  return overlong || out_of_range ? 0 : length;
}

inline bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}

/// The number of characters in UTF-8 text.
std::size_t count_characters(std::string_view text);

/// The index of the first of `names` that equals `name`, or else `names.size()`.
std::size_t find_index(std::span<const std::string> names, std::string_view name);

/// A user's name or value as a part of a message: in single quotes, and truncated after 120 bytes.
struct Quoted {
  std::string_view text;
};

/// An argument of `concat`: text, quoted text or a count. It does not own the text.
class TextPart {
 public:
  TextPart(std::string_view text) : text_(text.data()), size_(text.size()) {}
  TextPart(const std::string& text) : text_(text.data()), size_(text.size()) {}
  TextPart(const char* text) : TextPart(std::string_view(text)) {}
  TextPart(Quoted part) : text_(part.text.data()), size_(part.text.size() | quoted_flag) {}
  template <std::same_as<std::size_t> Count>  // Not a character, nor a signed number.
  TextPart(Count count) : text_(&count_tag), size_(count) {}

  void append_to(std::string& out) const;

 private:
  // Two words for each part keep the code at each call site short.
  static constexpr char count_tag = 0;
  static constexpr std::size_t quoted_flag = ~(~std::size_t{0} >> 1);

  const char* text_;
  std::size_t size_;
};

/// `out += text` and `items.emplace_back(item)`, out of line: each inlined copy is hundreds of
/// bytes.
void append_text(std::string& out, std::string_view text);
void append_item(std::vector<std::string>& items, std::string_view item);

/// Concatenates `parts`. A chain of `+` compiles to many times the code.
std::string concat(std::initializer_list<TextPart> parts);

/// Throws `Exception(concat(parts))`, with no exception cleanup code at the call site.
template <std::derived_from<Error> Exception>
[[noreturn]] MLR_COLD void throw_error(std::initializer_list<TextPart> parts) {
  throw Exception(concat(parts));
}

/// `Quoted{text}` as a string.
std::string quote_text(std::string_view text);

std::string join(std::span<const std::string> parts, std::string_view separator);

/// "a, b, ...": `item(i)` for the first `max_count` of `count` items.
std::string join_first_items(std::size_t count, std::size_t max_count,
                             FunctionRef<std::string(std::size_t)> item);

/// `value` to `digits` significant digits, as %g writes it.
template <Scalar T>
MLR_NOINLINE std::string format_general(T value, int digits = 7) {
  std::array<char, 64> text{};
  char* const first = text.data();
  return {first,
          std::to_chars(first, first + text.size(), value, std::chars_format::general, digits).ptr};
}

MLR_INSTANTIATE(DATA, std::string format_general(double, int));

/// The suffix of a message about an unknown `name`: the nearest of `known`, or else a list of them.
std::string suggest_name(std::string_view name, std::span<const std::string> known);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/core/impl/text.ipp>
#endif
