#pragma once

#include <charconv>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/config.hpp>

// Numbers as R prints them.
namespace mlr::detail {

/// `text`, right-aligned to at least `width` characters.
std::string pad_left(std::string_view text, std::size_t width);

/// How each number of a vector is written.
struct NumberFormat {
  std::chars_format notation = std::chars_format::fixed;
  int decimals = 0;
  std::size_t width = 0;
};

/// `value` in the given format. NaN is a missing value, so it is written as NA.
std::string format_number(double value, const NumberFormat& format);

struct DecimalShape {
  int digits = 1;  ///< Significant digits, without trailing zeros.
  int exponent = 0;
};

/// The shape of a finite `value` once it is rounded to `digits` significant digits.
DecimalShape get_decimal_shape(double value, int digits);

/// The format with the fewest decimals that shows every value to `digits` significant digits (17 at
/// most). It is fixed unless scientific notation is narrower.
NumberFormat choose_common_format(std::span<const double> values, int digits);

/// The values in their common format, right-aligned to one width.
std::vector<std::string> format_numbers(std::span<const double> values, int digits);

/// One value to at most `digits` significant digits, in the shorter notation.
std::string format_number(double value, int digits);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/core/impl/number_format.ipp>
#endif
