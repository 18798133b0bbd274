// How many subjects does a trial need? Simulates a treatment effect beside a covariate, and counts
// how often the effect is significant and how often its 95% interval covers the true value.

#include <cmath>
#include <cstdio>
#include <random>

#include <mlr/ols.hpp>

namespace {

constexpr int trial_count = 20'000;
constexpr double effect = 0.5;

struct Rates {
  double power = 0;
  double coverage = 0;
};

Rates simulate_trials(Eigen::Index subjects, std::mt19937_64& random) {
  std::normal_distribution<double> normal;
  // With the column count in the type, a fit allocates nothing.
  Eigen::Matrix<double, Eigen::Dynamic, 3> x(subjects, 3);
  Eigen::VectorXd y(subjects);
  Rates rates;
  for (int trial = 0; trial < trial_count; ++trial) {
    for (Eigen::Index i = 0; i < subjects; ++i) {
      x.row(i) << 1, static_cast<double>(i % 2), normal(random);
      y[i] = 10 + effect * x(i, 1) + 0.8 * x(i, 2) + normal(random);
    }
    const auto limits = mlr::ols(x, y).confint(0.95);
    if (limits(1, 0) > 0 || limits(1, 1) < 0) rates.power += 1.0 / trial_count;
    if (limits(1, 0) <= effect && effect <= limits(1, 1)) rates.coverage += 1.0 / trial_count;
  }
  return rates;
}

}  // namespace

int main() try {
  std::mt19937_64 random(1);
  const double margin = 4 * std::sqrt(0.95 * 0.05 / trial_count);
  bool covers = true;
  std::puts("subjects  power  coverage");
  for (const int subjects : {8, 16, 32, 64, 128, 256}) {
    const Rates rates = simulate_trials(subjects, random);
    std::printf("%8d  %5.3f  %8.3f\n", subjects, rates.power, rates.coverage);
    covers = covers && std::abs(rates.coverage - 0.95) < margin;
  }
  if (!covers) std::fputs("the intervals do not cover 95%\n", stderr);
  return covers ? 0 : 1;
} catch (const mlr::Error& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
