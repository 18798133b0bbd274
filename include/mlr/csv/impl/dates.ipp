#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/cells.hpp>
#include <mlr/csv/dates.hpp>
#include <mlr/csv/numbers.hpp>
#include <mlr/csv/plain_numbers.hpp>

namespace mlr::detail::csv {

/// Up to four digits, or the name of a month, which has no digits.
struct DatePart {
  int value = 0;
  std::size_t digits = 0;

  bool is_short() const { return digits <= 2; }
};

MLR_NOINLINE MLR_DECL bool is_year(std::string_view text) {
  const int year = text.size() == 4 ? parse_digits(text).value_or(0) : 0;
  return year >= 1500 && year < 2200;
}

/// Negative if they are not digits.
constexpr int parse_two_digits(std::string_view text, std::size_t at) {
  if (!is_digit(text[at]) || !is_digit(text[at + 1])) return -1;
  return 10 * (text[at] - '0') + text[at + 1] - '0';
}

inline std::optional<DatePart> remove_date_digits(std::string_view& text) {
  const char* const first = text.data();
  DatePart part{0, remove_digits(text)};
  if (part.digits == 0 || part.digits > 4) return std::nullopt;
  for (const char c : std::string_view(first, part.digits)) part.value = 10 * part.value + c - '0';
  return part;
}

MLR_NOINLINE MLR_DECL std::optional<int> parse_month(std::string_view word) {
  static constexpr std::array<std::string_view, 12> months = {
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  for (std::size_t i = 0; i < months.size() && word.size() >= 3; ++i) {
    if (equal_ignoring_case(word, months[i].substr(0, word.size()))) return static_cast<int>(i) + 1;
  }
  return std::nullopt;
}

inline std::optional<DatePart> remove_date_part(std::string_view& text) {
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_letter));
  if (word.empty()) return remove_date_digits(text);
  const std::optional<int> month = parse_month(word);
  if (!month) return std::nullopt;
  text.remove_prefix(word.size());
  return DatePart{*month, 0};
}

inline std::string_view remove_date_delimiter(std::string_view& text) {
  const auto delimits = [](char c) {
    return c == '-' || c == '/' || c == '.' || c == ',' || c == ' ';
  };
  const std::string_view delimiter(text.begin(), std::ranges::find_if_not(text, delimits));
  text.remove_prefix(delimiter.size());
  return delimiter;
}

inline int to_epoch_days(std::chrono::year_month_day date) {
  return static_cast<int>(std::chrono::sys_days(date).time_since_epoch().count());
}

/// Empty if the calendar has no such day.
MLR_NOINLINE inline std::optional<int> to_epoch_days(int year, int month, int day) {
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  return date.ok() ? std::optional(to_epoch_days(date)) : std::nullopt;
}

/// The seconds by which a zone such as Z, UTC, +01, +0100 or -05:30 is ahead of UTC.
inline std::optional<int> parse_zone(std::string_view text) {
  if (text.empty() || text == "Z" || text == "UTC" || text == "GMT") return 0;
  const bool is_negative = remove_prefix(text, "-");
  if (!is_negative && !remove_prefix(text, "+")) return std::nullopt;
  const std::optional<DatePart> first = remove_date_digits(text);
  if (!first || first->digits % 2 != 0) return std::nullopt;
  int clock = first->digits == 4 ? first->value : 100 * first->value;
  if (first->digits == 2 && remove_prefix(text, ":")) {
    const std::optional<DatePart> minutes = remove_date_digits(text);
    if (!minutes || minutes->digits != 2) return std::nullopt;
    clock += minutes->value;
  }
  if (!text.empty() || clock > 1400 || clock % 100 > 59) return std::nullopt;
  return (is_negative ? -60 : 60) * (clock / 100 * 60 + clock % 100);
}

/// Parses text such as 9:30, 09:30:15.25Z or 9:30 PM +01:00.
inline std::optional<TimeOfDay> parse_time(std::string_view text) {
  std::array<int, 3> clock{};
  std::size_t parts = 0;
  do {
    const std::optional<DatePart> part = remove_date_digits(text);
    if (!part || !part->is_short()) return std::nullopt;
    clock[parts++] = part->value;
  } while (parts < clock.size() && remove_prefix(text, ":"));
  double fraction = 0;
  if (parts == 3 && (text.starts_with('.') || text.starts_with(','))) {
    const char* const mark = text.data();
    text.remove_prefix(1);
    parse_plain_number(mark, mark + 1 + remove_digits(text), *mark, fraction);
  }
  if (text.size() > 1) text.remove_prefix(match_space(text).size());
  const bool is_pm = equal_ignoring_case(text.substr(0, 2), "pm");
  if (is_pm || equal_ignoring_case(text.substr(0, 2), "am")) {
    if (clock[0] > 12) return std::nullopt;
    clock[0] = clock[0] % 12 + (is_pm ? 12 : 0);
    text = trim_blanks(text.substr(2));
  }
  const std::optional<int> zone = parse_zone(text);
  if (!zone || parts < 2 || clock[0] > 23 || clock[1] > 59 || clock[2] > 60) return std::nullopt;
  return TimeOfDay{3600 * clock[0] + 60 * clock[1] + clock[2] - *zone, fraction};
}

MLR_NOINLINE MLR_DECL bool parse_iso_date(std::string_view text, int& days, TimeOfDay* time) {
  constexpr std::size_t length = 10;
  if (text.size() < length || text[4] != '-' || text[7] != '-') return false;
  const int century = parse_two_digits(text, 0);
  const int year = parse_two_digits(text, 2);
  const int month = parse_two_digits(text, 5);
  const int day = parse_two_digits(text, 8);
  if ((century | year | month | day) < 0) return false;
  const std::chrono::year_month_day date = std::chrono::year(100 * century + year) / month / day;
  // Every month has 28 days, and asking for its last takes branches that are hard to predict.
  if ((day < 1 || day > 28 || !date.month().ok()) && !date.ok()) return false;
  days = to_epoch_days(date);
  text.remove_prefix(length);
  if (time == nullptr) return text.empty();
  if (!remove_prefix(text, "T") && !remove_prefix(text, " ")) return false;
  const std::optional<TimeOfDay> parsed = parse_time(text);
  if (parsed) *time = *parsed;
  return parsed.has_value();
}

inline std::optional<DateText> make_date(DatePart first, DatePart second, DatePart third) {
  if (!second.is_short() || third.digits == 0 || first.digits + second.digits == 0) {
    return std::nullopt;
  }
  DateText date;
  if (first.digits == 4 && third.is_short()) {
    date.day_first = date.month_first = to_epoch_days(first.value, second.value, third.value);
    return date;
  }
  if (!first.is_short() || third.digits % 2 != 0) return std::nullopt;
  date.short_year = third.is_short();
  const int year = third.value + (date.short_year ? (third.value < 69 ? 2000 : 1900) : 0);
  date.day_first = to_epoch_days(year, second.value, first.value);
  date.month_first = to_epoch_days(year, first.value, second.value);
  if (first.digits == 0) date.day_first = date.month_first;
  if (second.digits == 0) date.month_first = date.day_first;
  return date;
}

/// Converts ISO 8601's basic format, 20240131T103000Z, into its extended one; else empty.
MLR_NOINLINE inline std::string expand_basic_timestamp(std::string_view text) {
  std::string_view rest = text;
  if (remove_digits(rest) != 8 || !remove_prefix(rest, "T")) return "";
  const std::size_t digits = remove_digits(rest);
  std::string expanded(text);
  if (digits == 6) expanded.insert(13, ":");
  if (digits == 4 || digits == 6) expanded.insert(11, ":");
  return expanded.insert(6, "-").insert(4, "-");
}

MLR_NOINLINE MLR_DECL std::optional<DateText> parse_date(std::string_view text) {
  const std::string expanded =
      text.size() > 8 && text[8] == 'T' ? expand_basic_timestamp(text) : std::string();
  if (!expanded.empty()) text = expanded;
  std::array<DatePart, 3> parts;
  std::array<std::string_view, 3> delimiters;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::optional<DatePart> part = remove_date_part(text);
    if (!part) return std::nullopt;
    parts[i] = *part;
    delimiters[i] = remove_date_delimiter(text);
  }
  const bool names_month = parts[0].digits == 0 || parts[1].digits == 0;
  const std::string_view between = delimiters[0];
  if (!names_month &&
      (between != delimiters[1] || (between != "-" && between != "/" && between != "."))) {
    return std::nullopt;
  }
  std::optional<DateText> date = make_date(parts[0], parts[1], parts[2]);
  if (!date || text.empty()) return date;
  if (remove_prefix(text, "T") || delimiters[2].ends_with(' ')) date->time = parse_time(text);
  return date->time ? date : DateText{};
}

}  // namespace mlr::detail::csv
