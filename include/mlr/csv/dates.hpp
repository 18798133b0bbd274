#pragma once

#include <optional>
#include <string_view>

#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>

// Dates and times in ISO 8601 and in common regional formats.
namespace mlr::detail::csv {

/// From midnight UTC.
struct TimeOfDay {
  int seconds = 0;
  double fraction = 0;
};

template <Scalar T>
T to_epoch_seconds(int days, TimeOfDay time) {
  return static_cast<T>(static_cast<Working<T>>(86400LL * days + time.seconds) + time.fraction);
}

/// A cell that has the shape of a date, though perhaps not of one in the calendar.
struct DateText {
  /// Days since 1970 if the day comes before the month, and if it comes after. They are the same
  /// where the spelling leaves no choice, and empty where there is no such day.
  std::optional<int> day_first;
  std::optional<int> month_first;
  bool short_year = false;
  std::optional<TimeOfDay> time;

  bool is_valid() const { return day_first || month_first; }
};

/// Whether a number, seen without a month and a day, is plausible as a year.
bool is_year(std::string_view text);

/// The month, from 1, whose English name starts with the three or more letters of `word`.
std::optional<int> parse_month(std::string_view word);

/// Parses a date of exactly the form 2024-01-31 into `days` since 1970. Unless `time` is null, a
/// time of day must follow. False for any other text.
bool parse_iso_date(std::string_view text, int& days, TimeOfDay* time);

/// Parses 2024-01-31, 2024/01/31, 31.01.2024, 1/31/2024, 31 Jan 2024 or January 31, 2024, and a
/// time after it, or 20240131T1030. A date followed by anything else is not `is_valid()`.
std::optional<DateText> parse_date(std::string_view text);

}  // namespace mlr::detail::csv

#if !defined(MLR_COMPILED)
#include <mlr/csv/impl/dates.ipp>
#endif
