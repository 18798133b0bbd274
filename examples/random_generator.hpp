#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

/// Seeded draws for the examples that simulate their data. The standard's own distributions differ
/// between libraries, which would change the examples' conclusions.
class RandomGenerator {
 public:
  explicit RandomGenerator(std::uint64_t seed) : engine_(seed) {}

  double uniform(double low, double high) {
    return low + (high - low) * (static_cast<double>(engine_() >> 12U) + 0.5) * 0x1p-52;
  }

  /// An integer from `low` to `high`, inclusive.
  double uniform_integer(int low, int high) { return std::floor(uniform(low, high + 1)); }

  bool bernoulli(double probability) { return uniform(0, 1) < probability; }

  /// Mean 0, by the Box-Muller transform.
  double normal(double standard_deviation) {
    const double radius = std::sqrt(-2 * std::log(uniform(0, 1)));
    return standard_deviation * radius * std::cos(uniform(0, 2 * std::numbers::pi));
  }

 private:
  std::mt19937_64 engine_;
};
