#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <numbers>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/diagnostics/limits.hpp>
#include <mlr/diagnostics/residuals/normality.hpp>
#include <mlr/diagnostics/residuals/row_values.hpp>

namespace mlr {
namespace detail {

/// Rescales values of mean square 1 to mean 0 and mean square 1. Empty if they are constant.
template <Scalar Real>
Vector<Real> center_sample(Vector<Real> unit_values) {
  if (unit_values.size() == 0) return {};
  const Real mean = compute_mean(as_span(unit_values));
  // Without an intercept the residuals may all be equal, and then only rounding would be left.
  if (1 - mean * mean < 1024 * epsilon<Real> || !standardize(unit_values, mean)) return {};
  return unit_values;
}

/// A bucket sort for values of mean 0 and variance 1: about 8 values for each bucket of [-4, 4].
template <Scalar Real>
Vector<Real> sort_sample(const Vector<Real>& sample, int threads) {
  constexpr Real max_magnitude = 4;
  const std::size_t bins = to_size(sample.size()) / 8 + 1;
  const auto last = static_cast<Real>(bins - 1);
  const auto get_bin = [density = last / (2 * max_magnitude), last](Real value) {
    return to_size(
        static_cast<Index>(std::clamp((value + max_magnitude) * density, Real{0}, last)));
  };
  std::vector<std::size_t> starts(bins + 1);
  for (const Real value : as_span(sample)) ++starts[get_bin(value)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Vector<Real> sorted = allocate_vector<Real>(to_size(sample.size()));
  Real* const out = sorted.data();
  for (const Real value : as_span(sample)) out[--starts[get_bin(value)]] = value;
  sum_in_parallel<Real>(bins, threads, [&](std::size_t b) {
    std::sort(out + starts[b], out + starts[b + 1]);
    return Real{0};
  });
  return sorted;
}

template <Scalar Real>
Real evaluate_polynomial(Real x, std::initializer_list<double> ascending) {
  return std::accumulate(std::rbegin(ascending), std::rend(ascending), Real{0},
                         [x](Real sum, double term) { return sum * x + term; });
}

/// Blom's scores m_i = Phi^-1((i - 3/8) / (n + 1/4)), the upper half from the largest inwards.
template <Scalar Real>
std::vector<Real> compute_normal_scores(std::size_t n, int threads) {
  std::vector<Real> scores(n / 2);
  sum_in_parallel<Real>(n / 2, threads, [&](std::size_t i) {
    return scores[i] =
               -normal_quantile((static_cast<Real>(i) + 0.625) / (static_cast<Real>(n) + 0.25));
  });
  return scores;
}

/// The sum of squares of the scores and their negatives.
template <Scalar Real>
Real sum_symmetric_squares(const std::vector<Real>& scores) {
  return 2 * std::inner_product(scores.begin(), scores.end(), scores.begin(), Real{0});
}

/// The squared correlation of a sorted, standardised sample with the scores and their negatives.
template <Scalar Real>
Real compute_squared_correlation(std::span<const Real> sorted, const std::vector<Real>& scores) {
  const std::size_t n = sorted.size();
  Real sum = 0;
  for (std::size_t i = 0; i < n / 2; ++i) sum += scores[i] * (sorted[n - 1 - i] - sorted[i]);
  return (std::min)(sum * sum / (sum_symmetric_squares(scores) * static_cast<Real>(n)), Real{1});
}

/// Royston's weights: a = m / |m|, with the outer one or two corrected by polynomials in n^(-1/2),
/// and the rest rescaled so that |a| = 1.
template <Scalar Real>
std::vector<Real> compute_shapiro_wilk_weights(std::size_t n) {
  std::vector<Real> weights = compute_normal_scores<Real>(n, 1);
  if (n == 3) return weights;
  Real sum_of_squares = sum_symmetric_squares(weights);
  const Real norm = std::sqrt(sum_of_squares);
  const Real u = 1 / std::sqrt(static_cast<Real>(n));
  const std::size_t corrected = n > 5 ? 2 : 1;
  Real remaining = 1;
  for (std::size_t i = 0; i < corrected; ++i) {
    sum_of_squares -= 2 * weights[i] * weights[i];
    weights[i] /= norm;
    weights[i] +=
        i == 0 ? evaluate_polynomial(u, {0, .221157, -.147981, -2.07119, 4.434685, -2.706056})
               : evaluate_polynomial(u, {0, .042981, -.293762, -1.752461, 5.682633, -3.582633});
    remaining -= 2 * weights[i] * weights[i];
  }
  for (std::size_t i = corrected; i < weights.size(); ++i)
    weights[i] *= std::sqrt(remaining / sum_of_squares);
  return weights;
}

/// Exact for n = 3. Otherwise Royston's normal approximation to log(1 - W), or below 12 rows to
/// -log(gamma - log(1 - W)).
template <Scalar Real>
Real shapiro_wilk_tail(Real w, Real n) {
  if (w >= 1) return 1;
  if (n == 3)
    return (std::max)(6 / std::numbers::pi_v<Real> * std::asin(std::sqrt(w)) - 2, Real{0});
  const Real y = std::log1p(-w);
  if (n >= 12) {
    const Real x = std::log(n);
    return normal_upper_tail((y - evaluate_polynomial(x, {-1.5861, -.31082, -.083751, .0038915})) /
                             std::exp(evaluate_polynomial(x, {-.4803, -.082676, .0030302})));
  }
  const Real distance = evaluate_polynomial(n, {-2.273, .459}) - y;
  if (distance <= 0) return 0;
  return normal_upper_tail(
      (-std::log(distance) - evaluate_polynomial(n, {.544, -.39978, .025054, -6.714e-4})) /
      std::exp(evaluate_polynomial(n, {1.3822, -.77857, .062767, -.0020322})));
}

template <Scalar T, Scalar Real>
BasicResidualTest<T> test_shapiro_wilk(std::span<const Real> sorted) {
  BasicResidualTest<T> test{"Shapiro-Wilk", "W"};
  if (sorted.size() < 3) return test;
  const Real w =
      compute_squared_correlation(sorted, compute_shapiro_wilk_weights<Real>(sorted.size()));
  test.statistic = static_cast<T>(w);
  test.p_value = static_cast<T>(shapiro_wilk_tail(w, static_cast<Real>(sorted.size())));
  return test;
}

/// The logarithms of the normal tails below and above z. Near underflow the smaller one uses the
/// asymptotic series phi(z) / |z| (1 - 1 / z^2 + 3 / z^4 - ...).
template <Scalar Real>
std::pair<Real, Real> log_normal_tails(Real z) {
  constexpr Real near_underflow = 35;
  const Real size = std::abs(z);
  const Real tail = normal_upper_tail(size);
  const Real smaller_tail =
      size < near_underflow
          ? std::log(tail)
          : std::log(evaluate_polynomial(1 / (z * z), {1, -1, 3, -15, 105}) / size) -
                (z * z + std::log(2 * std::numbers::pi_v<Real>)) / 2;
  const Real larger_tail = std::log(1 - tail);
  return z < 0 ? std::pair(smaller_tail, larger_tail) : std::pair(larger_tail, smaller_tail);
}

/// Stephens's curves for the modified statistic. They end at 10, where the last gives 3.7e-24.
template <Scalar Real>
Real anderson_darling_tail(Real a) {
  if (a < 0.2) return 1 - std::exp(evaluate_polynomial(a, {-13.436, 101.14, -223.73}));
  if (a < 0.34) return 1 - std::exp(evaluate_polynomial(a, {-8.318, 42.796, -59.938}));
  if (a < 0.6) return std::exp(evaluate_polynomial(a, {.9177, -4.279, -1.38}));
  return a < 10 ? std::exp(evaluate_polynomial(a, {1.2937, -5.709, .0186})) : Real{3.7e-24};
}

template <Scalar T, Scalar Real>
BasicResidualTest<T> test_anderson_darling(std::span<const Real> sorted, int threads) {
  BasicResidualTest<T> test{"Anderson-Darling", "A"};
  if (sorted.size() < 8) return test;
  const auto n = static_cast<Real>(sorted.size());
  const Real scale = std::sqrt((n - 1) / n);
  const Real a = sum_in_parallel<Real>(sorted.size(), threads, [&](std::size_t i) {
    const auto [below, above] = log_normal_tails(sorted[i] * scale);
    const Real weight = static_cast<Real>(2 * i + 1) / n;
    return -(1 + weight * below + (2 - weight) * above);
  });
  test.statistic = static_cast<T>(a);
  test.p_value =
      static_cast<T>(anderson_darling_tail(a * evaluate_polynomial(1 / n, {1, .75, 2.25})));
  return test;
}

template <Scalar Real>
struct SampleMoments {
  Real skewness = 0;
  Real excess_kurtosis = 0;

  explicit SampleMoments(std::span<const Real> sample) {
    for (const Real z : sample) {
      skewness += z * z * z;
      excess_kurtosis += z * z * z * z - 3;
    }
    skewness = quotient(skewness, static_cast<Real>(sample.size()));
    excess_kurtosis = quotient(excess_kurtosis, static_cast<Real>(sample.size()));
  }
};

template <Scalar T>
Vector<Working<T>> sort_residuals(const BasicLinearModel<T>& model) {
  return sort_sample(center_sample(compute_unit_residuals(model)), model.options().threads);
}

}  // namespace detail

template <Scalar T>
BasicResidualTest<T> shapiro_wilk(const BasicLinearModel<T>& model) {
  detail::require_at_most(detail::to_size(model.nobs()), "row count", max_shapiro_wilk_rows,
                          "max_shapiro_wilk_rows", "use anderson_darling");
  return detail::test_shapiro_wilk<T>(detail::as_span(detail::sort_residuals(model)));
}

template <Scalar T>
BasicResidualTest<T> anderson_darling(const BasicLinearModel<T>& model) {
  return detail::test_anderson_darling<T>(detail::as_span(detail::sort_residuals(model)),
                                          model.options().threads);
}

template <Scalar T>
BasicResidualTest<T> jarque_bera(const BasicLinearModel<T>& model) {
  using Real = Working<T>;
  const auto [skewness, kurtosis] = detail::SampleMoments<Real>(
      detail::as_span(detail::center_sample(detail::compute_unit_residuals(model))));
  const Real statistic =
      static_cast<Real>(model.nobs()) * (skewness * skewness / 6 + kurtosis * kurtosis / 24);
  return {.name = "Jarque-Bera",
          .symbol = "JB",
          .statistic = static_cast<T>(statistic),
          .df1 = 2,
          .p_value = static_cast<T>(detail::chi_squared_upper_tail(statistic, Real{2}))};
}

MLR_INSTANTIATE(DIAGNOSTICS, ResidualTest shapiro_wilk(const LinearModel&));
MLR_INSTANTIATE(DIAGNOSTICS, ResidualTest anderson_darling(const LinearModel&));
MLR_INSTANTIATE(DIAGNOSTICS, ResidualTest jarque_bera(const LinearModel&));

}  // namespace mlr
