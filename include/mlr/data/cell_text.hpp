#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/data/time_unit.hpp>

// The exact text of numbers, dates and timestamps. Each `write` function needs `max_number_bytes`
// at `out`, and returns the end of what it wrote.
namespace mlr::detail {

inline constexpr std::size_t max_number_bytes = 48;
using NumberBuffer = std::array<char, max_number_bytes>;

/// The magnitude of a finite `value` if it is an integer below 2^64, and otherwise 0.
template <Scalar T>
std::uint64_t get_integer_magnitude(T value) {
  const T magnitude = std::abs(value);
  if (magnitude >= T{0x1p64}) return 0;
  const auto integer = static_cast<std::uint64_t>(magnitude);
  return static_cast<T>(integer) == magnitude ? integer : 0;
}

inline char* write_integer(char* out, bool negative, std::uint64_t magnitude) {
  if (negative) *out++ = '-';
  return std::to_chars(out, out + max_number_bytes - 1, magnitude).ptr;
}

/// The fewest digits that read back exactly. libc++'s to_chars rounds a long double to double, so
/// this uses the C library, and replaces the locale's decimal mark.
char* write_long_double(char* out, long double value);

/// An integer with all its digits, any other number with the fewest that read back exactly.
template <Scalar T>
char* write_exact_number(char* out, T value) {
  if (!is_finite(value)) {
    const std::string_view name = is_missing(value) ? "NA" : opaque(value) < 0 ? "-Inf" : "Inf";
    return out + name.copy(out, name.size());
  }
  if (const std::uint64_t magnitude = get_integer_magnitude(value))
    return write_integer(out, value < 0, magnitude);
  if constexpr (std::same_as<T, long double>) {
    return write_long_double(out, value);
  } else {
    return std::to_chars(out, out + max_number_bytes, value).ptr;
  }
}

/// The same, as a view of `buffer`.
template <Scalar T>
std::string_view format_exact_number(T value, NumberBuffer& buffer) {
  return {buffer.data(), write_exact_number(buffer.data(), value)};
}

/// `prefix`, unless it is NUL, and then `count` digits of `number`.
inline char* write_field(char* out, char prefix, std::int64_t number, int count) {
  if (prefix != '\0') *out++ = prefix;
  for (int i = count; i-- > 0; number /= 10) out[i] = static_cast<char>('0' + number % 10);
  return out + count;
}

/// The fewest decimals, up to nanoseconds, that added to `whole` give `seconds`.
template <Scalar Real>
char* write_second_fraction(char* out, Real whole, Real seconds) {
  constexpr int max_decimals = 9;
  std::int64_t scale = 10;
  for (int decimals = 1;; ++decimals, scale *= 10) {
    const std::int64_t ticks = std::min<std::int64_t>(
        std::llround((seconds - whole) * static_cast<Real>(scale)), scale - 1);
    const double fraction = quotient(static_cast<double>(ticks), static_cast<double>(scale));
    if (decimals == max_decimals || opaque(whole + fraction) == seconds)
      return write_field(out, '.', ticks, decimals);
  }
}

/// Whether `seconds` since 1970 fall in the years 0 to 9999.
template <Scalar Real>
bool has_calendar_year(Real seconds) {
  return is_finite(seconds) && seconds >= -62167219200.0 && seconds < 253402300800.0;
}

/// The UTC date of `seconds` since 1970, followed by the time of day if `has_time`.
char* write_calendar_time(char* out, std::int64_t seconds, bool has_time);

/// 2020-01-03 for a whole number of days, and otherwise 2020-01-03 13:30:00.25, in UTC. A time
/// outside the years 0 to 9999 is written as its number.
template <Scalar Real>
MLR_NOINLINE char* write_time(char* out, Real value, TimeUnit unit) {
  Real seconds = convert_time(value, unit, TimeUnit::seconds);
  if (!has_calendar_year(seconds)) return write_exact_number(out, value);
  // A fraction of a day that was whole seconds must not show the rounding of two conversions.
  if (convert_time(std::round(seconds), TimeUnit::seconds, unit) == value)
    seconds = std::round(seconds);
  const Real whole = std::floor(seconds);
  const bool has_time = unit != TimeUnit::days || value != std::floor(value);
  out = write_calendar_time(out, static_cast<std::int64_t>(whole), has_time);
  return !has_time || seconds == whole ? out : write_second_fraction(out, whole, seconds);
}

/// The number in `spelling`, or `fallback` if there is none.
double parse_time_spelling(std::string_view spelling, double fallback);

/// The value of a cell of a time column. A float rounds today's seconds to two minutes, so there
/// the spelling holds them.
template <Scalar T>
Working<T> get_time_value(T value, std::string_view spelling) {
  Working<T> exact = value;
  if constexpr (std::same_as<T, float>) {
    if (!spelling.empty() && !is_missing(value)) exact = parse_time_spelling(spelling, exact);
  }
  return exact;
}

/// The text of a numeric cell: its spelling, or else text that is written to `buffer`.
template <Scalar T>
std::string_view format_cell(T value, std::string_view spelling, TimeUnit unit,
                             NumberBuffer& buffer) {
  char* const first = buffer.data();
  if (unit != TimeUnit::none)
    return {first, write_time(first, get_time_value(value, spelling), unit)};
  if (!spelling.empty() && !is_missing(value)) return spelling;
  return format_exact_number(value, buffer);
}

MLR_INSTANTIATE(DATA, char* write_time(char*, double, TimeUnit));
MLR_INSTANTIATE(DATA,
                std::string_view format_cell(double, std::string_view, TimeUnit, NumberBuffer&));

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/data/impl/cell_text.ipp>
#endif
