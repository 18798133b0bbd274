#pragma once

// Choosing a model: stepwise and exhaustive searches, comparison and cross-validation.

#include <mlr/lm.hpp>
#include <mlr/report/results/comparison_text.hpp>
#include <mlr/report/results/step_text.hpp>
#include <mlr/selection/compare.hpp>
#include <mlr/selection/cross_validation.hpp>
#include <mlr/selection/stepwise/step.hpp>
#include <mlr/selection/subsets/best_subsets.hpp>
