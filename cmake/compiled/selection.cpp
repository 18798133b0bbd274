#define MLR_UNIT_SELECTION MLR_CURRENT_UNIT

#include <mlr/selection/compare.hpp>
#include <mlr/selection/cross_validation.hpp>
#include <mlr/selection/impl/folds.ipp>
#include <mlr/selection/impl/options.ipp>
#include <mlr/selection/impl/scope.ipp>
#include <mlr/selection/stepwise/step.hpp>
#include <mlr/selection/subsets/best_subsets.hpp>
