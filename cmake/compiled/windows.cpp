#define MLR_UNIT_WINDOWS MLR_CURRENT_UNIT

#include <mlr/online/windows/impl/window_options.ipp>
#include <mlr/online/windows/rolling.hpp>
#include <mlr/online/windows/rolling_lm.hpp>
