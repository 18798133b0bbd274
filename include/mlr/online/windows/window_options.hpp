#pragma once

#include <cstddef>
#include <optional>

#include <mlr/core/config.hpp>
#include <mlr/core/matrix.hpp>

namespace mlr {

/// The limit on the memory for the rows and partial sums of one window.
inline constexpr std::size_t max_window_bytes = 2'000'000'000;

/// With a smaller decay, a row is forgotten before the next few can determine a fit.
inline constexpr double min_decay = 0.001;

/// With neither `window` nor `decay`, the window expands: it holds every row so far.
struct WindowOptions {
  /// The length of a moving window, at least 1. It counts rows that are missing or have no weight.
  std::optional<Index> window{};
  /// In [min_decay, 1]. Each new row multiplies all earlier weights by this.
  double decay = 1;
  /// The usable rows needed for a result, from 1 to `window`. If unset, a moving window must be
  /// full.
  std::optional<Index> min_rows{};
  bool intercept = true;
};

namespace detail {

/// Throws FitError if a field is outside its range, or if both `window` and `decay` are set.
void validate_window_options(const WindowOptions& options);

}  // namespace detail
}  // namespace mlr

#if !defined(MLR_COMPILED)
#include <mlr/online/windows/impl/window_options.ipp>
#endif
