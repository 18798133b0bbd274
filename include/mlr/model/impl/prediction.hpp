#pragma once

#include <string_view>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/model/prediction.hpp>

namespace mlr {

template <Scalar T>
BasicDataFrame<T> BasicPrediction<T>::to_frame() const {
  std::vector<std::string_view> labels(status.size());
  for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = to_string(status[i]);
  BasicDataFrame<T> frame;
  frame.add("fit", fit).add("lower", lower).add("upper", upper).add("std_error", std_error);
  return frame.add("status", labels);
}

MLR_INSTANTIATE(MODEL, struct BasicPrediction<double>);

}  // namespace mlr
