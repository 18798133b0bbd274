#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <mlr/core/scalar.hpp>
#include <mlr/storage/encoding/field.hpp>

// Reading and validating real numbers of either working type.
namespace mlr::detail::storage {

/// A long double is saved as four doubles, (a + b + c) 2^e, which hold up to 113 bits exactly.
inline constexpr std::size_t long_double_parts = 4;

template <Scalar Real>
std::vector<Real> read_numbers(const Field& field) {
  std::vector<double> parts = field.read_doubles();
  if constexpr (std::same_as<Real, double>) {
    return parts;
  } else {
    constexpr double exponent_limit = 20'000;
    field.require(parts.size() % long_double_parts == 0, "needs four parts for each number");
    std::vector<Real> numbers(parts.size() / long_double_parts);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const double* const part = &parts[long_double_parts * i];
      field.require(is_finite(part[3]) && std::abs(part[3]) < exponent_limit,
                    "has an impossible exponent");
      const Real tail = opaque(Real{part[1]} + part[2]);
      numbers[i] = std::ldexp(tail == 0 ? part[0] : part[0] + tail, static_cast<int>(part[3]));
    }
    return numbers;
  }
}

template <Scalar Real>
std::vector<Real> read_numbers(const Field& field, std::uint64_t count) {
  std::vector<Real> numbers = read_numbers<Real>(field);
  field.require_size(numbers.size(), count);
  return numbers;
}

template <Scalar Real>
std::vector<Real> read_finite(const Field& field, std::uint64_t count) {
  std::vector<Real> numbers = read_numbers<Real>(field, count);
  field.require(std::ranges::all_of(numbers, is_finite<Real>), "must be finite");
  return numbers;
}

template <Scalar Real>
Real read_number(const Field& field) {
  if constexpr (std::same_as<Real, double>) {
    return field.read_double();
  } else {
    return read_numbers<Real>(field, 1)[0];
  }
}

template <Scalar Real>
bool is_ascending(std::span<const Real> numbers) {
  return std::ranges::none_of(numbers, is_missing<Real>) && std::ranges::is_sorted(numbers);
}

template <Scalar Real>
void require_scale(const Field& field, Real scale) {
  int exponent = 0;
  field.require(is_finite(scale) && std::frexp(scale, &exponent) == Real{0.5},
                "must hold only powers of two");
}

/// The number of entries in a triangular matrix, with its diagonal.
inline std::uint64_t count_triangle_entries(std::uint64_t side) { return side * (side + 1) / 2; }

}  // namespace mlr::detail::storage
