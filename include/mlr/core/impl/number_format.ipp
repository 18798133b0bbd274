#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/number_format.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL std::string pad_left(std::string_view text, std::size_t width) {
  std::string padded(width - (std::min)(width, count_characters(text)), ' ');
  append_text(padded, text);
  return padded;
}

MLR_NOINLINE MLR_DECL std::string format_number(double value, const NumberFormat& format) {
  if (is_missing(value)) return pad_left("NA", format.width);
  if (!is_finite(value)) return pad_left(value > 0 ? "Inf" : "-Inf", format.width);
  std::array<char, 700> buffer{};  // The digits of the largest double and those of the smallest.
  char* const first = buffer.data();
  const char* const last =
      std::to_chars(first, first + buffer.size(), value, format.notation, format.decimals).ptr;
  std::string_view text(first, static_cast<std::size_t>(last - first));
  if (text.front() == '-' && text.find_first_of("123456789") == std::string_view::npos) {
    text.remove_prefix(1);
  }
  return pad_left(text, format.width);
}

MLR_NOINLINE MLR_DECL DecimalShape get_decimal_shape(double value, int digits) {
  const std::string text = format_number(value, {std::chars_format::scientific, digits - 1});
  std::size_t last_digit = text.find('e') - 1;
  const int exponent = std::stoi(text.substr(last_digit + 2));
  while (digits > 1 && text[last_digit--] == '0') --digits;
  return {digits, exponent};
}

MLR_NOINLINE MLR_DECL NumberFormat choose_common_format(std::span<const double> values,
                                                        int digits) {
  NumberFormat fixed;
  NumberFormat scientific{.notation = std::chars_format::scientific};
  bool negative = false;
  bool long_exponent = false;
  for (const double value : values) {
    if (!is_finite(value)) continue;
    const DecimalShape shape = get_decimal_shape(value, digits);
    fixed.decimals = (std::max)(fixed.decimals, shape.digits - shape.exponent - 1);
    scientific.decimals = (std::max)(scientific.decimals, shape.digits - 1);
    negative = negative || value < 0;
    long_exponent = long_exponent || std::abs(shape.exponent) >= 100;
  }
  std::size_t non_finite_width = 0;
  for (const double value : values) {
    std::size_t& width = is_finite(value) ? fixed.width : non_finite_width;
    width = (std::max)(width, format_number(value, {.decimals = fixed.decimals}).size());
  }
  const std::string_view mantissa_and_exponent = long_exponent ? "1e+100" : "1e+10";
  const int fraction = scientific.decimals > 0 ? scientific.decimals + 1 : 0;
  scientific.width =
      mantissa_and_exponent.size() + static_cast<std::size_t>(fraction) + (negative ? 1U : 0U);
  NumberFormat format = fixed.width <= scientific.width ? fixed : scientific;
  format.width = (std::max)(format.width, non_finite_width);
  return format;
}

MLR_NOINLINE MLR_DECL std::vector<std::string> format_numbers(std::span<const double> values,
                                                              int digits) {
  const NumberFormat format = choose_common_format(values, digits);
  std::vector<std::string> texts(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) texts[i] = format_number(values[i], format);
  return texts;
}

MLR_NOINLINE MLR_DECL std::string format_number(double value, int digits) {
  return format_number(value, choose_common_format({&value, 1}, digits));
}

}  // namespace mlr::detail
