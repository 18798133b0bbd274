#define MLR_UNIT_TRANSFORMS MLR_CURRENT_UNIT

#include <mlr/design/computed_column.hpp>
#include <mlr/design/transforms/contrast_call.hpp>
#include <mlr/design/transforms/impl/argument_matching.ipp>
#include <mlr/design/transforms/impl/labels.ipp>
#include <mlr/design/transforms/impl/time_functions.ipp>
