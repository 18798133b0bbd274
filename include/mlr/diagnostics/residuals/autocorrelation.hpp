#pragma once

#include <mlr/diagnostics/residuals/residual_test.hpp>
#include <mlr/model/linear_model.hpp>

// Tests of serial correlation in the weighted residuals e.
namespace mlr {

/// The test against positive correlation of neighbouring rows (Durbin and Watson 1950, 1971,
/// "Testing for serial correlation in least squares regression", I and III):
///
///   DW = sum_i (e_i - e_(i - 1))^2 / sum_i e_i^2.
///
/// Its p-value is exact below 100 rows, and otherwise from a normal approximation. Throws FitError
/// if the columns and levels exceed `max_diagnostic_columns`.
template <Scalar T>
BasicResidualTest<T> durbin_watson(const BasicLinearModel<T>& model);

/// The test against correlation with up to `order` earlier rows: LM = n R^2 in the regression of e
/// on X and its own lags, which are 0 before the first row (Breusch 1978, "Testing for
/// autocorrelation in dynamic linear models"; Godfrey 1978). Throws FitError unless `order` is from
/// 1 to `max_breusch_godfrey_order`.
template <Scalar T>
BasicResidualTest<T> breusch_godfrey(const BasicLinearModel<T>& model, int order = 1);

}  // namespace mlr

#include <mlr/diagnostics/residuals/impl/autocorrelation.hpp>
