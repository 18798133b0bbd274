#pragma once

#include <mlr/diagnostics/residuals/residual_test.hpp>
#include <mlr/model/linear_model.hpp>

// Tests of constant variance, by regressing the squared weighted residuals e^2.
namespace mlr {

/// The studentised Breusch-Pagan test that the variance does not depend on the columns of `model`:
/// BP = n R^2 in the regression of e^2 on X and a constant, on its rank less 1 degrees of freedom
/// (Breusch and Pagan 1979; Koenker 1981, "A note on studentizing a test for heteroscedasticity").
template <Scalar T>
BasicResidualTest<T> breusch_pagan(const BasicLinearModel<T>& model);

/// The same on the columns, their squares and their products (White 1980, "A
/// heteroskedasticity-consistent covariance matrix estimator and a direct test for
/// heteroskedasticity"). Aliased products do not count. Throws FitError if the rank exceeds
/// `max_white_columns`.
template <Scalar T>
BasicResidualTest<T> white_test(const BasicLinearModel<T>& model);

}  // namespace mlr

#include <mlr/diagnostics/residuals/impl/heteroskedasticity.hpp>
