#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/scalar.hpp>

namespace mlr::detail {

/// The Euclidean norm, without overflow or underflow.
template <Scalar Real>
MLR_NOINLINE Real compute_norm(std::span<const Real> values) {
  Real largest = 0;
  for (const Real value : values) largest = (std::max)(largest, std::abs(value));
  if (largest == 0) return 0;
  Real sum_of_squares = 0;
  for (const Real value : values) {
    const Real ratio = quotient(value, largest);
    sum_of_squares += ratio * ratio;
  }
  return largest * std::sqrt(sum_of_squares);
}

/// A random projection S d of a vector d of changes, one for each sampled row (Achlioptas 2003,
/// "Database-friendly random projections"). The entries of S are +-1 / sqrt(8) at random, so for
/// any combination of columns E |sum_k c_k S d_k|^2 = |sum_k c_k d_k|^2, and sketches of different
/// rows add. A sketch is saved with a fit, so S is seeded from the rows' values: it cannot be
/// inverted without them.
template <Scalar Real>
using ChangeSketch = std::array<Real, 8>;

/// How one product of a term's numeric columns responds to random errors in the inputs, over a
/// sample of weighted rows.
template <Scalar Real>
struct ProductSensitivity {
  Real norm = 0;                     ///< Of the product itself.
  ChangeSketch<Real> to_spread{};    ///< Per error of one standard deviation of each input.
  ChangeSketch<Real> to_rounding{};  ///< To an error of one epsilon of each input's value.

  void add_changes(Real factor, const ProductSensitivity& other) {
    for (std::size_t b = 0; b < to_spread.size(); ++b) {
      to_spread[b] += factor * other.to_spread[b];
      to_rounding[b] += factor * other.to_rounding[b];
    }
  }
};

/// The sensitivity of a design's columns to their inputs. It does not depend on the levels of
/// factors. It is empty if neither a column nor the response is computed.
template <Scalar Real>
struct Sensitivity {
  std::size_t row_count = 0;  ///< Of the sample.
  /// Term by term, in the order of TermLayout. The last is of the response less its offsets, and is
  /// zero if that is a column of the frame.
  std::vector<ProductSensitivity<Real>> products{};
  /// Some product is nearly constant although its inputs vary, so it looks well conditioned once it
  /// is centered. A moving window then needs the rank test at every step. Other solvers apply that
  /// test regardless, so this is neither merged nor saved.
  bool has_constant_product = false;

  bool empty() const { return products.empty(); }

  /// Adds a sample of other rows of the same design.
  void merge(const Sensitivity& other) {
    row_count += other.row_count;
    products.resize((std::max)(products.size(), other.products.size()));
    for (std::size_t a = 0; a < other.products.size(); ++a) {
      products[a].norm = std::hypot(products[a].norm, other.products[a].norm);
      products[a].add_changes(1, other.products[a]);
    }
  }
};

}  // namespace mlr::detail
