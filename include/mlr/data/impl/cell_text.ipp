#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string_view>

#include <fast_float/fast_float.h>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/cell_text.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL char* write_long_double(char* out, long double value) {
  using Limits = std::numeric_limits<long double>;
  std::array<char, 2 * max_number_bytes> text{};
  for (int digits = Limits::digits10; digits <= Limits::max_digits10; ++digits) {
    std::snprintf(text.data(), text.size(), "%.*Lg", digits, value);
    if (std::strtold(text.data(), nullptr) == value) break;
  }
  for (const char c : std::string_view(text.data())) {
    if (is_digit(c) || c == 'e' || c == '+' || c == '-') {
      *out++ = c;
    } else if (out[-1] != '.') {
      *out++ = '.';
    }
  }
  return out;
}

MLR_DECL char* write_calendar_time(char* out, std::int64_t seconds, bool has_time) {
  namespace chrono = std::chrono;
  const chrono::sys_seconds instant{chrono::seconds(seconds)};
  const chrono::sys_days day = chrono::floor<chrono::days>(instant);
  const chrono::year_month_day date(day);
  out = write_field(out, '\0', static_cast<int>(date.year()), 4);
  out = write_field(out, '-', static_cast<unsigned>(date.month()), 2);
  out = write_field(out, '-', static_cast<unsigned>(date.day()), 2);
  if (!has_time) return out;
  const chrono::hh_mm_ss time(instant - day);
  out = write_field(out, ' ', time.hours().count(), 2);
  out = write_field(out, ':', time.minutes().count(), 2);
  return write_field(out, ':', time.seconds().count(), 2);
}

MLR_DECL double parse_time_spelling(std::string_view spelling, double fallback) {
  fast_float::from_chars(spelling.data(), spelling.data() + spelling.size(), fallback);
  return fallback;
}

}  // namespace mlr::detail
