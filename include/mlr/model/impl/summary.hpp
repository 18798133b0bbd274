#pragma once

#include <mlr/core/config.hpp>
#include <mlr/model/summary.hpp>

namespace mlr {

template <Scalar T>
BasicDataFrame<T> BasicSummary<T>::to_frame() const {
  BasicDataFrame<T> frame;
  frame.add("term", names).set_row_names("term");
  frame.add("estimate", detail::extract_field(coefficients, &BasicCoefficient<T>::estimate));
  frame.add("std_error", detail::extract_field(coefficients, &BasicCoefficient<T>::std_error));
  frame.add("t_value", detail::extract_field(coefficients, &BasicCoefficient<T>::t_value));
  frame.add("p_value", detail::extract_field(coefficients, &BasicCoefficient<T>::p_value));
  return frame;
}

MLR_INSTANTIATE(MODEL, struct BasicSummary<double>);

}  // namespace mlr
