#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/cells.hpp>
#include <mlr/csv/numbers.hpp>
#include <mlr/csv/plain_numbers.hpp>

namespace mlr::detail::csv {

MLR_NOINLINE MLR_DECL std::string_view match_unicode_space(std::string_view text) {
  for (const std::string_view space : {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89"}) {
    if (text.starts_with(space)) return space;
  }
  return {};
}

MLR_NOINLINE MLR_DECL std::optional<int> parse_digits(std::string_view text) {
  if (text.empty() || text.size() > 9 || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  int value = 0;
  for (const char c : text) value = 10 * value + c - '0';
  return value;
}

MLR_NOINLINE MLR_DECL std::string_view remove_currency(std::string_view& text) {
  const std::string_view rest = text.substr(match_space(text).size());
  if (rest.empty() || (is_ascii(rest[0]) && rest[0] != '$')) return {};
  static constexpr std::array<std::string_view, 7> signs = {
      "$", "\xE2\x82\xAC", "\xC2\xA3", "\xC2\xA5", "\xE2\x82\xB9", "\xE2\x82\xA9", "\xE2\x82\xBD"};
  for (const std::string_view sign : signs) {
    if (rest.starts_with(sign)) {
      text = rest.substr(sign.size());
      return sign;
    }
  }
  return {};
}

/// Removes groups such as ",234,567" from the start of `text`.
inline bool remove_thousands(std::string_view& text, char mark) {
  std::string_view separator = match_space(text);
  for (const std::string_view other : {mark == '.' ? "," : ".", "'", "\xE2\x80\x99"}) {
    if (text.starts_with(other)) separator = other;
  }
  bool found = false;
  for (std::string_view rest = text;
       !separator.empty() && remove_prefix(rest, separator) && remove_digits(rest) == 3;) {
    text = rest;
    found = true;
  }
  return found;
}

/// Removes an exponent, if any, from the start of `text`. Fortran's D follows a decimal mark or has
/// a sign and two digits, which tells it from a code such as 3D1.
inline void remove_exponent(std::string_view& text, bool follows_mark) {
  const char letter = text.empty() ? '\0' : to_lower(text[0]);
  if (letter != 'e' && letter != 'd') return;
  std::string_view rest = text.substr(1);
  const bool has_sign = remove_prefix(rest, "-") || remove_prefix(rest, "+");
  const std::size_t digits = remove_digits(rest);
  if (letter == 'e' || follows_mark ? digits > 0 : has_sign && digits >= 2) text = rest;
}

/// Removes an unsigned number with the decimal mark `mark` from the start of `text`.
inline bool remove_magnitude(std::string_view& text, char mark) {
  const bool leading_zero = text.starts_with('0');
  std::size_t digits = remove_digits(text);
  const bool grouped = digits >= 1 && digits <= 3 && !leading_zero && remove_thousands(text, mark);
  const bool has_mark = remove_prefix(text, {&mark, 1});
  if (has_mark) digits += remove_digits(text);
  if (!grouped) remove_exponent(text, has_mark);
  return digits > 0;
}

MLR_DECL bool could_be_thousands(std::string_view number, char mark) {
  remove_prefix(number, "-");
  return remove_magnitude(number, mark == '.' ? ',' : '.') && number.empty();
}

MLR_NOINLINE MLR_DECL NumberText::NumberText(std::string_view text) {
  const bool has_sign = remove_sign(text);
  currency_ = remove_currency(text);
  if (!currency_.empty()) text.remove_prefix(match_space(text).size());
  if (!has_sign) remove_sign(text);
  if (equal_ignoring_case(text, "inf") || equal_ignoring_case(text, "infinity")) {
    magnitude_ = text;
    fits_ = {true, true};
    return;
  }
  for (const char mark : {'.', ','}) {
    std::string_view rest = text;
    if (!remove_magnitude(rest, mark)) continue;
    const std::string_view magnitude = text.substr(0, text.size() - rest.size());
    const std::string_view suffix = remove_currency(rest);
    if (!rest.empty() || (!suffix.empty() && !currency_.empty() && !is_number())) continue;
    if (!suffix.empty()) currency_ = suffix;
    magnitude_ = magnitude;
    fits_[mark == ',' ? 1 : 0] = true;
  }
}

MLR_NOINLINE MLR_DECL std::string NumberText::format_plain(std::string_view magnitude,
                                                           char mark) const {
  std::string plain = negative_ ? "-" : "";
  for (const char c : magnitude) {
    if (is_digit(c) || is_letter(c) || c == mark || c == '-') plain += to_lower(c) == 'd' ? 'e' : c;
  }
  return plain;
}

template <Scalar T>
T NumberText::value(char mark) const {
  const std::string plain = format_plain(magnitude_, mark);
  T number = missing<T>;
  parse_plain_number(plain.data(), plain.data() + plain.size(), mark, number);
  return number;
}

MLR_NOINLINE MLR_DECL std::string NumberText::format_integer(char mark) const {
  const std::size_t point = (std::min)(magnitude_.find(mark), magnitude_.size());
  if (std::ranges::any_of(magnitude_, is_letter) ||
      magnitude_.find_first_not_of('0', point + 1) != std::string_view::npos) {
    return "";
  }
  return format_plain(magnitude_.substr(0, point), mark);
}

MLR_DECL bool NumberText::remove_sign(std::string_view& text) {
  negative_ = remove_prefix(text, "-") || remove_prefix(text, minus_sign);
  return negative_ || remove_prefix(text, "+");
}

MLR_NOINLINE MLR_DECL bool is_missing_number(std::string_view text) {
  static constexpr std::array<std::string_view, 7> markers = {"",     "NA",   "N/A", "NaN",
                                                              "null", "#N/A", "."};
  return std::ranges::any_of(
      markers, [text](std::string_view marker) { return equal_ignoring_case(text, marker); });
}

MLR_INSTANTIATE(CSV, float NumberText::value<float>(char) const);
MLR_INSTANTIATE(CSV, double NumberText::value<double>(char) const);
MLR_INSTANTIATE(CSV, long double NumberText::value<long double>(char) const);

}  // namespace mlr::detail::csv
