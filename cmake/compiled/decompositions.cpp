#define MLR_UNIT_DECOMPOSITIONS MLR_CURRENT_UNIT

#include <mlr/covariance/decompositions.hpp>
