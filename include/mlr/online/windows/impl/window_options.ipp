#pragma once

#include <string>

#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/online/windows/window_options.hpp>

namespace mlr::detail {

MLR_DECL void validate_window_options(const WindowOptions& options) {
  if (options.window && *options.window < 1) {
    throw_error<FitError>(
        {"the window is ", std::to_string(*options.window),
         ", but it needs at least one row; leave it unset for an expanding window"});
  }
  if (is_missing(options.decay) || options.decay < min_decay || options.decay > 1) {
    throw_error<FitError>({"the decay is ", format_general(options.decay),
                           ", but it must lie between ", format_general(min_decay),
                           " and 1, as 0.99 does"});
  }
  if (options.window && options.decay < 1) {
    throw FitError("a window either moves or decays; set only one of window and decay");
  }
  if (options.min_rows &&
      (*options.min_rows < 1 || *options.min_rows > options.window.value_or(*options.min_rows))) {
    throw_error<FitError>({"min_rows is ", std::to_string(*options.min_rows),
                           ", but it must be at least 1 and no more than the window"});
  }
}

}  // namespace mlr::detail
