#define MLR_UNIT_DISTRIBUTIONS MLR_CURRENT_UNIT

#include <mlr/distributions/distributions.hpp>
