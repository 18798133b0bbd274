#pragma once

#include <mlr/core/config.hpp>
#include <mlr/model/description/interpretation.hpp>

namespace mlr {

template <Scalar T>
BasicDataFrame<T> BasicInterpretation<T>::to_frame() const {
  using Row = BasicInterpretationRow<T>;
  BasicDataFrame<T> frame;
  frame.add("term", detail::extract_field(rows, &Row::term)).set_row_names("term");
  frame.add("estimate", detail::extract_field(rows, &Row::estimate));
  frame.add("p_value", detail::extract_field(rows, &Row::p_value));
  frame.add("sentence", detail::extract_field(rows, &Row::sentence));
  return frame;
}

MLR_INSTANTIATE(DESCRIPTION, struct BasicInterpretation<double>);

}  // namespace mlr
