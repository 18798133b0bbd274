#pragma once

#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/inference/significance_level.hpp>

namespace mlr::detail {

MLR_DECL void check_level(double level) {
  if (is_positive(level) && level < 1) return;
  throw_error<FitError>(
      {"the level is ", format_general(level), ", but it must lie between 0 and 1, as 0.95 does"});
}

MLR_DECL void check_alpha(double alpha) {
  if (is_positive(alpha) && alpha < 1) return;
  throw_error<FitError>(
      {"alpha is ", format_general(alpha), ", but it must lie between 0 and 1, as 0.05 does"});
}

}  // namespace mlr::detail
