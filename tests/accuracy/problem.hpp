#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <numbers>
#include <random>
#include <sstream>
#include <string>

#include <mlr/core/matrix.hpp>

namespace mlr::test::accuracy {

/// Ways of laying values out that defeat sampling, or keep rounding errors from averaging out.
enum class Pattern { random, sorted, periodic, integer, two_values, outlier, step, heavy_tails };

enum class Weighting { none, mild, extreme, constant, one_row };

struct Shape {
  Index rows = 100;
  Index columns = 4;  ///< With the constant, but without the factor.
  Index levels = 0;   ///< Of a factor whose dummies come last.
};

struct ProblemSpec {
  Shape shape{};
  std::uint64_t seed = 1;
  double condition = 1;    ///< The columns are a common one, plus their own parts divided by this.
  double scale = 1;        ///< Of every other column. The rest are divided by it.
  double mean = 0;         ///< Of the columns, in units of their spread.
  double noise = 1;        ///< Relative to the signal.
  double first_slope = 1;  ///< If it is small, the noise is kept from disturbing it.
  Pattern pattern = Pattern::random;
  Weighting weighting = Weighting::none;

  std::string to_string() const {
    std::ostringstream out;
    out.precision(3);
    out << shape.rows << " x " << shape.columns << " + " << shape.levels << ", seed " << seed
        << ", condition " << condition << ", scale " << scale << ", mean " << mean << ", noise "
        << noise << ", slope " << first_slope << ", pattern " << static_cast<int>(pattern)
        << ", weighting " << static_cast<int>(weighting);
    return out.str();
  }
};

/// The standard's distributions differ between libraries.
class RandomSource {
 public:
  explicit RandomSource(std::uint64_t seed) : engine_(seed) {}

  double uniform() { return (static_cast<double>(engine_() >> 11) + 0.5) * 0x1p-53; }
  double centred() { return 2 * uniform() - 1; }
  int below(int count) { return static_cast<int>(uniform() * count); }
  double draw_power_of_ten(double min_exponent, double max_exponent) {
    return std::pow(10, min_exponent + (max_exponent - min_exponent) * uniform());
  }

 private:
  std::mt19937_64 engine_;
};

/// Each source of difficulty is often absent and often mild, since the error estimate is at risk
/// only where it accepts working precision.
template <Scalar T>
ProblemSpec draw_problem_spec(const Shape& shape, std::uint64_t seed) {
  constexpr bool narrow = std::same_as<T, float>;
  constexpr double digits = narrow ? 7 : 15;
  RandomSource random(~seed);
  const auto severity = [&](double max_exponent) {
    const int kind = random.below(4);
    return kind < 2 ? 1 : random.draw_power_of_ten(0, kind == 2 ? 2.5 : max_exponent);
  };
  ProblemSpec spec{shape, seed};
  spec.condition = severity(digits);
  spec.scale = severity(narrow ? 20 : 200);
  spec.mean = severity(digits - 2) - 1;
  spec.noise = random.below(4) == 0 ? severity(8) : 1 / severity(digits);
  spec.first_slope = 1 / severity(10);
  spec.pattern = static_cast<Pattern>(random.below(8));
  if (random.below(2) == 0) spec.weighting = static_cast<Weighting>(1 + random.below(4));
  return spec;
}

inline Vector<double> draw_column(Pattern pattern, Index rows, RandomSource& random) {
  const int period = 7 + random.below(26);
  const double unit = 0.1 + random.uniform();
  const Index outlier_row = rows / 3 + random.below(static_cast<int>(rows / 8));
  Vector<double> values(rows);
  for (Index i = 0; i < rows; ++i) {
    double& value = values[i] = random.centred();
    if (pattern == Pattern::periodic && i >= period) value = values[i - period];
    if (pattern == Pattern::integer) value = std::round(8 * value);
    if (pattern == Pattern::two_values) value = value > 0.8 ? unit + 1 : unit;
    if (pattern == Pattern::outlier && i == outlier_row) value *= random.draw_power_of_ten(1, 8);
    if (pattern == Pattern::step && i > 9 && i < outlier_row) value += 30 * unit;
    if (pattern == Pattern::heavy_tails) value = std::tan(value * std::numbers::pi / 2);
  }
  if (pattern == Pattern::sorted) std::sort(values.data(), values.data() + rows);
  return values;
}

inline double draw_weight(Weighting weighting, bool is_outlier_row, RandomSource& random) {
  if (weighting == Weighting::mild) return 0.5 + random.uniform();
  if (weighting == Weighting::extreme) return random.draw_power_of_ten(-10, 10);
  if (weighting == Weighting::one_row && is_outlier_row) return random.draw_power_of_ten(2, 14);
  return weighting == Weighting::none ? 1 : 0.1;
}

template <Scalar T>
struct Problem {
  ProblemSpec spec;
  Matrix<T> x;  ///< The constant, the numbers, and then the dummies.
  Vector<T> y;
  Vector<T> weights;

  Index level(Index row) const { return row / 2 % spec.shape.levels; }
  bool weighted() const { return spec.weighting != Weighting::none; }

  explicit Problem(const ProblemSpec& initial) : spec(initial) {
    const auto [rows, columns, levels] = spec.shape;
    RandomSource random(spec.seed);
    x.setZero(rows, columns + std::max<Index>(levels - 1, 0));
    y.resize(rows);
    weights.resize(rows);
    // Rows that come in pairs with opposite noise leave the coefficients at their true values.
    const bool paired = spec.first_slope < 1;
    const auto origin = [&](Index i) { return paired ? i - i % 2 : i; };
    const Vector<double> common = draw_column(spec.pattern, rows, random);
    Vector<double> signal = Vector<double>::Ones(rows);
    for (Index j = 1; j < columns; ++j) {
      const Vector<double> own = draw_column(spec.pattern, rows, random);
      const double slope = j == 1 ? spec.first_slope : 1 + random.uniform();
      const double scale = j % 2 == 0 ? 1 / spec.scale : spec.scale;
      for (Index i = 0; i < rows; ++i) {
        const double value = spec.mean + common[origin(i)] + own[origin(i)] / spec.condition;
        x(i, j) = static_cast<T>(value * scale);
        signal[i] += slope * value;
      }
    }
    const Vector<double> noise = draw_column(spec.pattern, rows, random);
    for (Index i = 0; i < rows; ++i) {
      x(i, 0) = 1;
      if (levels > 0 && level(i) > 0) {
        x(i, columns + level(i) - 1) = 1;
        signal[i] += static_cast<double>(1 + level(i) % 5);
      }
      const bool is_copy = origin(i) != i;
      y[i] = static_cast<T>(signal[i] + (is_copy ? -1 : 1) * spec.noise * noise[origin(i)]);
      weights[i] = is_copy ? weights[i - 1]
                           : static_cast<T>(draw_weight(spec.weighting, i == rows / 6 * 2, random));
    }
  }
};

}  // namespace mlr::test::accuracy
