#define MLR_UNIT_RESAMPLING MLR_CURRENT_UNIT

#include <mlr/resampling/bootstrap.hpp>
#include <mlr/resampling/permutation.hpp>
