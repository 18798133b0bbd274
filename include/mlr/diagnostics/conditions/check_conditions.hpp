#pragma once

#include <mlr/diagnostics/conditions/conditions.hpp>
#include <mlr/model/linear_model.hpp>

namespace mlr {
/// A verdict on each condition of the linear model, with notes on the influential rows and
/// collinear terms of `model`. A condition that cannot be tested is `Verdict::untested`.
template <Scalar T>
BasicConditions<T> check_conditions(const BasicLinearModel<T>& model);

}  // namespace mlr

#include <mlr/diagnostics/conditions/impl/check_conditions.hpp>
