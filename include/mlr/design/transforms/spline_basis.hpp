#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <span>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/design/transforms/row_kernels.hpp>

namespace mlr::detail {

/// The B-splines on a set of knots in piecewise polynomial form (de Boor 2001, A Practical Guide to
/// Splines, chapters IX and X). A row then costs a search and Horner's rule, and extrapolation is
/// one more piece at each end. The boundary knots have multiplicity degree + 1.
template <Scalar Real>
class SplineBasis {
 public:
  /// `interior` is ascending, and strictly between the boundary knots `left` and `right`.
  MLR_COLD SplineBasis(Real left, std::span<const Real> interior, Real right, std::size_t degree)
      : order_(degree + 1),
        function_count_(interior.size() + order_),
        scale_(std::ldexp(Real{1}, -std::ilogb(right - left))),
        coefficients_((interior.size() + 3) * function_count_ * order_) {
    assert(left < right);
    std::vector<Real> knots(function_count_ + order_, right);
    std::copy_n(interior.data(), interior.size(), std::fill_n(knots.data(), order_, left));
    add_piece(knots.data(), degree, left);
    for (std::size_t span = degree; span < function_count_; ++span) {
      if (knots[span] < knots[span + 1]) add_piece(knots.data(), span, knots[span]);
    }
    add_piece(knots.data(), function_count_ - 1, right);
  }

  std::size_t width() const { return function_count_ - first_; }

  /// Drops the first function, after which the basis no longer spans a constant.
  void drop_first() { ++first_; }

  /// Restricts a cubic basis to natural splines, which satisfy f''(left) = f''(right) = 0 and are
  /// linear beyond the boundary (Hastie, Tibshirani and Friedman 2009, The Elements of Statistical
  /// Learning, section 5.2.1). Each condition is c'b = 0 on the coefficients b, with
  /// c_j = B_j''(boundary). A Householder reflection H maps c to the first axis, so the functions
  /// H B after the first satisfy it. This gives the same basis as R's ns().
  MLR_COLD void make_natural() {
    assert(order_ == 4);
    for (const std::size_t boundary : {std::size_t{0}, origins_.size() - 1}) {
      std::vector<Real> constraint(width());
      for (std::size_t j = 0; j < width(); ++j) constraint[j] = at(boundary, first_ + j, 2);
      apply_reflection(constraint);
      drop_first();
      for (std::size_t j = first_; j < function_count_; ++j)
        at(boundary, j, 2) = at(boundary, j, 3) = 0;
    }
  }

  /// In the layout of PiecewisePolynomial.
  MLR_COLD std::vector<Real> make_constants() {
    std::vector<Real> constants = {static_cast<Real>(origins_.size()), static_cast<Real>(order_),
                                   scale_};
    for (const Real origin : origins_) constants.push_back(origin);
    for (std::size_t piece = 0; piece < origins_.size(); ++piece)
      std::copy_n(&at(piece, first_, 0), width() * order_, std::back_inserter(constants));
    return constants;
  }

 private:
  Real& at(std::size_t piece, std::size_t function, std::size_t power) {
    return coefficients_[(piece * function_count_ + function) * order_ + power];
  }

  /// The Cox-de Boor recurrence on the knots t, applied to polynomials in (x - origin) * scale:
  ///
  ///   B_j,d = w_j,d B_j,d-1 + (1 - w_j+1,d) B_j+1,d-1,     w_j,d = (x - t_j) / (t_j+d - t_j).
  ///
  /// It starts from B_span,0 = 1, the only nonzero function on [t_span, t_span+1).
  MLR_COLD void add_piece(const Real* knots, std::size_t span, Real origin) {
    const std::size_t piece = origins_.size();
    origins_.push_back(origin);
    at(piece, span, 0) = 1;
    for (std::size_t degree = 1; degree < order_; ++degree) {
      for (std::size_t j = span + 1 - degree; j <= span; ++j) {
        const Real length = knots[j + degree] - knots[j];
        const Real weight = (origin - knots[j]) / length;
        const Real complement = (knots[j + degree] - origin) / length;
        Real* const current = &at(piece, j, 0);
        Real* const previous = current - order_;
        for (std::size_t power = degree + 1; power-- > 0;) {
          const Real slope = power > 0 ? current[power - 1] / (length * scale_) : 0;
          previous[power] += complement * current[power] - slope;
          current[power] = weight * current[power] + slope;
        }
      }
    }
  }

  /// Applies H = I - v v' / v_1 to the basis, where v = e_1 + c / (sign(c_1) |c|) overwrites c
  /// (Golub and Van Loan 2013, Matrix Computations, section 5.1).
  MLR_COLD void apply_reflection(std::span<Real> v) {
    Real sum_of_squares = 0;
    for (const Real value : v) sum_of_squares += value * value;
    const Real norm = v[0] < 0 ? -std::sqrt(sum_of_squares) : std::sqrt(sum_of_squares);
    for (Real& value : v) value /= norm;
    v[0] += 1;
    for (std::size_t piece = 0; piece < origins_.size(); ++piece) {
      for (std::size_t power = 0; power < order_; ++power) {
        Real* const column = &at(piece, first_, power);
        Real projection = 0;
        for (std::size_t j = 0; j < v.size(); ++j) projection += v[j] * column[j * order_];
        projection /= v[0];
        for (std::size_t j = 0; j < v.size(); ++j) column[j * order_] -= projection * v[j];
      }
    }
  }

  std::size_t order_;  ///< The degree plus 1.
  std::size_t function_count_;
  std::size_t first_ = 0;  ///< The first function that has not been dropped.
  Real scale_;
  std::vector<Real> origins_;
  std::vector<Real> coefficients_;
};

}  // namespace mlr::detail
