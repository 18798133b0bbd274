#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/core/scalar.hpp>

namespace mlr::detail {

/// The values at indices `rank` and `rank + 1` (or `rank` again, at the end) of the sorted order.
template <Scalar Real>
std::array<Real, 2> select_adjacent_ranks(std::vector<Real>& values, std::size_t rank) {
  const auto at = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(values.begin(), at, values.end());
  return {*at, at + 1 == values.end() ? *at : *std::min_element(at + 1, values.end())};
}

/// The same without reordering the values. A sample brackets the rank, so that one pass without
/// branches leaves only a small fraction of a long vector to select from (Floyd and Rivest 1975,
/// "Expected time bounds for selection").
template <Scalar Real>
std::array<Real, 2> order_statistics(std::span<const Real> values, std::size_t rank) {
  constexpr std::size_t min_sampled_size = 2048;
  const std::size_t n = values.size();
  assert(rank < n);
  std::vector<Real> candidates;
  if (n >= min_sampled_size) {
    const std::size_t sample_size = std::clamp<std::size_t>(n / 64, 256, 4096);
    // Over four standard deviations of a rank in the sample.
    const auto margin = static_cast<std::size_t>(2.2 * std::sqrt(static_cast<double>(sample_size)));
    candidates.resize(sample_size);
    for (std::size_t i = 0; i < sample_size; ++i) candidates[i] = values[i * n / sample_size];
    const std::size_t centre = std::clamp(rank * sample_size / n, margin, sample_size - 1 - margin);
    const Real low = select_adjacent_ranks(candidates, centre - margin)[0];
    const Real high = select_adjacent_ranks(candidates, centre + margin)[0];
    candidates.resize(n * 3 * margin / sample_size);
    std::size_t below = 0;
    std::size_t count = 0;
    std::size_t i = 0;
    for (; i < n && count < candidates.size(); ++i) {
      const Real value = values[i];
      candidates[count] = value;
      const auto is_below = static_cast<std::size_t>(value < low);
      below += is_below;
      count += static_cast<std::size_t>(value <= high) - is_below;
    }
    if (i == n && rank >= below && rank + 1 < below + count) {
      return order_statistics<Real>({candidates.data(), count}, rank - below);
    }
  }
  candidates.assign(values.begin(), values.end());
  return select_adjacent_ranks(candidates, rank);
}

/// The position of a type 7 quantile, R's default, among `count` sorted values x_1, ..., x_count:
///   h = 1 + (count - 1) p,  Q(p) = (1 - f) x_floor(h) + f x_(floor(h) + 1),  f = h - floor(h).
/// Hyndman and Fan (1996), "Sample quantiles in statistical packages".
template <Scalar Real>
struct QuantilePosition {
  std::size_t below = 0;  ///< The index of x_floor(h), from 0.
  Real fraction = 0;      ///< f.

  QuantilePosition(std::size_t count, Real probability) {
    const Real rank = 1 + opaque(static_cast<Real>(count - 1) * probability);
    below = static_cast<std::size_t>(rank) - 1;
    fraction = rank - std::floor(rank);
  }

  Real interpolate(Real low, Real high) const {
    return low == high ? low : opaque((1 - fraction) * low) + opaque(fraction * high);
  }
};

/// R's default (type 7) quantile of at least one value, of which none is NaN.
template <Scalar Real>
Real quantile(std::span<const Real> values, double probability) {
  const Eigen::Map<const Vector<Real>> all(values.data(), to_index(values.size()));
  if (probability <= 0) return all.minCoeff();
  if (probability >= 1) return all.maxCoeff();
  const QuantilePosition<Working<Real>> position(values.size(), probability);
  const auto [lower, upper] = order_statistics(values, position.below);
  return position.fraction == 0 ? lower : static_cast<Real>(position.interpolate(lower, upper));
}

MLR_INSTANTIATE(DATA, std::array<double, 2> order_statistics(std::span<const double>, std::size_t));
MLR_INSTANTIATE(DATA, double quantile(std::span<const double>, double));

}  // namespace mlr::detail
