#pragma once

// From a CSV file and a formula to a fitted model, its tests and its printed tables.

#include <mlr/core/version.hpp>

// DataFrame, read_csv, write_csv.
#include <mlr/csv/read_csv.hpp>
#include <mlr/csv/write_csv.hpp>

// Formula, DesignMatrix, lm, lm_fit, LinearModel, LinearFit, BoundPredictor.
#include <mlr/model/bound_predictor.hpp>
#include <mlr/model/linear_model.hpp>

// anova, drop1, add1, linear_hypothesis, adjusted_means, pairwise_differences,
// standardized_coefficients, partial_r_squared.
#include <mlr/model/hypotheses/add1.hpp>
#include <mlr/model/hypotheses/adjusted_means.hpp>
#include <mlr/model/hypotheses/anova.hpp>
#include <mlr/model/hypotheses/effect_sizes.hpp>
#include <mlr/model/hypotheses/linear_hypothesis.hpp>
#include <mlr/model/hypotheses/model_comparison.hpp>

// side_by_side.
#include <mlr/model/description/model_table.hpp>

// to_string and operator<< for all of their results.
#include <mlr/report/results/equation_text.hpp>
#include <mlr/report/results/inference_text.hpp>
#include <mlr/report/results/interpretation_text.hpp>
#include <mlr/report/results/model_table_text.hpp>
#include <mlr/report/results/summary_text.hpp>
