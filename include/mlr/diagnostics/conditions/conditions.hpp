#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/data/data_frame.hpp>
#include <mlr/diagnostics/residuals/residual_test.hpp>

// What check_conditions finds, as data.
namespace mlr {

enum class Verdict {
  ok,            ///< Not significant, and the estimated effect is not large.
  minor,         ///< Significant, but the effect is too small to matter.
  problem,       ///< Significant, and the effect is large enough to matter.
  untested,      ///< This model leaves nothing to test.
  inconclusive,  ///< The estimated effect is large, but not significant.
};

inline std::string_view to_string(Verdict verdict) {
  constexpr std::array<std::string_view, 5> names{"ok", "minor", "problem", "untested",
                                                  "inconclusive"};
  return names.at(static_cast<std::size_t>(verdict));
}

template <Scalar T>
struct BasicCondition {
  std::string name{};  ///< Such as "Linearity".
  Verdict verdict = Verdict::untested;
  BasicResidualTest<T> test{};
  T size = missing<T>;    ///< The effect size, which does not grow with the rows.
  std::string finding{};  ///< The verdict and the size, in plain words.
  std::string advice{};   ///< What to try next. Empty unless a problem, or inconclusive.
  /// The largest effect in any row: the curve's distance from the fit, in residual standard
  /// deviations; or the fraction by which the local standard deviation, or the most extreme
  /// residual, exceeds its expected value. NaN where it is not assessed.
  T largest_departure = missing<T>;

  /// Whether the verdict is `problem` or `inconclusive`.
  bool needs_attention() const;
};

template <Scalar T>
struct BasicInfluentialRow {
  std::size_t row = 0;  ///< Its index in the frame.
  std::string name{};   ///< Its name there, or else its number counting from 1.
  T cooks_distance = missing<T>;
  T leverage = missing<T>;
  T studentized = missing<T>;
};

template <Scalar T>
struct BasicConditions {
  std::string formula{};
  Index nobs = 0;
  BasicCondition<T> linearity{};
  BasicCondition<T> normality{};
  BasicCondition<T> constant_variance{};
  BasicCondition<T> independence{};
  std::vector<BasicInfluentialRow<T>> influential{};  ///< The most influential first.
  std::vector<std::string> collinear{};               ///< The labels of terms.
  /// If the model has only factors, the number of distinct fitted values; otherwise 0.
  std::size_t vertical_lines = 0;
  /// Sentences on influential rows, collinear terms and vertical lines, where there are any.
  std::vector<std::string> notes{};

  std::vector<BasicCondition<T>> all() const;

  /// Whether none of the four verdicts is `problem`.
  bool ok() const;

  /// Whether any of the four verdicts is `problem` or `inconclusive`.
  bool needs_attention() const;

  /// One row for each condition.
  BasicDataFrame<T> to_frame() const;
};

using Condition = BasicCondition<double>;
using InfluentialRow = BasicInfluentialRow<double>;
using Conditions = BasicConditions<double>;

}  // namespace mlr

#include <mlr/diagnostics/conditions/impl/conditions.hpp>
