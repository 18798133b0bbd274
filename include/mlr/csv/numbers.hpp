#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/cells.hpp>

// Numbers with thousands separators, currency signs and either decimal mark.
namespace mlr::detail::csv {

inline constexpr std::string_view minus_sign = "\xE2\x88\x92";

/// Removes the digits at the start of `text`, and returns their count.
inline std::size_t remove_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  text.remove_prefix(count);
  return count;
}

/// The value of `text` if it is one to nine digits.
std::optional<int> parse_digits(std::string_view text);

std::string_view match_unicode_space(std::string_view text);

/// The space, no-break space or thin space at the start of `text`, if any.
inline std::string_view match_space(std::string_view text) {
  if (text.empty() || is_ascii(text[0])) return text.substr(0, text.starts_with(' ') ? 1 : 0);
  return match_unicode_space(text);
}

/// Removes a dollar, euro, pound, yen, rupee, won or rouble sign, and a space before it, from the
/// start of `text`.
std::string_view remove_currency(std::string_view& text);

/// Whether the `mark` in a plain number, as in 1.580, could also be a thousands separator.
bool could_be_thousands(std::string_view number, char mark);

/// A cell parsed as a number with a sign, thousands separators and a currency, under each decimal
/// mark. It refers to the text.
class NumberText {
 public:
  explicit NumberText(std::string_view text);

  bool is_number() const { return fits_[0] || fits_[1]; }
  bool fits(char mark) const { return fits_[mark == ',' ? 1 : 0]; }
  std::string_view currency() const { return currency_; }

  /// Whether it has two values, as 1.580 and 1,580 have.
  bool is_ambiguous() const {
    return fits_[0] && fits_[1] && magnitude_.find_first_of(".,") != std::string_view::npos;
  }

  /// The value under the decimal mark `mark`.
  template <Scalar T>
  T value(char mark) const;

  /// The sign and digits of an integer; empty if there is an exponent or a nonzero fraction.
  std::string format_integer(char mark) const;

 private:
  /// The sign and `magnitude`, without thousands separators.
  std::string format_plain(std::string_view magnitude, char mark) const;

  bool remove_sign(std::string_view& text);

  bool negative_ = false;
  std::string_view currency_;
  std::string_view magnitude_;
  std::array<bool, 2> fits_{};
};

/// Whether `text` is a missing marker in any column other than a factor.
bool is_missing_number(std::string_view text);

}  // namespace mlr::detail::csv

#if !defined(MLR_COMPILED)
#include <mlr/csv/impl/numbers.ipp>
#endif
