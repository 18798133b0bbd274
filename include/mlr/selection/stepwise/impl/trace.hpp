#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/selection/stepwise/trace.hpp>

namespace mlr {

template <Scalar T>
std::vector<BasicStep<T>> BasicStepTrace<T>::path() const {
  std::vector<BasicStep<T>> all = {start};
  all.insert(all.end(), moves.begin(), moves.end());
  return all;
}

template <Scalar T>
BasicDataFrame<T> BasicStepTrace<T>::to_frame() const {
  using Row = BasicStep<T>;
  const std::vector<Row> rows = path();
  std::vector<std::string> actions(rows.size(), "start");
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].action != StepAction::start)
      actions[i] = rows[i].action == StepAction::add ? "add" : "drop";
  }
  BasicDataFrame<T> frame;
  frame.add("action", std::move(actions));
  frame.add("term", detail::extract_field(rows, &Row::term));
  frame.add("df", detail::extract_field(rows, &Row::df));
  frame.add("f_value", detail::extract_field(rows, &Row::f_value));
  frame.add("p_value", detail::extract_field(rows, &Row::p_value));
  frame.add("df_residual", detail::extract_field(rows, &Row::df_residual));
  frame.add("rss", detail::extract_field(rows, &Row::rss));
  frame.add("aic", detail::extract_field(rows, &Row::aic));
  frame.add("bic", detail::extract_field(rows, &Row::bic));
  frame.add("adjusted_r_squared", detail::extract_field(rows, &Row::adjusted_r_squared));
  return frame;
}

template <Scalar T>
const std::vector<BasicStep<T>>& BasicStepTrace<T>::require_moves() const {
  if (!empty()) return moves;
  throw FitError(
      "the search made no move, so steps has no front() or back(); check empty(), or use start "
      "or path()");
}

MLR_INSTANTIATE(SELECTION, struct BasicStepTrace<double>);

}  // namespace mlr
