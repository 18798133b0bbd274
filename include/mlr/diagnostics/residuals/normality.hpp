#pragma once

#include <mlr/diagnostics/residuals/residual_test.hpp>
#include <mlr/model/linear_model.hpp>

// Tests that the weighted residuals are normal.
namespace mlr {

/// The Shapiro-Wilk test, with the weights a and the p-value of Royston 1992, "Approximating the
/// Shapiro-Wilk W-test for non-normality":
///
///   W = (sum_i a_i e_(i))^2 / sum_i (e_i - mean)^2.
///
/// It is NaN for fewer than 3 rows. Throws FitError for more than `max_shapiro_wilk_rows`.
template <Scalar T>
BasicResidualTest<T> shapiro_wilk(const BasicLinearModel<T>& model);

/// The Anderson-Darling test, with z the sorted standardised residuals:
///
///   A = -n - sum_i (2 i - 1) (log Phi(z_i) + log(1 - Phi(z_(n + 1 - i)))) / n.
///
/// The p-value is that of A (1 + 0.75 / n + 2.25 / n^2) in Stephens 1986, "Tests based on EDF
/// statistics". It is NaN for fewer than 8 rows.
template <Scalar T>
BasicResidualTest<T> anderson_darling(const BasicLinearModel<T>& model);

/// The large-sample test of the skewness S and the excess kurtosis K: JB = n (S^2 / 6 + K^2 / 24),
/// chi-squared on 2 degrees of freedom (Jarque and Bera 1987, "A test for normality of observations
/// and regression residuals").
template <Scalar T>
BasicResidualTest<T> jarque_bera(const BasicLinearModel<T>& model);

}  // namespace mlr

#include <mlr/diagnostics/residuals/impl/normality.hpp>
