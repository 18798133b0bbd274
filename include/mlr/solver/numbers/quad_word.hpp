#pragma once

#include <cstddef>

#include <mlr/solver/kernels/quad_word_arithmetic.hpp>
#include <mlr/solver/numbers/double_word.hpp>

namespace mlr::detail {

/// A quad-word (quad-double) number: the unevaluated sum of four words, the largest first (Hida, Li
/// and Bailey 2001, "Algorithms for quad-double precision floating point arithmetic"). A sum has an
/// error of O(u^4) (|a| + |b|).
template <Scalar T>
struct QuadWord {
  using Real = T;

  QuadWordVecs<Portable<Real>> words{};

  static QuadWord from_parts(DoubleWord<Real> high, DoubleWord<Real> low = {}) {
    return {{high.hi, high.lo, low.hi, low.lo}};
  }

  /// The nearest double-word.
  DoubleWord<Real> high() const { return get_pair(0); }
  DoubleWord<Real> low() const { return get_pair(2); }

  /// Exact when `factor` is plus or minus a power of two.
  QuadWord scaled(Real factor) const {
    return from_parts(high().scaled(factor), low().scaled(factor));
  }

  MLR_NOINLINE QuadWord& operator+=(const QuadWord& other) {
    for (std::size_t k = 0; k < quad_word_count; ++k) {
      add_to_words<Portable<Real>>(words, k, other.words[k]);
    }
    normalize_words<Portable<Real>>(words);
    return *this;
  }

  /// Adds a * b.
  MLR_NOINLINE void add_product(DoubleWord<Real> a, Real b) {
    add_product_to_words<Portable<Real>>(words, 0, a.hi, b);
    if (a.lo != 0) add_product_to_words<Portable<Real>>(words, 1, a.lo, b);
    normalize_words<Portable<Real>>(words);
  }

  friend QuadWord operator+(QuadWord a, const QuadWord& b) { return a += b; }

  MLR_NOINLINE friend QuadWord operator*(DoubleWord<Real> a, const QuadWord& b) {
    QuadWord product;
    add_product_to_words<Portable<Real>>(product.words, b.words, a.hi, a.lo);
    normalize_words<Portable<Real>>(product.words);
    return product;
  }

 private:
  DoubleWord<Real> get_pair(std::size_t first) const {
    DoubleWord<Real> pair = words[first];
    pair.lo = words[first + 1];
    return pair;
  }
};

}  // namespace mlr::detail
