#pragma once

#include <cassert>
#include <cmath>
#include <cstddef>

#include <mlr/solver/accuracy/error_estimate.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>

namespace mlr::detail {

/// A componentwise estimate of the errors of single coefficients, sharper than ErrorEstimate's, at
/// a cost of O(p^2) each. In its notation, the entries of E are taken to be independent, with
///
///     E_ik^2 ~ g^2 (G_ik^2 + f^2 G_ii G_kk),    db_j^2 ~ sum_i V_ji^2 sum_k E_ik^2 c_k^2,
///
/// where f is `cancelling_sum_fraction`.
template <Scalar Real>
class ComponentwiseCheck {
 public:
  void use_arena(Arena& arena) { arena.attach(equation_errors_, covariances_); }

  /// Whether the coefficients that fail the normwise `estimate` are within `accepted_error` too.
  /// `gram` is that of the model's own columns.
  MLR_NOINLINE bool meets_tolerance(const GramMatrix<Real>& gram, const Solution<Real>& solution,
                                    const ErrorEstimate<Real>& estimate) {
    assert(gram.size() == solution.size + 1 && !solution.absorbed);
    // More checks than this would cost about as much as another pass over the rows.
    std::size_t remaining_checks = solution.weight_totals.rows / (2 * gram.size());
    find_equation_errors(gram, solution);
    for (std::size_t j = 0; j < solution.size; ++j) {
      const SolvedColumn<Real>& column = solution.columns[j];
      if (column.aliased() || estimate.coefficient_meets_tolerance(column)) continue;
      if (remaining_checks-- == 0 || gram.working_error * compute_sensitivity(j, solution) >
                                         accepted_error<Real> * std::abs(column.estimate)) {
        return false;
      }
    }
    return true;
  }

 private:
  /// The sum over k of E_ik^2 c_k^2 / g^2, for each normal equation i.
  void find_equation_errors(const GramMatrix<Real>& gram, const Solution<Real>& solution) {
    constexpr Real fraction = cancelling_sum_fraction<Real>;
    equation_errors_.resize(solution.size);
    for (std::size_t i = 0; i < solution.size; ++i) {
      const Real minimum = fraction * fraction * solution.columns[i].sum_of_squares;
      Real sum = 0;
      for (std::size_t k = 0; k <= solution.size; ++k) {
        const Real weight = solution.inverse_factor[solution.size * solution.stride() + k];
        const Real product = gram(i, k).hi;
        sum += weight * weight * (product * product + minimum * solution.columns[k].sum_of_squares);
      }
      equation_errors_[i] = sum;
    }
  }

  /// |db_j| / g.
  Real compute_sensitivity(std::size_t j, const Solution<Real>& solution) {
    covariances_.assign_zeros(solution.size);
    for (std::size_t row = j; row < solution.size; ++row) {
      const Real factor =
          solution.unshifted_inverse_factor_at(row, j) * solution.columns[row].inverse_pivot;
      const Real* const weights = solution.inverse_factor.data() + row * solution.stride();
      for (std::size_t i = 0; i <= row; ++i) covariances_[i] += factor * weights[i];
    }
    Real sum = 0;
    for (std::size_t i = 0; i < solution.size; ++i) {
      sum += covariances_[i] * equation_errors_[i] * covariances_[i];
    }
    return root(sum);
  }

  Buffer<Real> equation_errors_;
  Buffer<Real> covariances_;
};

}  // namespace mlr::detail
