#pragma once

#include <mlr/diagnostics/residuals/residual_test.hpp>
#include <mlr/model/linear_model.hpp>

// Tests of linearity, by adding powers to the model.
namespace mlr {

/// RESET: the F test of adding the squares and cubes of the fitted values to `model` (Ramsey 1969,
/// "Tests for specification errors in classical linear least-squares regression analysis"). With q
/// added columns that are not aliased, and RSS' and df' of the larger model,
///
///   F = ((RSS - RSS') / q) / (RSS' / df').
template <Scalar T>
BasicResidualTest<T> reset_test(const BasicLinearModel<T>& model);

}  // namespace mlr

#include <mlr/diagnostics/residuals/impl/curvature.hpp>
