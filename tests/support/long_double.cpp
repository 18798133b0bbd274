#include "support/other_scalars.hpp"

namespace mlr {

MLR_TEST_INSTANTIATE_FOR_SCALAR(template, long double);
MLR_TEST_INSTANTIATE_SOLVER(template, long double);

}  // namespace mlr
