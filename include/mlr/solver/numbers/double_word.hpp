#pragma once

#include <cmath>
#include <concepts>

#include <mlr/core/scalar.hpp>
#include <mlr/solver/kernels/exact.hpp>

namespace mlr::detail {

/// A double-word (double-double) number: the unevaluated sum `hi + lo`, with `hi` the nearest
/// `Real` (Dekker 1971, "A floating-point technique for extending the available precision"; for the
/// bounds, Joldes, Muller and Popescu 2017, "Tight and rigorous error bounds for basic building
/// blocks of double-word arithmetic").
///
/// With u the unit roundoff, a product or quotient has a relative error of O(u^2). A sum has an
/// error of O(u^2) (|a| + |b|), which is all that the solver relies on.
template <Scalar T>
struct DoubleWord {
  using Real = T;

  Real hi = 0;
  Real lo = 0;

  constexpr DoubleWord() = default;
  constexpr DoubleWord(Real value) : hi(value) {}

  /// Exactly a + b, for any two numbers.
  DoubleWord(Real a, Real b) : hi(opaque(a)) { two_sum<Portable<Real>>(hi, lo, opaque(b)); }

  explicit operator Real() const { return hi; }
  DoubleWord operator-() const { return scaled(-1); }

  /// Exact when `factor` is plus or minus a power of two.
  DoubleWord scaled(Real factor) const {
    DoubleWord result;
    result.hi = hi * factor;
    result.lo = lo * factor;
    return result;
  }

  friend DoubleWord operator+(DoubleWord a, DoubleWord b) {
    add_double_word<Portable<Real>>(a.hi, a.lo, b.hi, b.lo);
    return a;
  }

  friend DoubleWord operator*(DoubleWord a, DoubleWord b) {
    Real product = 0;
    Real error = 0;
    two_product<Portable<Real>>(product, error, a.hi, b.hi);
    return {product, error + opaque(a.hi * b.lo + a.lo * b.hi)};
  }

  /// One Newton step from the quotient of the high words.
  MLR_NOINLINE friend DoubleWord operator/(DoubleWord a, DoubleWord b) {
    const Real estimate = opaque(a.hi / b.hi);
    return {estimate, (a - b * estimate).hi / b.hi};
  }

  friend DoubleWord operator-(DoubleWord a, DoubleWord b) { return a + -b; }
  DoubleWord& operator+=(DoubleWord other) { return *this = *this + other; }
  DoubleWord& operator-=(DoubleWord other) { return *this = *this - other; }
};

/// The nearest scalar.
template <Scalar Real>
Real rounded(Real value) {
  return value;
}

template <Scalar Real>
Real rounded(DoubleWord<Real> value) {
  return value.hi;
}

/// A scalar, or a DoubleWord of one.
template <class Number>
concept SolverNumber = requires(Number value) { rounded(value); };

template <SolverNumber Number>
using RealOf = decltype(rounded(Number{}));

template <SolverNumber Number>
inline constexpr bool is_double_word = !Scalar<Number>;

/// The square root of a number that is not negative. Given `abs`, compilers omit the errno path.
template <Scalar Real>
Real root(Real value) {
  return std::sqrt(std::abs(value));
}

}  // namespace mlr::detail
