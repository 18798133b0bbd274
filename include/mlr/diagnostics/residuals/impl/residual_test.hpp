#pragma once

#include <mlr/core/config.hpp>
#include <mlr/diagnostics/residuals/residual_test.hpp>

namespace mlr {

template <Scalar T>
BasicDataFrame<T> BasicResidualTest<T>::to_frame() const {
  BasicDataFrame<T> frame;
  frame.add("test", {name}).set_row_names("test").add("statistic", {statistic});
  frame.add("df1", {df1}).add("df2", {df2}).add("p_value", {p_value});
  return frame;
}

MLR_INSTANTIATE(DIAGNOSTICS, struct BasicResidualTest<double>);

}  // namespace mlr
