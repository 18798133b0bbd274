#pragma once

namespace mlr {

/// The outcome of a fit that reports bad data without throwing.
enum class FitStatus {
  ok,
  rank_deficient,   ///< The fit is valid, and its aliased coefficients are NaN.
  no_rows,          ///< There is no row, or none of positive weight.
  size_mismatch,    ///< X, y and the weights differ in their number of rows.
  not_finite,       ///< The data hold NaN or infinity.
  negative_weight,  ///< A weight is below zero.
  inaccurate,       ///< Fewer than six digits are certain.
};

namespace detail {

constexpr bool is_solved(FitStatus status) {
  return status == FitStatus::ok || status == FitStatus::rank_deficient;
}

}  // namespace detail
}  // namespace mlr
