#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/data/cell_text.hpp>
#include <mlr/data/time_unit.hpp>
#include <mlr/report/canvas/ticks.hpp>

// Ticks at round calendar values, for an axis of dates or timestamps.
namespace mlr::detail::plot {

/// The seconds of the first day of every `step`-th month within a range of `seconds`.
inline std::vector<double> list_month_starts(const Range& seconds, std::int64_t step) {
  namespace chrono = std::chrono;
  const chrono::sys_seconds first{chrono::seconds(std::llround(seconds.low))};
  const int first_year =
      static_cast<int>(chrono::year_month_day(chrono::floor<chrono::days>(first)).year());
  std::vector<double> starts;
  for (std::int64_t month = 12 * std::int64_t{first_year} / step * step;; month += step) {
    const chrono::sys_days day =
        chrono::year(static_cast<int>(month / 12)) / static_cast<int>(month % 12 + 1) / 1;
    const auto start = count_time<double>(chrono::sys_seconds(day));
    if (start > seconds.high) return starts;
    if (start >= seconds.low) starts.push_back(start);
  }
}

/// About `count` ticks within a `range` in `unit`. They are numbers where they would be less than a
/// second apart, or outside the years that `write_time` writes.
inline Ticks make_time_ticks(const Range& range, double count, TimeUnit unit) {
  constexpr double day = seconds_per_day;
  constexpr double month = 30.436875 * day;
  constexpr auto steps = std::to_array<double>(
      {1,       2,       5,       10,       15,    30,        60,        120,      300,
       600,     900,     1800,    3600,     7200,  10800,     21600,     43200,    day,
       2 * day, 4 * day, 7 * day, 14 * day, month, 2 * month, 3 * month, 6 * month});
  const Range seconds{convert_time(range.low, unit, TimeUnit::seconds),
                      convert_time(range.high, unit, TimeUnit::seconds)};
  if (!has_calendar_year(seconds.low) || !has_calendar_year(seconds.high) ||
      seconds.high - seconds.low < 2)
    return make_round_ticks(range, count);
  // Steps are at most 2.5 times apart, so this picks about the nearest by ratio.
  const double min_step =
      (std::max)(seconds.half_span() * 1.4 / count, unit == TimeUnit::days ? day : 1);
  const auto found = std::ranges::lower_bound(steps, min_step);
  const double years = (std::max)(find_round_step(min_step * 1.4 / (12 * month)).size(), 1.0);
  const double step = found != steps.end() ? *found : years * 12 * month;
  std::vector<double> times;
  if (step >= month) {
    times = list_month_starts(seconds, std::llround(step / month));
  } else {
    for (auto i = std::llround(std::ceil(seconds.low / step));
         static_cast<double>(i) * step <= seconds.high; ++i)
      times.push_back(static_cast<double>(i) * step);
  }
  // The leading characters of 2020-01-31 13:30:15 that the step changes.
  std::size_t length = step >= 60 ? 16 : 19;
  if (step >= day) length = step >= month ? 7 : 10;
  if (found == steps.end()) length = 4;
  Ticks ticks;
  NumberBuffer buffer;
  for (const double time : times) {
    ticks.values.push_back(convert_time(time, TimeUnit::seconds, unit));
    ticks.labels.emplace_back(format_cell(time, "", TimeUnit::seconds, buffer).substr(0, length));
  }
  return ticks;
}

}  // namespace mlr::detail::plot
