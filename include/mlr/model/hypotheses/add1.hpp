#pragma once

#include <string_view>

#include <mlr/model/hypotheses/anova_table.hpp>
#include <mlr/model/linear_fit.hpp>

namespace mlr {

/// Tests the addition of each term of `scope`, such as ". ~ . + hp + wt:hp", whose margins the fit
/// has, as R's add1(m, scope, test = "F") does. `data` is the frame of the fit. Throws FormulaError
/// if `scope` removes a term or adds none, and FitError if it has other rows or data than `fit`.
template <Scalar T>
BasicAnovaTable<T> add1(const BasicLinearFit<T>& fit, std::string_view scope,
                        const BasicDataFrame<T>& data);

}  // namespace mlr

#include <mlr/model/hypotheses/impl/add1.hpp>
