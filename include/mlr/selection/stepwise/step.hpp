#pragma once

#include <type_traits>

#include <mlr/model/linear_model.hpp>
#include <mlr/selection/options.hpp>
#include <mlr/selection/stepwise/trace.hpp>

namespace mlr {

template <Scalar T>
struct BasicStepResult {
  BasicLinearModel<T> model;  ///< The chosen terms, on the rows of the full model.
  BasicStepTrace<T> steps;

  BasicDataFrame<T> to_frame() const { return steps.to_frame(); }
};

using StepResult = BasicStepResult<double>;

/// Stepwise selection among the terms of `full`, on the rows of `data` that are complete for all of
/// them.
///
/// Throws as `lm` does; FormulaError for an unknown term in `options`; and FitError if alpha is
/// outside (0, 1), the criterion is a p-value and the errors are robust, or the first model has no
/// residual degrees of freedom.
template <Scalar T>
BasicStepResult<T> step(const std::type_identity_t<BasicFormula<T>>& full,
                        const BasicDataFrame<T>& data, const StepOptions& options = {});

/// The same among the terms of a fitted model, with its rows and its options. Throws FitError if
/// `options.fit` is set.
template <Scalar T>
BasicStepResult<T> step(const BasicLinearModel<T>& full, const StepOptions& options = {});

}  // namespace mlr

#include <mlr/selection/stepwise/impl/step.hpp>
