#pragma once

#include <mlr/core/config.hpp>
#include <mlr/distributions/distributions.hpp>
#include <mlr/estimators/ols/many_fits.hpp>

namespace mlr {

template <Scalar T>
Matrix<T> BasicManyFits<T>::t_values() const {
  Matrix<T> values = coefficients.cwiseQuotient(std_errors);
  for (const auto& [coefficient, response] : negligible) values(coefficient, response) = missing<T>;
  return values;
}

template <Scalar T>
Matrix<T> BasicManyFits<T>::p_values() const {
  return t_values().unaryExpr([df = static_cast<Working<T>>(df_residual)](T t) {
    return static_cast<T>(detail::t_two_sided_tail<Working<T>>(t, df));
  });
}

MLR_INSTANTIATE(OLS, struct BasicManyFits<double>);

}  // namespace mlr
