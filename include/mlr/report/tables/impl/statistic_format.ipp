#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/number_format.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/report/tables/statistic_format.hpp>

namespace mlr::detail {

/// By repeated squaring. Above 10^22 it differs from std::pow, and resolves ties as R's output
/// does.
MLR_NOINLINE MLR_DECL double compute_power_of_ten(int exponent) {
  double power = 1;
  for (double factor = 10; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) power = opaque(power * factor);
    if (exponent > 1) factor = opaque(factor * factor);
  }
  return power;
}

MLR_NOINLINE MLR_DECL std::vector<double> round_to_decimals(std::span<const double> values,
                                                            int decimals) {
  using Limits = std::numeric_limits<double>;
  assert(decimals >= 0);
  // 10^decimals is applied as two factors, because it may overflow.
  const int first_exponent = (std::min)(decimals, Limits::max_exponent10);
  const double scale = compute_power_of_ten(first_exponent);
  const double rest = compute_power_of_ten(decimals - first_exponent);
  const auto unscale = [&](double scaled) { return opaque(opaque(scaled / opaque(scale)) / rest); };
  std::vector<double> rounded(values.begin(), values.end());
  for (double& value : rounded) {
    if (!is_finite(value) || value == 0) continue;
    const double magnitude = std::abs(value);
    if (std::log10(magnitude) + decimals > Limits::digits10) continue;
    const double scaled = opaque(magnitude * scale) * rest;
    const double down = unscale(std::floor(scaled));
    const double up = unscale(std::ceil(scaled));
    const double above = opaque(up - magnitude);
    const double below = opaque(magnitude - down);
    const bool odd = std::fmod(std::floor(scaled), 2) > 0;
    value = std::copysign(above < below || (odd && above == below) ? up : down, value);
  }
  return rounded;
}

MLR_DECL std::vector<double> round_to_largest(std::span<const double> values) {
  constexpr double digits = 5;
  double largest = 0;
  for (const double value : values) {
    if (is_finite(value)) largest = (std::max)(largest, std::abs(value));
  }
  const double decimals = largest > 0 ? (std::max)(0.0, digits - std::log10(largest)) : digits;
  return round_to_decimals(values, static_cast<int>(std::lround(decimals)));
}

MLR_NOINLINE MLR_DECL std::vector<std::string> format_p_values(std::span<const double> p_values,
                                                               int digits) {
  constexpr double min_ordinary = 1e-4;
  const auto is_printed = [](double p) { return !is_missing(p) && p >= epsilon<double>; };
  // The ordinary values fill `partition` from its start, and the small ones from its end.
  std::vector<double> partition(p_values.size());
  auto ordinary_end = partition.begin();
  auto small_begin = partition.end();
  for (const double p : p_values) {
    if (is_printed(p)) *(p >= min_ordinary ? ordinary_end++ : --small_begin) = p;
  }
  const NumberFormat ordinary = choose_common_format({partition.begin(), ordinary_end}, digits);
  const NumberFormat tiny = choose_common_format({small_begin, partition.end()}, digits);
  const std::size_t width = (std::max)(ordinary.width, tiny.width);
  const char* below_epsilon = width <= 6 ? "<2e-16" : "< 2e-16";
  if (digits > 3 && (width == 0 || width >= 8)) below_epsilon = "< 2.2e-16";
  std::vector<std::string> cells(p_values.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const double p = p_values[i];
    if (is_printed(p)) {
      append_text(cells[i], format_number(p, p >= min_ordinary ? ordinary : tiny));
    } else {
      append_text(cells[i], is_missing(p) ? "NA" : below_epsilon);
    }
  }
  return cells;
}

MLR_NOINLINE MLR_DECL std::string format_p_value(double p_value, int digits) {
  return std::move(format_p_values({&p_value, 1}, digits).front());
}

MLR_DECL std::string format_p_value_relation(double p_value, int digits) {
  const std::string text = format_p_value(p_value, digits);
  return concat({text.starts_with('<') ? "" : "= ", text});
}

MLR_DECL std::string_view get_significance_code(double p_value) {
  if (is_missing(p_value) || p_value > 0.1) return "";
  if (p_value > 0.05) return ".";
  if (p_value > 0.01) return "*";
  return p_value > 0.001 ? "**" : "***";
}

MLR_DECL std::string format_significant(double value, int digits) {
  if (is_missing(value)) return "NaN";
  if (is_finite(value) && value >= compute_power_of_ten(digits)) {
    const double step = compute_power_of_ten(static_cast<int>(std::log10(value)) + 1 - digits);
    value = std::nearbyint(value / step) * step;
  }
  return format_number(value, digits);
}

MLR_NOINLINE MLR_DECL std::string format_statistic(double value) {
  return pad_left(is_finite(value) ? format_general(value, 4) : format_significant(value, 4), 5);
}

}  // namespace mlr::detail
