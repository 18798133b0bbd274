#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>
#include <utility>

#include <mlr/core/config.hpp>
#include <mlr/inference/estimates.hpp>

namespace mlr {
namespace detail {

/// The hypothesis that whitened coefficients [first, first + count) of a least-squares `solution`
/// are zero. Whitening keeps the order of the columns, so it says that those columns add nothing to
/// the earlier ones. `rows` is the rank, or 0 if the directions are not needed.
template <Scalar Real, std::size_t Size>
Restriction<Real> restrict_axes(const Solution<Real, Size>& solution, std::size_t first,
                                std::size_t count, std::size_t rows) {
  Restriction<Real> restriction(rows, count);
  restriction.directions.setZero();
  for (std::size_t j = 0, axis = 0; axis < first + count; ++j) {
    const SolvedColumn<Real>& column = solution.columns[j];
    if (column.aliased()) continue;
    if (axis >= first) {
      if (rows > 0) restriction.directions(to_index(axis), to_index(axis - first)) = 1;
      restriction.estimates[to_index(axis - first)] = column.projection * std::sqrt(column.pivot);
    }
    ++axis;
  }
  return restriction;
}

}  // namespace detail

template <Scalar T, int Columns>
Estimates<T, Columns>::Estimates(Solution&& solution, InstructionSet set) {
  solution_storage() = std::move(solution);
  update_estimates(set);
}

template <Scalar T, int Columns>
T Estimates<T, Columns>::adjusted_r_squared() const {
  if (solution().residual_df() == 0) return missing<T>;
  // 1 - (1 - R^2) (n - 1) / df, arranged so that a small value keeps its digits.
  const Real excess = solution().ess - static_cast<Real>(model_df()) * this->covariance_.variance;
  return static_cast<T>(detail::quotient(excess, scaled_tss()));
}

template <Scalar T, int Columns>
BasicFTest<T> Estimates<T, Columns>::f_test() const {
  const std::size_t df = model_df();
  const std::size_t rank = solution().rank;
  Real wald = missing<Real>;
  if (df > 0 && !solution().constant_response) {
    wald = this->covariance_.meat ? this->covariance_.compute_wald_statistic(
                                        detail::restrict_axes(solution(), rank - df, df, rank))
                                  : detail::quotient(solution().ess, this->covariance_.variance);
    wald /= static_cast<Real>(df);
  }
  return detail::make_f_test<T>(wald, df, this->df_.inference);
}

/// -2 log L = n (log(2 pi) + 1 + log(RSS / n)) - sum_i log w_i.
template <Scalar T, int Columns>
auto Estimates<T, Columns>::compute_deviance() const -> Real {
  const Real n = static_cast<Real>(solution().weight_totals.rows);
  const Real log_variance = std::log(solution().rss / n) + 2 * std::log(solution().residual_unit());
  return n * (std::log(2 * std::numbers::pi_v<Real>) + 1 + log_variance) -
         solution().weight_totals.log_weights;
}

template <Scalar T, int Columns>
T Estimates<T, Columns>::log_likelihood() const {
  return static_cast<T>(-compute_deviance() / 2);
}

template <Scalar T, int Columns>
T Estimates<T, Columns>::aic() const {
  return static_cast<T>(compute_deviance() + 2 * static_cast<Real>(solution().rank + 1));
}

template <Scalar T, int Columns>
T Estimates<T, Columns>::bic() const {
  const Real penalty = std::log(static_cast<Real>(solution().weight_totals.rows));
  return static_cast<T>(compute_deviance() + penalty * static_cast<Real>(solution().rank + 1));
}

MLR_INSTANTIATE(MODEL, class Estimates<double>);

}  // namespace mlr
