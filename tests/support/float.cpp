#include "support/other_scalars.hpp"

namespace mlr {

MLR_TEST_INSTANTIATE_FOR_SCALAR(template, float);

}  // namespace mlr
