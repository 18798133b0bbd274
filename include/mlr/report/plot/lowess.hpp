#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <mlr/core/quantiles.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/report/canvas/geometry.hpp>

// Lowess (Cleveland 1979, Robust locally weighted regression and smoothing scatterplots), with R's
// default settings. The fit at x is that of a weighted least-squares line through the nearest 2n/3
// points, of which the farthest is at distance h. Point i has the weight
//
//     r_i (1 - |(x_i - x) / h|^3)^3.
//
// The robustness weights r_i start at 1. Three further passes set them from the residuals e_i:
//
//     r_i = max(0, 1 - (e_i / (6 median |e|))^2)^2.
namespace mlr::detail::plot {

/// A sample of this size puts the curve within a few hundredths of a standard deviation.
inline constexpr std::size_t max_smoothed_points = 10'000;

/// The local line at point `at`, from the points within `bandwidth`, of which `left` is the first.
inline double fit_local_line(std::span<const Point> points, std::span<const double> weights,
                             std::size_t at, std::size_t left, double bandwidth) {
  constexpr double min_std_deviation = 1e-3;  // Below this, a slope would be mostly noise.
  const double inverse_bandwidth = bandwidth > 0 ? 1 / bandwidth : 0;
  double total = 0;
  Point sum;
  Point sum_times_x;
  for (std::size_t i = left; i < points.size() && points[i].x - points[at].x <= bandwidth; ++i) {
    const double x = points[i].x - points[at].x;
    const double distance = std::abs(x) * inverse_bandwidth;
    const double kernel = (std::max)(0.0, 1 - distance * distance * distance);
    const double weight = kernel * kernel * kernel * weights[i];
    total += weight;
    sum = {sum.x + weight * x, sum.y + weight * points[i].y};
    sum_times_x = {sum_times_x.x + weight * x * x, sum_times_x.y + weight * x * points[i].y};
  }
  if (total <= epsilon<double>) return points[at].y;
  const Point mean{sum.x / total, sum.y / total};
  const double variance = sum_times_x.x / total - mean.x * mean.x;
  if (variance <= min_std_deviation * min_std_deviation) return mean.y;
  return mean.y - mean.x * (sum_times_x.y / total - mean.x * mean.y) / variance;
}

/// Fits a line at points about a hundredth of the range apart, and interpolates between them.
inline std::vector<double> smooth_once(std::span<const Point> points,
                                       std::span<const double> weights) {
  constexpr double gap = 0.01;
  const std::size_t n = points.size();
  const std::size_t neighbours = (std::min)(n, std::max<std::size_t>(2, 2 * n / 3));
  std::vector<double> fit(n);
  std::size_t left = 0;
  std::size_t done = 0;
  for (std::size_t at = 0; done < n;) {
    const double x = points[at].x;
    while (left + neighbours < n && x - points[left].x > points[left + neighbours].x - x) ++left;
    const double bandwidth = (std::max)(x - points[left].x, points[left + neighbours - 1].x - x);
    const double value = fit_local_line(points, weights, at, left, bandwidth);
    for (std::size_t i = done; i < at; ++i) {
      const double fraction = (points[i].x - points[done - 1].x) / (x - points[done - 1].x);
      fit[i] = fraction * value + (1 - fraction) * fit[done - 1];
    }
    for (done = at; done < n && points[done].x == x; ++done) fit[done] = value;
    at = done;
    while (at + 1 < n && points[at + 1].x <= x + gap) ++at;
  }
  return fit;
}

/// The fit at each of `points`, which are sorted by x, and whose x and y both span at most 1.
inline std::vector<double> smooth_robustly(std::span<const Point> points) {
  constexpr int robust_passes = 3;
  std::vector<double> weights(points.size(), 1);
  std::vector<double> residuals(points.size());
  for (int pass = 0;; ++pass) {
    std::vector<double> fit = smooth_once(points, weights);
    if (pass == robust_passes) return fit;
    for (std::size_t i = 0; i < fit.size(); ++i) residuals[i] = std::abs(points[i].y - fit[i]);
    const double limit = 6 * quantile<double>(residuals, 0.5);
    if (limit < 1e-9) return fit;  // Most points already lie on the curve.
    for (std::size_t i = 0; i < fit.size(); ++i) {
      const double kernel = (std::max)(0.0, 1 - residuals[i] / limit * (residuals[i] / limit));
      weights[i] = kernel * kernel;
    }
  }
}

/// The finite points of a stratified sample: one row from each of up to `max_smoothed_points`
/// blocks.
inline std::vector<Point> sample_points(std::span<const double> x, std::span<const double> y) {
  const std::size_t block_count = (std::min)(x.size(), max_smoothed_points);
  std::vector<Point> points;
  std::uint64_t state = 0;  // A fixed stride could alias a periodic pattern in the rows.
  for (std::size_t block = 0; block < block_count; ++block) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    const auto start = [&](std::uint64_t k) { return k * x.size() / block_count; };
    const std::size_t i = start(block) + (state >> 33U) % (start(block + 1) - start(block));
    if (is_finite(x[i]) && is_finite(y[i])) points.push_back({x[i], y[i]});
  }
  return points;
}

/// The smooth curve of y on x, in order of x. It is empty unless x varies.
inline std::vector<Point> lowess(std::span<const double> x, std::span<const double> y) {
  std::vector<Point> curve = sample_points(x, y);
  std::ranges::sort(curve, {}, &Point::x);
  if (curve.empty() || curve.front().x == curve.back().x) return {};
  const auto [lowest, highest] = std::ranges::minmax(curve, {}, &Point::y);
  const Point origin{curve.front().x, lowest.y};
  const Point span{curve.back().x - origin.x, highest.y > lowest.y ? highest.y - lowest.y : 1};
  std::vector<Point> normalized = curve;
  for (Point& p : normalized)
    p = {quotient(p.x - origin.x, span.x), quotient(p.y - origin.y, span.y)};
  if (!is_finite(span.x) || !is_finite(span.y)) return {};
  const std::vector<double> fit = smooth_robustly(normalized);
  for (std::size_t i = 0; i < curve.size(); ++i) curve[i].y = origin.y + span.y * fit[i];
  return curve;
}

}  // namespace mlr::detail::plot
