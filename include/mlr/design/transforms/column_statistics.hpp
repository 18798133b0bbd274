#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <span>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/quantiles.hpp>
#include <mlr/design/transforms/row_kernels.hpp>
#include <mlr/design/transforms/training_rows.hpp>
#include <mlr/solver/numbers/double_word.hpp>

// The passes over rows from which transforms learn their constants.
namespace mlr::detail {

/// The sum of `local` over all processes.
template <Scalar T>
long double sum_over_processes(const TrainingRows<T>& training, long double local) {
  return training.pool != nullptr ? training.pool->pool_total(local) : local;
}

/// The sum of `term(i)` for i < `count`, in four partial sums, which is faster and more accurate.
template <Scalar Real, std::invocable<std::size_t> Term>
Real sum_terms(std::size_t count, Term term) {
  std::array<Real, 4> sums{};
  std::size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    sums = {sums[0] + term(i), sums[1] + term(i + 1), sums[2] + term(i + 2), sums[3] + term(i + 3)};
  }
  for (; i < count; ++i) sums[0] += term(i);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// The count is 0 if there are no values.
template <Scalar T>
MLR_NOINLINE ValueSummary<Working<T>> summarize_values(const TrainingRows<T>& training,
                                                       const Transform<Working<T>>& x) {
  using Real = Working<T>;
  ValueSummary<Real> sums;
  for_each_block(training, x, [&](std::span<const Real> values) {
    if (sums.count == 0) sums.shift = sums.lowest = sums.highest = values[0];
    const Real shift = sums.shift;
    Real lowest = sums.lowest;
    Real highest = sums.highest;
    const Real total = sum_terms<Real>(values.size(), [&](std::size_t i) {
      lowest = (std::min)(lowest, values[i]);
      highest = (std::max)(highest, values[i]);
      return opaque(values[i] - shift);
    });
    sums = {sums.count + values.size(), lowest, highest, shift, sums.total + total};
    return true;
  });
  if (training.pool != nullptr) sums = training.pool->pool_sums(sums);
  if (sums.count > 0)
    sums.mean = static_cast<Real>(sums.shift + sums.total / static_cast<long double>(sums.count));
  return sums;
}

/// sqrt(sum((x - center)^2) / (n - 1)): the standard deviation, if `center` is the mean.
template <Scalar T>
MLR_NOINLINE Working<T> compute_deviation(const TrainingRows<T>& training,
                                          const Transform<Working<T>>& x,
                                          const ValueSummary<Working<T>>& summary,
                                          Working<T> center) {
  using Real = Working<T>;
  const Real scale = summary.choose_scale(center);
  // Summed in double-word arithmetic, so that the last bit does not depend on how the rows are
  // split: it decides how each quotient of a column with a large mean is rounded.
  DoubleWord<Real> sum;
  for_each_block(training, x, [&](std::span<const Real> values) {
    Real hi = 0;
    Real lo = 0;
    for (const Real value : values) {
      const Real distance = opaque(value - center) * scale;
      two_sum<Portable<Real>>(hi, lo, opaque(distance * distance));
    }
    sum += DoubleWord<Real>(hi, lo);
    return true;
  });
  const long double total = sum_over_processes(training, static_cast<long double>(sum.hi) + sum.lo);
  return static_cast<Real>(std::sqrt(total / static_cast<long double>(summary.count - 1))) / scale;
}

template <Scalar Real>
MLR_NOINLINE void sort_distinct(std::vector<Real>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// Quantiles of the values of `x` in [lowest, highest], or none if there are no such values. This
/// is definition 7 of Hyndman and Fan (1996), R's default; QuantilePosition has the equations.
template <Scalar T>
MLR_NOINLINE std::vector<Working<T>> compute_quantiles(const TrainingRows<T>& training,
                                                       const Transform<Working<T>>& x,
                                                       std::span<const Working<T>> probabilities,
                                                       Working<T> lowest, Working<T> highest) {
  using Real = Working<T>;
  if (training.pool != nullptr)
    return training.pool->quantiles(training, x, probabilities, lowest, highest);
  std::vector<Real> values;
  values.reserve(training.rows->size());
  for_each_block(training, x, [&values, lowest, highest](std::span<const Real> block) {
    for (const Real value : block) {
      if (value >= lowest && value <= highest) values.push_back(value);
    }
    return true;
  });
  constexpr std::size_t max_selections = 16;  // Above it, one sort is faster.
  const bool is_sorted = probabilities.size() > max_selections;
  if (is_sorted) std::sort(values.begin(), values.end());
  std::vector<Real> results(values.empty() ? 0 : probabilities.size());
  auto partition = values.begin();  // No earlier value exceeds one from here on.
  for (std::size_t i = 0; i < results.size(); ++i) {
    const QuantilePosition<Real> position(values.size(), probabilities[i]);
    const auto lower = values.begin() + static_cast<std::ptrdiff_t>(position.below);
    if (!is_sorted)
      std::nth_element(lower >= partition ? partition : values.begin(), lower, values.end());
    partition = lower;
    Real upper = *lower;
    if (position.fraction > 0)
      upper = is_sorted ? lower[1] : *std::min_element(lower + 1, values.end());
    results[i] = position.interpolate(*lower, upper);
  }
  return results;
}

/// Merges `additions` into the sorted, distinct `values`, and returns `values`.
template <Scalar Real>
MLR_NOINLINE const std::vector<Real>& add_distinct(std::vector<Real>& values,
                                                   const std::vector<Real>& additions) {
  for (const Real value : additions) values.push_back(value);
  sort_distinct(values);
  return values;
}

/// The distinct values in ascending order. The search may stop once there are more than
/// `max_count`.
template <Scalar T>
MLR_NOINLINE std::vector<Working<T>> find_distinct_values(const TrainingRows<T>& training,
                                                          const Transform<Working<T>>& x,
                                                          std::size_t max_count) {
  using Real = Working<T>;
  std::vector<Real> values;  // The first `known` are sorted and distinct.
  std::size_t known = 0;
  for_each_block(training, x, [&](std::span<const Real> block) {
    for (const Real value : block) {
      if (find_sorted<Real>({values.data(), known}, value) == known) values.push_back(value);
    }
    if (values.size() <= 2 * known) return true;
    sort_distinct(values);
    known = values.size();
    return known <= max_count;
  });
  sort_distinct(values);
  if (training.pool != nullptr) return training.pool->pool_distinct(values);
  return values;
}

MLR_INSTANTIATE(TRANSFORMS, ValueSummary<double> summarize_values(const TrainingRows<double>&,
                                                                  const Transform<double>&));
MLR_INSTANTIATE(TRANSFORMS, void sort_distinct(std::vector<double>&));

}  // namespace mlr::detail
