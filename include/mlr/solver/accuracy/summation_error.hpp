#pragma once

#include <algorithm>
#include <cstddef>

#include <mlr/core/scalar.hpp>
#include <mlr/solver/kernels/simd.hpp>
#include <mlr/solver/numbers/double_word.hpp>
#include <mlr/solver/tuning.hpp>

// The first half of the error model: the error g of a computed cross-product,
//
//     |fl(G_ij) - G_ij| <~ g |z_i| |z_j|,
//
// for each way of summing. ErrorEstimate propagates g to the results. These are expected errors,
// not bounds. tests/solver/accumulator_test.cpp measures them.
namespace mlr::detail {

/// For recursive summation in working precision. The bound is n epsilon / 2 for n additions (Higham
/// 2002, "Accuracy and Stability of Numerical Algorithms", chapter 4). An eighth of it covers the
/// biased rounding of whole numbers, and the minimum of 2 epsilon that of the products themselves.
/// Lanes, tiles and chunks keep n small however many rows there are.
template <Scalar Real>
constexpr Real estimate_summation_error(std::size_t additions) {
  return epsilon<Real> * static_cast<Real>((std::max)(additions, std::size_t{32})) / 16;
}

/// For kernels that read `rows` rows in place and add up their tiles one after another. Each tile
/// counts twice: data of few distinct values give equal sums, whose errors do not average out.
template <Scalar Real>
constexpr Real estimate_in_place_error(std::size_t rows, InstructionSet set) {
  return estimate_summation_error<Real>((std::min)(rows, tile_rows) / lane_count<Real>(set) +
                                        2 * (rows / tile_rows));
}

/// For the same additions in double-words. The low word is a recursive sum of the rounding errors
/// of the high one, so the error is squared, as in Dot2. The high word carries a bias of up to four
/// times the norms, and its errors count in full, which the factor 16 allows for.
template <Scalar Real>
constexpr Real estimate_double_word_error(Real working_error) {
  return 16 * working_error * working_error;
}

/// For the same additions in quad-words.
template <Scalar Real>
constexpr Real estimate_quad_word_error(Real working_error) {
  return estimate_double_word_error(working_error) * estimate_double_word_error(working_error);
}

/// For `rows` rank-one updates in double-words. Each is renormalized and rounds once, so the errors
/// add like a random walk.
template <Scalar Real>
Real estimate_update_error(std::size_t rows) {
  return epsilon<Real> * epsilon<Real> * (1 + root(static_cast<Real>(rows)) / 4);
}

}  // namespace mlr::detail
