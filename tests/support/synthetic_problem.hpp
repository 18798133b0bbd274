#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include <mlr/core/matrix.hpp>
#include <mlr/solver/kernels/simd.hpp>
#include <mlr/solver/options.hpp>

namespace mlr::test {

inline std::vector<InstructionSet> runnable_instruction_sets() {
  std::vector<InstructionSet> sets;
  for (const InstructionSet set : {InstructionSet::portable, InstructionSet::baseline,
                                   InstructionSet::avx2, InstructionSet::avx512}) {
    if (detail::resolve_instruction_set(set) == set) sets.push_back(set);
  }
  return sets;
}

inline const std::vector<Method>& every_method() {
  static const std::vector<Method> methods{Method::automatic, Method::qr, Method::normal_equations};
  return methods;
}

/// A whole number in [-limit, limit]. The standard's distributions differ between libraries.
inline double whole_number(std::mt19937_64& random, std::uint64_t limit) {
  return static_cast<double>(random() % (2 * limit + 1)) - static_cast<double>(limit);
}

struct SyntheticShape {
  Index rows = 100;  ///< Even.
  Index columns = 4;
  std::uint64_t spread = 1 << 26;  ///< Products of such numbers need more than 53 bits.
  std::uint64_t noise = 1 << 26;
  std::uint64_t shared = 0;  ///< The spread of a part that all columns have in common.
  double mean = 0;
};

/// A problem whose exact solution is known. All its numbers are whole, and each row of X comes
/// twice, with opposite errors, so the errors are exactly orthogonal to X.
struct SyntheticProblem {
  Matrix<double> x;
  Vector<double> y;
  Vector<double> errors;
  std::vector<double> coefficients;
  double sigma = 0;

  explicit SyntheticProblem(const SyntheticShape& shape)
      : x(shape.rows, shape.columns), y(shape.rows), errors(shape.rows) {
    std::mt19937_64 random(static_cast<std::uint64_t>(shape.rows + shape.columns));
    for (Index j = 0; j < shape.columns; ++j)
      coefficients.push_back(2 * whole_number(random, 3) + 1);
    coefficients[0] *= static_cast<double>(shape.spread);
    const Index half = shape.rows / 2;
    long double squares = 0;
    for (Index i = 0; i < half; ++i) {
      const double common = shape.mean + whole_number(random, shape.shared);
      double fitted = 0;
      for (Index j = 0; j < shape.columns; ++j) {
        x(i, j) = x(half + i, j) = j == 0 ? 1 : common + whole_number(random, shape.spread);
        fitted += x(i, j) * coefficients[detail::to_size(j)];
      }
      errors[i] = whole_number(random, shape.noise);
      errors[half + i] = -errors[i];
      y[i] = fitted + errors[i];
      y[half + i] = fitted - errors[i];
      squares += 2.0L * errors[i] * errors[i];
    }
    sigma = static_cast<double>(
        std::sqrt(squares / static_cast<long double>(shape.rows - shape.columns)));
  }
};

}  // namespace mlr::test
