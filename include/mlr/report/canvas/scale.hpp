#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include <mlr/core/scalar.hpp>

namespace mlr::detail::plot {

using Values = std::span<const double>;

/// The extent of some finite numbers. It starts empty.
struct Range {
  double low = (std::numeric_limits<double>::max)();
  double high = std::numeric_limits<double>::lowest();

  /// Halved, because high - low may overflow.
  double half_span() const { return opaque(high / 2) - opaque(low / 2); }
  double magnitude() const { return (std::max)(std::abs(low), std::abs(high)); }
  double at(double fraction) const { return (1 - fraction) * low + fraction * high; }

  Range extend(double value) const {
    return is_finite(value) ? Range{(std::min)(low, value), (std::max)(high, value)} : *this;
  }

  Range extend(Values values) const {
    Range wider = *this;
    for (const double value : values) wider = wider.extend(value);
    return wider;
  }

  /// Wider at each end by a fraction of its span. An empty or constant range gets a non-zero span.
  Range pad(double fraction) const {
    constexpr double min_magnitude = 1e-300;
    constexpr double largest = (std::numeric_limits<double>::max)();
    if (low > high || magnitude() < min_magnitude) return {-1, 1};
    const bool constant = half_span() <= (std::max)(1e-14 * magnitude(), min_magnitude / 100);
    const double margin = constant ? magnitude() / 10 : 2 * fraction * half_span();
    return {(std::max)(low, margin - largest) - margin,
            (std::min)(high, largest - margin) + margin};
  }
};

inline Range find_range(Values values) { return Range{}.extend(values); }

/// Maps a range of non-zero span linearly to the positions from `start` to `end`.
struct Scale {
  Range range{0, 1};
  double start = 0;
  double end = 1;

  /// `value` must be finite. Far outside the range, it is clamped to an invisible position.
  double operator()(double value) const {
    constexpr double max_fraction = 1000;
    const double fraction = quotient(value / 2 - range.low / 2, range.half_span());
    return start + (end - start) * std::clamp(fraction, -max_fraction, max_fraction);
  }
};

}  // namespace mlr::detail::plot
