#pragma once

#include <concepts>
#include <cstddef>

#include <mlr/core/attributes.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/solver/factorization/solution.hpp>
#include <mlr/solver/kernels/simd.hpp>

namespace mlr::detail {

/// Coefficient j goes to `coefficients[j * stride]`, and its standard error likewise.
template <Scalar T>
struct EstimateOutput {
  T* coefficients = nullptr;
  T* std_errors = nullptr;
  std::size_t stride = 1;
};

/// Converts `get_estimate(j)` and `get_std_error(j)` from the scaled columns of `design` to the
/// units of the data, with NaN for an aliased column. `response_unit` is 1 / the response's scale.
template <Scalar T, Scalar Real, std::size_t Size, std::invocable<std::size_t> Estimate,
          std::invocable<std::size_t> StdError>
MLR_INLINE void write_estimates(const Solution<Real, Size>& design, Real response_unit,
                                Estimate get_estimate, StdError get_std_error,
                                EstimateOutput<T> output) {
  const std::size_t size = Size == dynamic_size ? design.size : Size - 1;
  for_range<Size != dynamic_size>(0, size, [&](std::size_t j) MLR_INLINE_LAMBDA {
    const SolvedColumn<Real>& column = design.columns[j];
    const Real unit = column.aliased() ? missing<Real> : column.scale * response_unit;
    output.coefficients[j * output.stride] = static_cast<T>(get_estimate(j) * unit);
    output.std_errors[j * output.stride] = static_cast<T>(get_std_error(j) * unit);
  });
}

/// The same for a solution's own estimates, with se_j = sqrt(`variance` [(X'X)^-1]_jj).
template <Scalar T, Scalar Real, std::size_t Size>
MLR_INLINE void write_estimates(const Solution<Real, Size>& solution, Real variance,
                                EstimateOutput<T> output) {
  const auto& columns = solution.columns;
  write_estimates(
      solution, 1 / columns[Size == dynamic_size ? solution.size : Size - 1].scale,
      [&](std::size_t j) MLR_INLINE_LAMBDA { return columns[j].estimate; },
      [&](std::size_t j) MLR_INLINE_LAMBDA { return root(columns[j].unit_variance * variance); },
      output);
}

}  // namespace mlr::detail
