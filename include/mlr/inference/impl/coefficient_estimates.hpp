#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/indices.hpp>
#include <mlr/core/text.hpp>
#include <mlr/distributions/distributions.hpp>
#include <mlr/inference/coefficient_estimates.hpp>
#include <mlr/inference/significance_level.hpp>
#include <mlr/inference/write_estimates.hpp>

namespace mlr {
namespace detail {

template <Scalar T, Scalar Real>
BasicFTest<T> make_f_test(Real statistic, std::size_t df1, std::size_t df2) {
  return {static_cast<T>(statistic), to_index(df1), to_index(df2),
          static_cast<T>(f_upper_tail(statistic, static_cast<Real>(df1), static_cast<Real>(df2)))};
}

}  // namespace detail

template <Scalar T, int Columns>
CoefficientEstimates<T, Columns>::CoefficientEstimates(const Real* estimates,
                                                       CovarianceOperator covariance,
                                                       detail::DegreesOfFreedom df)
    : covariance_(std::move(covariance)), df_(df) {
  coefficients_.resize(detail::to_index(covariance_.bread.size));
  std_errors_.resize(coefficients_.size());
  set_coefficients(estimates);
}

template <Scalar T, int Columns>
void CoefficientEstimates<T, Columns>::set_coefficients(const Real* estimates) {
  detail::write_estimates<T>(
      covariance_.bread, 1 / covariance_.bread.response().scale,
      [&](std::size_t j) { return estimates[j]; },
      [&](std::size_t j) { return covariance_.get_std_error(j); },
      {coefficients_.data(), std_errors_.data()});
}

template <Scalar T, int Columns>
auto CoefficientEstimates<T, Columns>::compute_t_value(Index j) const -> Real {
  const std::size_t column = detail::to_size(j);
  const bool is_negligible =
      covariance_.is_perfect_fit &&
      covariance_.is_negligible(coefficients_[j] / covariance_.get_unit(column),
                                covariance_.bread.columns[column].unit_variance);
  return is_negligible ? missing<Real> : detail::quotient<Real>(coefficients_[j], std_errors_[j]);
}

template <Scalar T, int Columns>
auto CoefficientEstimates<T, Columns>::compute_p_value(Index j) const -> Real {
  return detail::t_two_sided_tail(compute_t_value(j), static_cast<Real>(df_.inference));
}

template <Scalar T, int Columns>
Vector<T, Columns> CoefficientEstimates<T, Columns>::t_values() const {
  Vector<T, Columns> values = coefficients();
  for (Index j = 0; j < values.size(); ++j) values[j] = static_cast<T>(compute_t_value(j));
  return values;
}

template <Scalar T, int Columns>
Vector<T, Columns> CoefficientEstimates<T, Columns>::p_values() const {
  Vector<T, Columns> values = coefficients();
  for (Index j = 0; j < values.size(); ++j) values[j] = static_cast<T>(compute_p_value(j));
  return values;
}

template <Scalar T, int Columns>
BasicCoefficient<T> CoefficientEstimates<T, Columns>::coefficient(Index j) const {
  if (j < 0 || j >= coefficients().size()) {
    throw FitError(
        detail::concat({"there is no coefficient with index ", std::to_string(j), " among ",
                        detail::to_size(coefficients_.size()), "; indices count from 0"}));
  }
  return {coefficients_[j], std_errors_[j], static_cast<T>(compute_t_value(j)),
          static_cast<T>(compute_p_value(j))};
}

template <Scalar T, int Columns>
Matrix<T, Columns> CoefficientEstimates<T, Columns>::vcov() const {
  const auto indices = detail::make_indices<Index>(covariance().bread.size);
  return covariance_.compute_block(indices).template cast<T>();
}

template <Scalar T, int Columns>
Matrix<T, Columns, 2> CoefficientEstimates<T, Columns>::confint(double level) const {
  const Real multiplier = detail::compute_interval_multiplier<Real>(level, checked(df_).inference);
  Matrix<T, Columns, 2> limits;
  limits.resize(coefficients_.size(), 2);
  for (Index j = 0; j < coefficients_.size(); ++j) {
    limits(j, 0) = static_cast<T>(coefficients_[j] - multiplier * std_errors_[j]);
    limits(j, 1) = static_cast<T>(coefficients_[j] + multiplier * std_errors_[j]);
  }
  return limits;
}

MLR_INSTANTIATE(MODEL, class CoefficientEstimates<double>);

}  // namespace mlr
