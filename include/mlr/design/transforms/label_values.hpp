#pragma once

#include <optional>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/csv/dates.hpp>
#include <mlr/csv/numbers.hpp>
#include <mlr/data/time_unit.hpp>

// Labels and string literals as the numbers and times that they would be in a file.
namespace mlr::detail {

/// NaN if `label` is not a number. The decimal mark is a point unless only a comma is valid.
template <Scalar T>
MLR_NOINLINE T parse_number_label(std::string_view label) {
  const csv::NumberText number(csv::trim_blanks(label));
  return number.is_number() ? number.value<T>(number.fits('.') ? '.' : ',') : missing<T>;
}

template <Scalar Real>
struct ParsedTime {
  Real value = missing<Real>;
  TimeUnit unit = TimeUnit::none;

  Real in(TimeUnit other) const { return convert_time(value, unit, other); }
};

template <Scalar Real>
ParsedTime<Real> make_parsed_time(const csv::DateText& date, int days) {
  if (!date.time) return {static_cast<Real>(days), TimeUnit::days};
  return {csv::to_epoch_seconds<Real>(days, *date.time), TimeUnit::seconds};
}

/// The value is NaN unless `label` is an unambiguous date or timestamp.
template <Scalar Real>
MLR_NOINLINE ParsedTime<Real> parse_time_label(std::string_view label) {
  const std::optional<csv::DateText> date = csv::parse_date(csv::trim_blanks(label));
  if (!date || !date->is_valid() || date->short_year) return {};
  const int days = date->day_first.value_or(date->month_first.value_or(0));
  if (days != date->month_first.value_or(days)) return {};
  return make_parsed_time<Real>(*date, days);
}

/// The names of the recodings whose table is the value of each label.
inline constexpr std::string_view number_parser = "as.numeric";
inline constexpr std::string_view seconds_parser = "as.POSIXct";

/// The value of `label` under one of those parsers, or NaN.
template <Scalar Real>
Real parse_label(std::string_view label, std::string_view parser) {
  return parser == number_parser ? parse_number_label<Real>(label)
                                 : parse_time_label<Real>(label).in(TimeUnit::seconds);
}

MLR_INSTANTIATE(TRANSFORMS, double parse_number_label<double>(std::string_view));
MLR_INSTANTIATE(TRANSFORMS, ParsedTime<double> parse_time_label<double>(std::string_view));

}  // namespace mlr::detail
