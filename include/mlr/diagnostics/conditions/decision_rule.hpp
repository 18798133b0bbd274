#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <mlr/diagnostics/conditions/conditions.hpp>
#include <mlr/diagnostics/residuals/auxiliary.hpp>

// From a p-value and an effect size to a verdict:
//
//                     below material   material   large
//   significant       minor            problem    problem
//   not significant   ok               ok         inconclusive
namespace mlr::detail {

inline constexpr double condition_level = 0.05;
/// For evidence beyond a condition's first test and mean effect size, so that it adds few false
/// alarms.
inline constexpr double strict_level = 0.002;

struct EffectThresholds {
  double material = 0;  ///< Moves a standard error or an interval by roughly a tenth.
  double large = 0;     ///< Is visible in a plot, whatever the p-value.
};

inline constexpr EffectThresholds curvature_thresholds{.material = 0.02, .large = 0.25};
inline constexpr EffectThresholds normality_thresholds{.material = 0.02, .large = 0.1};
inline constexpr EffectThresholds variance_thresholds{.material = 0.1, .large = 0.3};
inline constexpr EffectThresholds correlation_thresholds{.material = 0.1, .large = 0.3};
/// For `max_effect`. A mean over all rows dilutes an effect that is confined to a few of them.
inline constexpr EffectThresholds max_effect_thresholds{.material = 1, .large = 2};

template <Scalar T>
bool is_material_max_effect(T max_effect) {
  return !is_missing(max_effect) && max_effect >= max_effect_thresholds.material;
}

template <Scalar T>
Verdict decide_verdict(const TestWithEffect<T>& result, EffectThresholds thresholds, double level) {
  const T p_value = result.test.p_value;
  if (is_missing(p_value)) return Verdict::untested;
  const T size = std::abs(result.effect_size);
  const bool has_max_effect = is_material_max_effect(result.max_effect);
  if (p_value >= level) {
    const bool large = size >= thresholds.large ||
                       (has_max_effect && result.max_effect >= max_effect_thresholds.large);
    return large ? Verdict::inconclusive : Verdict::ok;
  }
  if (size >= thresholds.material) return Verdict::problem;
  if (!has_max_effect) return Verdict::minor;
  // One noisy row of high leverage reaches `condition_level` as often as the level says.
  return p_value < strict_level ? Verdict::problem : Verdict::inconclusive;
}

template <Scalar T>
BasicCondition<T> make_condition(const TestWithEffect<T>& result, EffectThresholds thresholds,
                                 double level = condition_level) {
  return {.verdict = decide_verdict(result, thresholds, level),
          .test = result.test,
          .size = result.effect_size,
          .finding = "The model leaves too little to test.",
          .largest_departure = result.max_effect};
}

inline bool is_more_severe(Verdict verdict, Verdict other) {
  static constexpr std::array ascending{Verdict::untested, Verdict::ok, Verdict::minor,
                                        Verdict::inconclusive, Verdict::problem};
  return std::ranges::find(ascending, verdict) > std::ranges::find(ascending, other);
}

/// Replaces `condition` if a second test, which covers what the first cannot detect, gives a more
/// severe verdict. Returns whether it did.
template <Scalar T>
bool apply_second_test(BasicCondition<T>& condition, const TestWithEffect<T>& second,
                       EffectThresholds thresholds) {
  const double level = condition.verdict == Verdict::untested ? condition_level : strict_level;
  const BasicCondition<T> candidate = make_condition(second, thresholds, level);
  if (!is_more_severe(candidate.verdict, condition.verdict)) return false;
  condition = candidate;
  return true;
}

}  // namespace mlr::detail
