#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include <mlr/core/text.hpp>
#include <mlr/report/canvas/scale.hpp>

namespace mlr::detail::plot {

inline constexpr const char* minus_sign = "\xE2\x88\x92";

/// 1, 2 or 5 times a power of ten.
struct RoundStep {
  std::int64_t digit = 1;
  int exponent = 0;

  double unit() const { return std::pow(10.0, exponent); }
  double size() const { return static_cast<double>(digit) * unit(); }
};

/// The round step nearest, by ratio, to a positive `size`: the "nice numbers" of Heckbert 1990,
/// Nice numbers for graph labels, Graphics Gems. The thresholds are sqrt(2), sqrt(10) and sqrt(50).
inline RoundStep find_round_step(double size) {
  const int exponent = static_cast<int>(std::floor(std::log10(size)));
  const double leading = size / std::pow(10.0, exponent);
  if (leading >= 7.1) return {1, exponent + 1};
  if (leading >= 3.2) return {5, exponent};
  return {leading >= 1.42 ? 2 : 1, exponent};
}

/// `multiple` x 10^exponent, exactly. Its notation suits an axis whose largest label has `digits`
/// digits, so that all labels of that axis agree.
inline std::string format_tick(std::int64_t multiple, int exponent, int digits) {
  if (multiple == 0) return "0";
  const int magnitude = exponent + digits - 1;
  const bool fixed = magnitude >= -4 && magnitude <= 5;
  const int shift = fixed ? exponent : exponent - magnitude;
  std::string text = std::to_string(std::abs(multiple));
  const auto decimals = static_cast<std::size_t>(std::abs(shift));
  if (shift >= 0) {
    text.append(decimals, '0');
  } else {
    text.insert(0, decimals + 1 - (std::min)(text.size(), decimals + 1), '0');
    text.insert(text.size() - decimals, 1, '.');
  }
  if (!fixed) text += 'e' + std::to_string(magnitude);
  return multiple < 0 ? '-' + text : text;
}

struct Ticks {
  std::vector<double> values{};
  std::vector<std::string> labels{};
  /// Such as " - 1700000000", for the axis's title, where labels would otherwise be too long.
  std::string offset{};
};

/// The multiples, in a `range` of non-zero span, of the round step nearest to span / `count`.
inline Ticks make_round_ticks(const Range& range, double count, bool whole_numbers = false) {
  constexpr std::int64_t max_multiple = 1'000'000;
  RoundStep step = find_round_step(range.half_span() / (std::max)(count, 2.0) * 2);
  if (whole_numbers && step.exponent < 0) step = {};
  const auto first = step.digit * std::llround(std::ceil(range.low / step.size()));
  const auto last = step.digit * std::llround(std::floor(range.high / step.size()));
  const std::int64_t base = std::abs(first) > max_multiple ? first / 100 * 100 : 0;
  const auto largest = (std::max)(std::abs(first - base), std::abs(last - base));
  const auto digits = static_cast<int>(std::to_string(largest).size());
  Ticks ticks;
  for (std::int64_t multiple = first; multiple <= last; multiple += step.digit) {
    ticks.values.push_back(static_cast<double>(multiple) * step.unit());
    ticks.labels.push_back(format_tick(multiple - base, step.exponent, digits));
  }
  if (base != 0) {
    ticks.offset = (base > 0 ? " - " : " + ") +
                   format_general(static_cast<double>(std::abs(base)) * step.unit(), 15);
  }
  return ticks;
}

}  // namespace mlr::detail::plot
