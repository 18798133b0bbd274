#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string>
#include <string_view>

#include <fast_float/fast_float.h>

#include <mlr/core/attributes.hpp>
#include <mlr/core/bytes.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>

// Correctly rounded conversion of digits, a decimal mark and an exponent.
namespace mlr::detail::csv {

/// fast_float has no long double. Without its decimal mark, a number means the same to strtold in
/// every locale.
inline long double parse_long_double(std::string_view number, char mark) {
  const std::size_t digits_end = (std::min)(number.find_first_of("eE"), number.size());
  std::string text(number.substr(0, digits_end));
  const std::size_t point = text.find(mark);
  if (point == std::string::npos) return std::strtold(std::string(number).c_str(), nullptr);
  const std::string written(number.substr((std::min)(digits_end + 1, number.size())));
  constexpr long long max_exponent = 1'000'000'000;
  const long long exponent =
      std::clamp(std::strtoll(written.c_str(), nullptr, 10), -max_exponent, max_exponent);
  text.erase(point, 1);
  text += 'e' + std::to_string(exponent - static_cast<long long>(text.size() - point));
  return std::strtold(text.c_str(), nullptr);
}

/// Reads the plain number at `first`, correctly rounded, and returns its end, or `first` if none.
template <Scalar T>
const char* parse_plain_number(const char* first, const char* last, char mark, T& value) {
  if constexpr (std::same_as<T, long double>) {
    double rounded = 0;
    const char* const end = parse_plain_number(first, last, mark, rounded);
    value = parse_long_double({first, end}, mark);
    return end;
  } else {
    const fast_float::parse_options format(fast_float::chars_format::general, mark);
    return fast_float::from_chars_advanced(first, last, value, format).ptr;
  }
}

/// Whether the two bytes at `first` are 00 to 09. One comparison makes the branch predictable.
constexpr bool starts_with_padding_zero(const char* first) {
  const unsigned pair =
      256U * static_cast<unsigned char>(first[0]) + static_cast<unsigned char>(first[1]);
  return pair - (256U * '0' + '0') < 10;
}

/// Digits with perhaps a decimal mark, where one division gives the nearest number (the fast path
/// of Clinger 1990, "How to read floating point numbers accurately"). Most numbers in files are
/// such, and unlike fast_float's parser this is small enough to inline for each cell.
class ShortDecimal {
 public:
  /// Reads from `first`. A byte that is no part of a number must lie before `last`.
  MLR_INLINE ShortDecimal(const char* first, const char* last, char mark) : end_(first) {
    read_bytewise();
    count_ = static_cast<std::size_t>(end_ - first);
    if (*end_ != mark) return;
    const char* const fraction = ++end_;
    read_by_words(last);
    decimals_ = static_cast<std::size_t>(end_ - fraction);
    count_ += decimals_;
  }

  const char* end() const { return end_; }
  std::size_t decimals() const { return decimals_; }

  /// Whether no exponent follows, and both the digits and the power of ten are exact in T.
  template <Scalar T>
  bool is_exact_in() const {
    using Limits = std::numeric_limits<T>;
    constexpr bool rounds_once = Limits::is_iec559 && FLT_EVAL_METHOD == 0;
    const bool has_exact_power = !std::same_as<T, float> || decimals_ <= 10;
    return rounds_once && count_ <= max_digits && has_exact_power &&
           digits_ >> (std::min)(Limits::digits, 63) == 0 && *end_ != 'e' && *end_ != 'E';
  }

  template <Scalar T>
  T value() const {
    return quotient(static_cast<T>(static_cast<std::int64_t>(digits_)),
                    static_cast<T>(powers[decimals_]));
  }

 private:
  static constexpr std::size_t max_digits = 18;
  static constexpr std::array<std::int64_t, max_digits + 1> powers = [] {
    std::array<std::int64_t, max_digits + 1> table{1};
    for (std::size_t i = 1; i < table.size(); ++i) table[i] = 10 * table[i - 1];
    return table;
  }();

  void read_bytewise() {
    for (; is_digit(*end_); ++end_)
      digits_ = 10 * digits_ + static_cast<std::uint64_t>(*end_ - '0');
  }

  /// Reads up to eight digits in a step, with no branch on how many there are.
  MLR_INLINE void read_by_words(const char* last) {
    while (last - end_ >= 8) {
      const std::uint64_t word = load_bytes<8>(end_) ^ broadcast_byte('0');
      const std::uint64_t others =
          (word | (word + broadcast_byte(0x80 - 10))) & broadcast_byte(0x80);
      if (others == 0) {
        append(word, 8);
        end_ += 8;
        continue;
      }
      const int count = std::countr_zero(others) / 8;
      append(word << 8 << (56 - 8 * count), count);
      end_ += count;
      return;
    }
    read_bytewise();
  }

  /// `word` has the values of `count` digits in its highest bytes. Adjacent groups combine in three
  /// steps.
  void append(std::uint64_t word, int count) {
    word = (10 * word + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (100 * word + (word >> 16)) & 0x0000FFFF0000FFFF;
    word = (10000 * word + (word >> 32)) & 0xFFFFFFFF;
    digits_ = digits_ * static_cast<std::uint64_t>(powers[static_cast<std::size_t>(count)]) + word;
  }

  const char* end_;
  std::uint64_t digits_ = 0;
  std::size_t count_ = 0;
  std::size_t decimals_ = 0;
};

}  // namespace mlr::detail::csv
