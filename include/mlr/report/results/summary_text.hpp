#pragma once

#include <mlr/core/config.hpp>
#include <mlr/model/linear_model.hpp>
#include <mlr/model/prediction.hpp>
#include <mlr/model/summary.hpp>
#include <mlr/report/markup/document.hpp>
#include <mlr/report/results/frame_text.hpp>

namespace mlr {

/// The coefficients of `summary` as R formats them, for `render`.
template <Scalar T>
TextTable coefficient_table(const BasicSummary<T>& summary);

}  // namespace mlr

#include <mlr/report/results/impl/summary_text.hpp>
