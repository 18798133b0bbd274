#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/number_format.hpp>
#include <mlr/core/text.hpp>
#include <mlr/diagnostics/conditions/advice.hpp>
#include <mlr/diagnostics/conditions/decision_rule.hpp>
#include <mlr/diagnostics/outlier_test.hpp>
#include <mlr/diagnostics/residuals/autocorrelation.hpp>
#include <mlr/diagnostics/residuals/curvature.hpp>
#include <mlr/diagnostics/residuals/heteroskedasticity.hpp>
#include <mlr/diagnostics/residuals/normality.hpp>

// The tests, effect sizes and findings of each condition.
namespace mlr::detail {

template <Scalar T>
std::string format_significant(T value, int digits) {
  return format_number(static_cast<double>(value), digits);
}

template <Scalar T>
std::string format_fixed(T value, int decimals) {
  return format_number(static_cast<double>(value), NumberFormat{.decimals = decimals});
}

template <Scalar T>
std::string format_percentage(T fraction) {
  return fraction < 0.001 ? "under 0.1%" : format_significant(100 * fraction, 2) + '%';
}

/// Sets the finding from the verdict. `violation` is a noun, and `problem` a sentence.
template <Scalar T>
void write_finding(BasicCondition<T>& condition, std::string_view violation,
                   std::string_view problem, std::string_view size) {
  if (condition.verdict == Verdict::problem) {
    condition.finding = concat({problem, ": ", size, "."});
  } else if (condition.verdict == Verdict::inconclusive) {
    condition.finding = concat({"Possible ", violation, ": ", size,
                                ". That is large, but the test cannot rule out chance."});
  } else if (condition.verdict == Verdict::minor) {
    condition.finding =
        concat({"The test detects ", violation, ", but too little to matter: ", size, "."});
  } else {
    condition.finding =
        concat({"No clear sign of ", violation, ": ", size, ", which could be chance."});
  }
}

/// Sets the advice. If the verdict is inconclusive, it first names the `plot` to inspect.
template <Scalar T>
void write_advice(BasicCondition<T>& condition, const char* plot, const std::string& advice) {
  condition.advice = condition.verdict == Verdict::problem
                         ? advice
                         : concat({"Act only if ", plot, " shows the same. ", advice});
}

template <Scalar T, Scalar Real = Working<T>>
BasicCondition<T> check_linearity(const BasicLinearModel<T>& model, std::span<const Real> residuals,
                                  std::span<const Real> fitted) {
  const Real unit_sigma =
      std::sqrt(static_cast<Real>(model.nobs()) / static_cast<Real>(model.df_residual()));
  Vector<Real> curve;
  const auto set_max_effect = [&](TestWithEffect<T>& effect) -> std::size_t {
    if (is_missing(effect.test.p_value)) return 0;
    Index row = 0;
    effect.max_effect = static_cast<T>(curve.cwiseAbs().maxCoeff(&row) / unit_sigma);
    return to_size(row);
  };
  TestWithEffect<T> reset = test_fitted_powers(model, residuals, fitted, &curve);
  std::size_t worst_row = set_max_effect(reset);
  PowerTest<T> power_test = test_predictor_powers(model, residuals, curve);
  const std::size_t worst_row_of_term = set_max_effect(power_test);

  BasicCondition<T> result = make_condition(reset, curvature_thresholds);
  if (apply_second_test(result, power_test, curvature_thresholds)) worst_row = worst_row_of_term;
  if (result.test.df1 == 0) {
    result.verdict = Verdict::ok;
    result.size = result.largest_departure = 0;
    result.finding = "Each group of rows has its own mean, so there is no line to get wrong.";
  }
  if (is_missing(result.test.p_value)) return result;

  std::string size =
      concat({"a curve explains ", format_percentage(result.size), " of the residual variation"});
  if (is_material_max_effect(result.largest_departure)) {
    size +=
        concat({", and is ", format_fixed(result.largest_departure, 1),
                " residual standard deviations from the fit at row ", model.row_name(worst_row)});
  }
  const bool term_is_curved =
      power_test.power && make_condition(power_test, curvature_thresholds).needs_attention();
  write_finding(result, "curvature",
                "The relationship is not straight" +
                    (term_is_curved ? " in " + power_test.power->predictor : ""),
                size);
  if (result.needs_attention()) {
    write_advice(result, "a residual plot",
                 advise_on_curvature(model, power_test.power, term_is_curved));
  }
  return result;
}

inline constexpr double min_reported_skewness = 0.5;

template <Scalar Real>
std::string describe_shape(const SampleMoments<Real>& shape) {
  if (std::abs(shape.skewness) >= min_reported_skewness) {
    return shape.skewness > 0 ? "are skewed to the right" : "are skewed to the left";
  }
  return shape.excess_kurtosis > 0 ? "have heavy tails" : "have short tails or several peaks";
}

template <Scalar T, Scalar Real = Working<T>>
BasicCondition<T> check_normality(const BasicLinearModel<T>& model, const Vector<Real>& residuals,
                                  const BasicOutlierTest<T>& outliers) {
  constexpr std::size_t rows_for_normal_estimates = 100;
  constexpr std::size_t max_named_outliers = 3;
  const int threads = model.options().threads;
  const Vector<Real> sample = sort_sample(center_sample(residuals), threads);
  const std::span<const Real> sorted = as_span(sample);
  const std::size_t n = sorted.size();
  TestWithEffect<T> effect{n <= max_shapiro_wilk_rows ? test_shapiro_wilk<T>(sorted)
                                                      : test_anderson_darling<T>(sorted, threads)};
  if (is_missing(effect.test.p_value)) return make_condition(effect, normality_thresholds);
  const std::vector<Real> scores = compute_normal_scores<Real>(n, threads);
  effect.effect_size = static_cast<T>(1 - compute_squared_correlation(sorted, scores));
  effect.max_effect = static_cast<T>((std::max)(-sorted.front(), sorted.back()) / scores[0] - 1);
  BasicCondition<T> result = make_condition(effect, normality_thresholds);
  if (outliers.significant) {
    const BasicOutlier<T>& worst = outliers.rows.front();
    effect.test = {.name = "Bonferroni outlier test",
                   .symbol = "t",
                   .statistic = worst.studentized,
                   .df1 = model.df_residual() - 1,
                   .p_value = worst.bonferroni};
    apply_second_test(result, effect, normality_thresholds);
  }

  const SampleMoments<Real> shape(sorted);
  write_finding(result, "non-normality", "The residuals " + describe_shape(shape),
                concat({"skewness ", format_fixed(shape.skewness, 2), ", excess kurtosis ",
                        format_fixed(shape.excess_kurtosis, 2)}));
  if (!result.needs_attention()) return result;
  if (outliers.significant && outliers.rows.size() <= max_named_outliers) {
    const BasicOutlier<T>& worst = outliers.rows.front();
    // t^2 / n is about its fraction of the RSS.
    if (worst.studentized * worst.studentized > static_cast<T>(n) / 20 ||
        result.size < normality_thresholds.material) {
      result.advice =
          concat({"Check row ", worst.name, " first: it is an outlier (studentized residual ",
                  format_significant(worst.studentized, 3), ")."});
      return result;
    }
  }
  write_advice(result, "the Q-Q plot",
               advise_on_shape(model, shape.skewness >= min_reported_skewness));
  if (n >= rows_for_normal_estimates) {
    result.advice += " With this many rows, prediction intervals suffer far more than tests do.";
  }
  return result;
}

/// A curve inflates the residuals of its worst rows, so if `is_curved` they are not assessed again.
template <Scalar T, Scalar Real = Working<T>>
BasicCondition<T> check_constant_variance(const BasicLinearModel<T>& model,
                                          std::span<const Real> residuals,
                                          std::span<const Real> fitted, bool is_curved) {
  Vector<Real> excess_variance;
  const auto add_max_effect = [&](TestWithEffect<T> effect) {
    if (is_curved) return effect;

    effect.max_effect = static_cast<T>(std::sqrt(1 + excess_variance.maxCoeff()) - 1);
    return effect;
  };
  BasicCondition<T> result =
      make_condition(add_max_effect(test_variance_on_columns(model, residuals, &excess_variance)),
                     variance_thresholds);
  apply_second_test(
      result, add_max_effect(test_variance_on_fitted(model, residuals, fitted, &excess_variance)),
      variance_thresholds);
  if (result.verdict == Verdict::untested) return result;

  std::string size = concat({"the standard deviation varies by ", format_percentage(result.size),
                             " with the predictors"});
  if (is_material_max_effect(result.largest_departure)) {
    size += concat(
        {", and reaches ", format_fixed(1 + result.largest_departure, 1), " times its average"});
  }
  write_finding(result, "uneven spread", "The residuals spread unevenly", size);
  if (!result.needs_attention()) return result;
  Real covariance = 0;
  for (std::size_t i = 0; i < fitted.size(); ++i) {
    covariance += fitted[i] * (residuals[i] * residuals[i] - 1);
  }
  write_advice(result, "the scale-location plot", advise_on_variance(model, covariance > 0));
  return result;
}

/// Durbin-Watson, in both directions. With many columns that is slow, so Breusch-Godfrey is used,
/// for positive correlation only: a factor of many levels induces a negative one by itself.
template <Scalar T, Scalar Real = Working<T>>
BasicCondition<T> test_row_order(const BasicLinearModel<T>& model,
                                 std::span<const Real> residuals) {
  constexpr std::size_t max_durbin_watson_columns = 500;
  if (Access::layout(model.spec()).raw_columns() > max_durbin_watson_columns) {
    const auto correlation = static_cast<T>(1 - compute_durbin_watson(residuals) / 2);
    BasicCondition<T> result = make_condition<T>(
        {test_breusch_godfrey(model, residuals, 1), correlation}, correlation_thresholds);
    if (correlation < 0 && result.verdict != Verdict::untested) result.verdict = Verdict::ok;
    return result;
  }
  const TestWithEffect<T> positive = test_durbin_watson(model, residuals);
  TestWithEffect<T> negative = positive;
  negative.test.name += ", for negative correlation";
  negative.test.p_value = 1 - positive.test.p_value;
  BasicCondition<T> second = make_condition(negative, correlation_thresholds, strict_level);
  if (is_more_severe(second.verdict, Verdict::ok) && positive.effect_size < 0) return second;
  return make_condition(positive, correlation_thresholds);
}

template <Scalar T, Scalar Real = Working<T>>
BasicCondition<T> check_independence(const BasicLinearModel<T>& model,
                                     std::span<const Real> residuals) {
  BasicCondition<T> result = test_row_order(model, residuals);
  if (result.verdict != Verdict::untested) {
    write_finding(result, "dependence", "Each residual depends on the one before",
                  "neighbouring rows have correlation " + format_fixed(result.size, 2));
  }
  result.finding += " Only row order can be tested; how the data were collected settles the rest.";
  if (result.needs_attention()) {
    write_advice(result, "the plot in row order", advise_on_dependence(model));
  }
  return result;
}

}  // namespace mlr::detail
