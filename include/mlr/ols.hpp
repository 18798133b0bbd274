#pragma once

// Least squares on Eigen matrices.

#include <mlr/core/version.hpp>
#include <mlr/estimators/ols/fixed_design.hpp>
#include <mlr/estimators/ols/ols.hpp>
