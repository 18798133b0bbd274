#pragma once

#include <chrono>
#include <concepts>
#include <string_view>

#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>

namespace mlr {

/// What the numbers of a date or timestamp column count since 1970-01-01 00:00:00 UTC.
enum class TimeUnit { none, days, seconds };

namespace detail {

inline constexpr int seconds_per_day = 86400;

/// The same instant in the unit `to`. Where either unit is `none`, the number is unchanged.
template <Scalar Real>
Real convert_time(Real value, TimeUnit from, TimeUnit to) {
  if (from == to || from == TimeUnit::none || to == TimeUnit::none) return value;
  const auto factor = static_cast<Real>(seconds_per_day);
  return to == TimeUnit::seconds ? value * factor : quotient(value, factor);
}

/// "dates", "timestamps" or "numbers", for messages.
constexpr const char* describe_time_unit(TimeUnit unit) {
  if (unit == TimeUnit::none) return "numbers";
  return unit == TimeUnit::days ? "dates" : "timestamps";
}

/// Throws DataError for a `time` in `unit` for the column `name` if its other rows hold plain
/// numbers, such as `plain`, that must count the other unit. Days up to the year 9999 stay below
/// 3e6, which seconds pass in February 1970.
void require_same_time_scale(std::string_view name, double time, TimeUnit unit, double plain);

/// A `std::chrono::sys_time` of any resolution.
template <class Value>
concept TimePoint = std::same_as<Value, std::chrono::sys_time<typename Value::duration>>;

template <class Value>
constexpr TimeUnit get_time_unit() {
  if constexpr (TimePoint<Value>) {
    return std::convertible_to<Value, std::chrono::sys_days> ? TimeUnit::days : TimeUnit::seconds;
  } else {
    return TimeUnit::none;
  }
}

/// The days or seconds since 1970, as `get_time_unit` says.
template <Scalar Real, TimePoint Value>
Real count_time(Value point) {
  if constexpr (get_time_unit<Value>() == TimeUnit::days) {
    return static_cast<Real>(std::chrono::sys_days(point).time_since_epoch().count());
  } else {
    // The sum rounds once, as it does for the same timestamp in a file.
    const auto whole = std::chrono::floor<std::chrono::seconds>(point);
    return static_cast<Real>(whole.time_since_epoch().count()) +
           std::chrono::duration<double>(point - whole).count();
  }
}

}  // namespace detail
}  // namespace mlr

#if !defined(MLR_COMPILED)
#include <mlr/data/impl/time_unit.ipp>
#endif
