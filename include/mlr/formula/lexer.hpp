#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>
#include <mlr/formula/position.hpp>

namespace mlr::detail {

constexpr bool is_name_character(char c) {
  return is_letter(c) || is_digit(c) || c == '.' || c == '_' || !is_ascii(c);
}

constexpr bool starts_number(std::string_view text) {
  return is_digit(text.front()) || (text.front() == '.' && text.size() > 1 && is_digit(text[1]));
}

/// The characters that a backslash and a letter stand for between quotes, and those letters.
inline constexpr std::string_view escaped_characters = "\n\t\r\\";
inline constexpr std::string_view escape_letters = "ntr\\";

/// The length of the character at the start of `text` if it is one that word processors and web
/// pages substitute for a space, a minus, a tilde or a quote; else 0. It would be read as part of a
/// name.
MLR_NOINLINE inline std::size_t match_lookalike(std::string_view text) {
  static constexpr std::array<std::string_view, 9> lookalikes = {
      "\xC2\xA0",     "\xE2\x80\x93", "\xE2\x88\x92", "\xE2\x88\xBC", "\xCB\x9C",
      "\xE2\x80\x98", "\xE2\x80\x99", "\xE2\x80\x9C", "\xE2\x80\x9D"};
  if (is_ascii(text.front())) return 0;
  for (const std::string_view lookalike : lookalikes) {
    if (text.starts_with(lookalike)) return lookalike.size();
  }
  return 0;
}

/// The length of the sequence of name characters at the start of `text`.
inline std::size_t measure_word(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size() && is_name_character(text[length]) &&
         (is_ascii(text[length]) || match_lookalike(text.substr(length)) == 0)) {
    ++length;
  }
  return length;
}

struct Token {
  enum class Kind { end, number, word, quoted_name, text, symbol };

  Kind kind = Kind::end;
  std::string_view text{};  ///< As in the formula, with any quotes.
  std::size_t position = 0;

  bool is(std::string_view symbol) const { return kind == Kind::symbol && text == symbol; }
};

/// Splits the text of a formula into tokens.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  MLR_NOINLINE Token read_token() {
    while (next_ < text_.size() && is_space(text_[next_])) ++next_;
    const std::string_view rest = text_.substr(next_);
    if (rest.empty()) return consume(Token::Kind::end, 0);
    if (starts_number(rest)) return consume(Token::Kind::number, measure_number(rest));
    if (const std::size_t length = measure_word(rest)) return consume(Token::Kind::word, length);
    if (rest[0] == '`') return consume(Token::Kind::quoted_name, measure_quoted(rest));
    if (rest[0] == '"' || rest[0] == '\'') return consume(Token::Kind::text, measure_quoted(rest));
    return consume(Token::Kind::symbol, measure_symbol(rest));
  }

  /// Appends the contents of a quoted token, without its escapes.
  MLR_COLD void append_contents(const Token& token, std::string& contents) const {
    for (std::size_t i = 1; i + 1 < token.text.size(); ++i) {
      const bool is_escape = token.text[i] == '\\';
      contents += is_escape ? unescape(token.text[i + 1], token.position + i) : token.text[i];
      if (is_escape) ++i;
    }
  }

 private:
  static constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

  Token consume(Token::Kind kind, std::size_t length) {
    next_ += length;
    return {kind, text_.substr(next_ - length, length), next_ - length};
  }

  char unescape(char letter, std::size_t position) const {
    if (letter == '"' || letter == '\'' || letter == '`') return letter;
    const std::size_t index = escape_letters.find(letter);
    if (index != std::string_view::npos) return escaped_characters[index];
    throw_formula_error(text_, position,
                        "unknown escape; write the character itself, or \\\\ for a backslash");
  }

  // Letters that follow belong to the token, so that `2x` is reported whole.
  static std::size_t measure_number(std::string_view rest) {
    const std::size_t length = measure_word(rest);
    const bool signed_exponent = to_lower(rest[length - 1]) == 'e' && length < rest.size() &&
                                 (rest[length] == '+' || rest[length] == '-');
    return signed_exponent ? length + 1 + measure_word(rest.substr(length + 1)) : length;
  }

  MLR_COLD std::size_t measure_quoted(std::string_view rest) const {
    for (std::size_t i = 1; i < rest.size(); ++i) {
      if (rest[i] == rest[0]) return i + 1;
      if (rest[i] == '\\') ++i;
    }
    throw_formula_error(text_, next_, {"this ", rest.substr(0, 1), " is never closed"});
  }

  std::size_t measure_symbol(std::string_view rest) const {
    if (!is_ascii(rest[0])) {  // Any other such character is part of a name.
      throw_formula_error(text_, next_,
                          {Quoted{rest.substr(0, match_lookalike(rest))},
                           " is a typographic character; type the plain one, or put a name that "
                           "holds it in backticks"});
    }
    if (rest[0] == '%') {
      const std::size_t close = rest.find('%', 1);
      return close == std::string_view::npos ? 1 : close + 1;
    }
    if (rest.size() < 2) return 1;
    if (rest[1] == rest[0] && is_one_of(rest[0], "*&|:")) return 2;
    return rest[1] == '=' && is_one_of(rest[0], "<>=!") ? 2 : 1;
  }

  std::string_view text_;
  std::size_t next_ = 0;
};

}  // namespace mlr::detail
