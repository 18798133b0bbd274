#pragma once

#include <mlr/core/config.hpp>
#include <mlr/model/description/equation.hpp>

namespace mlr {

template <Scalar T>
BasicDataFrame<T> BasicEquation<T>::to_frame() const {
  std::vector<std::string> names;
  std::vector<T> values;
  if (intercept) {
    names.emplace_back("(Intercept)");
    values.push_back(*intercept);
  }
  for (const BasicEquationTerm<T>& term : terms) {
    names.push_back(term.name());
    values.push_back(term.coefficient);
  }
  names.insert(names.end(), offsets.begin(), offsets.end());
  values.resize(names.size(), 1);
  BasicDataFrame<T> frame;
  frame.add("term", names).set_row_names("term").add("coefficient", values);
  return frame;
}

MLR_INSTANTIATE(DESCRIPTION, struct BasicEquation<double>);

}  // namespace mlr
