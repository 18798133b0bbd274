#pragma once

// Whether a fit can be trusted: influence, collinearity, residual tests and a verdict on each.

#include <mlr/diagnostics/collinearity.hpp>
#include <mlr/diagnostics/conditions/check_conditions.hpp>
#include <mlr/diagnostics/influence.hpp>
#include <mlr/diagnostics/outlier_test.hpp>
#include <mlr/diagnostics/residuals/autocorrelation.hpp>
#include <mlr/diagnostics/residuals/curvature.hpp>
#include <mlr/diagnostics/residuals/heteroskedasticity.hpp>
#include <mlr/diagnostics/residuals/normality.hpp>
#include <mlr/lm.hpp>
#include <mlr/report/results/diagnostics_text.hpp>
