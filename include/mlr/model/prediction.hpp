#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <mlr/core/matrix.hpp>
#include <mlr/data/data_frame.hpp>

namespace mlr {

enum class Interval {
  none,
  confidence,  ///< For the mean response.
  prediction,  ///< For one new observation.
};

struct PredictOptions {
  Interval interval = Interval::none;
  double level = 0.95;  ///< In (0, 1).
};

enum class RowStatus : std::uint8_t {
  ok,
  outside_range,  ///< An input lies beyond its training range. The value is given all the same.
  not_estimable,  ///< It depends on an aliased coefficient, so it is NaN.
  missing,        ///< An input is missing, so it is NaN.
  /// The value is given, but the standard error or the interval is NaN: the variance is negative,
  /// zero to within rounding or unknown.
  undefined_variance,
};

constexpr std::string_view to_string(RowStatus status) {
  if (status == RowStatus::outside_range) return "outside range";
  if (status == RowStatus::not_estimable) return "not estimable";
  if (status == RowStatus::undefined_variance) return "undefined variance";
  return status == RowStatus::missing ? "missing" : "ok";
}

/// One entry for each new row. Without an interval, `lower` and `upper` are NaN.
template <Scalar T>
struct BasicPrediction {
  Vector<T> fit{};
  Vector<T> lower{};
  Vector<T> upper{};
  Vector<T> std_error{};  ///< Of the fitted mean, whichever the interval.
  std::vector<RowStatus> status{};

  BasicDataFrame<T> to_frame() const;
};

using Prediction = BasicPrediction<double>;

}  // namespace mlr

#include <mlr/model/impl/prediction.hpp>
