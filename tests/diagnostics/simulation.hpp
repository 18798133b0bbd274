#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <random>
#include <utility>
#include <vector>

#include <mlr/diagnostics.hpp>

// Seeded data sets for y ~ x + z, and how often each verdict is given on them.
namespace mlr::test {

/// How far simulated data depart from each condition.
struct Violation {
  double curve = 0;                ///< In the predictor that carries the trend.
  double skew = 0;                 ///< The errors are log-normal with this log-scale deviation.
  double log_scale_slope = 0;      ///< The slope of the log of the errors' deviation.
  double correlation = 0;          ///< Of neighbouring errors.
  double secondary_curve = 0;      ///< In a predictor without a trend.
  double log_scale_curvature = 0;  ///< The errors grow at both ends.
  /// The first rows have high leverage: x, or z if `outlying_in_z`, lies between 8 and 12.
  std::size_t outlying_rows = 0;
  bool outlying_in_z = false;
  double outlying_shift = 0;  ///< Added to the response of those rows.
  double outlying_scale = 1;  ///< Multiplies their errors.
  bool log_normal_predictors = false;
};

inline Conditions simulate_conditions(std::size_t n, const Violation& violation,
                                      std::mt19937_64& random) {
  // The standard's distributions differ between libraries.
  const auto uniform = [&] { return (static_cast<double>(random() >> 11U) + 0.5) * 0x1p-53; };
  const auto draw_normal = [&] {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  };
  const auto draw_predictor = [&] {
    return violation.log_normal_predictors ? std::exp(draw_normal()) : 4 * uniform() - 2;
  };
  std::vector<double> x(n);
  std::vector<double> z(n);
  std::vector<double> y(n);
  double error = 0;
  for (std::size_t i = 0; i < n; ++i) {
    x[i] = draw_predictor();
    z[i] = draw_predictor();
    const bool outlying = i < violation.outlying_rows;
    if (outlying) (violation.outlying_in_z ? z[i] : x[i]) += 10;
    const double a = x[i];
    const double b = z[i];
    const double normal = draw_normal();
    error = violation.correlation * error +
            (violation.skew > 0 ? std::expm1(violation.skew * normal) / violation.skew : normal);
    y[i] = 1 + 2 * a + violation.curve * a * a + violation.secondary_curve * b * b +
           error * std::exp(violation.log_scale_slope * a + violation.log_scale_curvature * a * a);
    if (outlying) y[i] += violation.outlying_shift + (violation.outlying_scale - 1) * error;
  }
  DataFrame data;
  data.add("x", std::move(x)).add("z", std::move(z)).add("y", std::move(y));
  return check_conditions(lm("y ~ x + z", data));
}

struct VerdictRates {
  double problem = 0;
  double inconclusive = 0;
};

/// For each condition, in the order of `Conditions::all`.
inline std::array<VerdictRates, 4> simulate_rates(std::size_t n, const Violation& violation,
                                                  int set_count) {
  std::mt19937_64 random(n);
  std::array<VerdictRates, 4> rates{};
  for (int set = 0; set < set_count; ++set) {
    const std::vector<Condition> all = simulate_conditions(n, violation, random).all();
    for (std::size_t c = 0; c < rates.size(); ++c) {
      if (all[c].verdict == Verdict::problem) ++rates[c].problem;
      if (to_string(all[c].verdict) == "inconclusive") ++rates[c].inconclusive;
    }
  }
  for (VerdictRates& rate : rates) rate = {rate.problem / set_count, rate.inconclusive / set_count};
  return rates;
}

}  // namespace mlr::test
