#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <mlr/core/attributes.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/solver/kernels/exact.hpp>
#include <mlr/solver/rows/tile.hpp>

// Loops over a block of rows. Those with several results write columns `stride` apart.
namespace mlr::detail {

inline constexpr std::size_t finite_group_size = 16;

/// The index of the first value from `first` on that may be NaN or infinite. It tests doubles in
/// groups, with one branch for each.
template <Scalar Real>
std::size_t skip_finite_groups(std::span<const Real> values, std::size_t first) {
  if constexpr (std::same_as<Real, double>) {
    for (; first + finite_group_size <= values.size(); first += finite_group_size) {
      // Adding one to an exponent of all ones carries into the sign bit.
      constexpr auto exponent = std::bit_cast<std::uint64_t>(infinity<double>);
      std::uint64_t carries = 0;
      for (std::size_t i = 0; i < finite_group_size; ++i) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, values.data() + first + i, sizeof bits);
        carries |= (bits & exponent) + (std::uint64_t{1} << 52);
      }
      if (carries >> 63 != 0) break;
    }
  }
  return first;
}

template <Scalar Real>
MLR_NOINLINE bool all_finite(std::span<const Real> values) {
  for (std::size_t i = skip_finite_groups(values, 0); i < values.size(); ++i) {
    if (!is_finite(values[i])) return false;
  }
  return true;
}

/// The ascending indices of the NaN and infinite values in a block of at most `tile_rows`.
class NonFiniteIndices {
 public:
  template <Scalar Real>
  MLR_NOINLINE explicit NonFiniteIndices(std::span<const Real> values) {
    assert(values.size() <= tile_rows);
    for (std::size_t i = 0; i < values.size();) {
      i = skip_finite_groups(values, i);
      for (const std::size_t end = (std::min)(i + finite_group_size, values.size()); i < end; ++i) {
        if (!is_finite(values[i])) indices_[count_++] = static_cast<std::uint16_t>(i);
      }
    }
  }

  const std::uint16_t* begin() const { return indices_.data(); }
  const std::uint16_t* end() const { return indices_.data() + count_; }

 private:
  std::size_t count_ = 0;
  std::array<std::uint16_t, tile_rows> indices_;
};

/// Adds the magnitude of each value to its sum, and prefetches the next block.
template <Scalar Real>
void add_magnitudes(std::span<const Real> values, Real* sums) {
  constexpr std::size_t group = 8;
  std::size_t first = 0;
  for (; first + group <= values.size(); first += group) {
    prefetch(values.data(), (first + tile_rows) * sizeof(Real));
    std::array<Real, group> next;
    MLR_UNROLL
    for (std::size_t i = 0; i < group; ++i) next[i] = sums[first + i] + std::abs(values[first + i]);
    MLR_UNROLL
    for (std::size_t i = 0; i < group; ++i) sums[first + i] = next[i];
  }
  for (; first < values.size(); ++first) sums[first] += std::abs(values[first]);
}

/// The index of the last of the ascending `breaks` that is at most `x`, or else 0. Rows are in no
/// order, so the binary search avoids branches.
template <Scalar Real>
inline std::size_t find_interval(std::span<const Real> breaks, Real x) {
  std::size_t found = 0;
  for (std::size_t length = breaks.size(); length > 1; length -= length / 2) {
    found += static_cast<std::size_t>(breaks[found + length / 2] <= x) * (length / 2);
  }
  return found;
}

/// The index of the finite `x` in the ascending `values`, or else `values.size()`.
template <Scalar Real>
MLR_INLINE std::size_t find_sorted(std::span<const Real> values, Real x) {
  if (values.empty() || x < values.front() || x > values.back()) return values.size();
  // Consecutive integers, as identifiers and years often are, need no search.
  if (values.back() - values.front() == static_cast<Real>(std::ssize(values) - 1)) {
    const auto guess = static_cast<std::size_t>(static_cast<std::ptrdiff_t>(x - values.front()));
    if (values[guess] == x) return guess;
  }
  const std::size_t found = find_interval(values, x);
  return values[found] == x ? found : values.size();
}

/// The value of Operation::position for one row.
template <Scalar Real>
MLR_INLINE Real evaluate_position(std::span<const Real> values, Real x) {
  if (is_missing(x)) return missing<Real>;
  const std::size_t index = is_finite(x) ? find_sorted(values, x) : values.size();
  return index < values.size() ? static_cast<Real>(static_cast<std::ptrdiff_t>(index))
                               : infinity<Real>;
}

/// The value of Operation::interval for one row.
template <Scalar Real>
MLR_INLINE Real evaluate_interval(std::span<const Real> breaks, Real x) {
  if (!is_finite(x)) return x;
  if (x < breaks.front() || x >= breaks.back()) return missing<Real>;
  return static_cast<Real>(
      static_cast<std::ptrdiff_t>(find_interval(breaks.first(breaks.size() - 1), x)));
}

/// The value of Operation::recode for one row.
template <Scalar Real>
MLR_INLINE Real evaluate_recoding(std::span<const Real> table, Real code) {
  if (is_finite(code)) return table.data()[static_cast<std::ptrdiff_t>(code)];
  return table[table.size() - (is_missing(code) ? 1 : 2)];
}

/// Powers `lowest` to `highest`. A raw polynomial's coefficients magnify any error in its columns,
/// so the product is compensated (Graillat 2009, "Accurate floating-point product and
/// exponentiation"): with p_k + r_k = p_k-1 x exactly and e_k = e_k-1 x + r_k, the result is p_k +
/// e_k.
template <Scalar Real>
void write_powers(std::span<const Real> x, std::size_t lowest, std::size_t highest, Real* out,
                  std::size_t stride) {
  if (lowest == 1) std::ranges::copy(x, out);
  if (highest == 2) {
    Real* const squares = out + (2 - lowest) * stride;
    for (std::size_t i = 0; i < x.size(); ++i) squares[i] = x[i] * x[i];
    return;
  }
  for (std::size_t i = 0; i < x.size(); ++i) {
    Real power = x[i];
    Real error = 0;
    for (std::size_t k = 2; k <= highest; ++k) {
      Real product = 0;
      Real rounding_error = 0;
      two_product<Portable<Real>>(product, rounding_error, power, x[i]);
      error = opaque(error * x[i] + rounding_error);
      power = product;
      if (k >= lowest) out[(k - lowest) * stride + i] = is_finite(error) ? power + error : power;
    }
  }
}

/// The three-term recurrence of `learn_orthogonal_polynomials`. `constants` has the center, the
/// scale, and then alpha_j, beta_j and 1 / |p_j+1| for each column j.
template <Scalar Real>
MLR_NOINLINE void write_orthogonal(std::span<const Real> x, std::span<const Real> constants,
                                   Real* out, std::size_t stride) {
  const std::size_t degree = (constants.size() - 2) / 3;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const Real t = opaque(x[i] - constants[0]) * constants[1];
    Real previous = 0;
    Real current = 1;
    for (std::size_t j = 0; j < degree; ++j) {
      const Real* const step = &constants[2 + 3 * j];
      const Real next = ((t - step[0]) * current - step[1] * previous) * step[2];
      previous = current;
      out[j * stride + i] = current = next;
    }
  }
}

/// A view of the constants of a piecewise polynomial: the count of pieces, the terms of each
/// polynomial, a factor, each piece's origin, and the coefficients by piece, column and power.
/// A piece is in powers of (x - origin) * factor and starts at its origin, except that the first
/// covers everything below the second.
template <Scalar Real>
struct PiecewisePolynomial {
  static constexpr std::size_t header = 3;

  std::size_t terms;
  Real factor;
  std::span<const Real> origins;
  std::span<const Real> coefficients;

  explicit PiecewisePolynomial(std::span<const Real> constants)
      : terms(static_cast<std::size_t>(constants[1])),
        factor(constants[2]),
        origins(constants.subspan(header, static_cast<std::size_t>(constants[0]))),
        coefficients(constants.subspan(header + origins.size())) {}
};

template <Scalar Real>
void write_piecewise(std::span<const Real> x, const PiecewisePolynomial<Real>& pieces,
                     std::size_t width, Real* out, std::size_t stride) {
  const std::size_t terms = pieces.terms;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const std::size_t piece = find_interval(pieces.origins, x[i]);
    const Real t = opaque(x[i] - pieces.origins[piece]) * pieces.factor;
    const Real* coefficients = &pieces.coefficients[piece * width * terms];
    for (std::size_t column = 0; column < width; ++column, coefficients += terms) {
      Real value = coefficients[terms - 1];
      for (std::size_t k = terms - 1; k > 0; --k) value = value * t + coefficients[k - 1];
      out[column * stride + i] = value;
    }
  }
}

}  // namespace mlr::detail
