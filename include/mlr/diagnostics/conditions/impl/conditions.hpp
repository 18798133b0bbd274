#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/diagnostics/conditions/conditions.hpp>

namespace mlr {

template <Scalar T>
bool BasicCondition<T>::needs_attention() const {
  return verdict == Verdict::problem || verdict == Verdict::inconclusive;
}

template <Scalar T>
std::vector<BasicCondition<T>> BasicConditions<T>::all() const {
  return {linearity, normality, constant_variance, independence};
}

template <Scalar T>
bool BasicConditions<T>::ok() const {
  return std::ranges::none_of(all(), [](const auto& c) { return c.verdict == Verdict::problem; });
}

template <Scalar T>
bool BasicConditions<T>::needs_attention() const {
  return std::ranges::any_of(all(), &BasicCondition<T>::needs_attention);
}

template <Scalar T>
BasicDataFrame<T> BasicConditions<T>::to_frame() const {
  using Row = BasicCondition<T>;
  using Test = BasicResidualTest<T>;
  const std::vector<Row> rows = all();
  std::vector<std::string_view> verdicts;
  std::vector<Test> tests;
  for (const Row& row : rows) {
    verdicts.push_back(to_string(row.verdict));
    tests.push_back(row.test);
  }
  BasicDataFrame<T> frame;
  frame.add("condition", detail::extract_field(rows, &Row::name)).set_row_names("condition");
  frame.add("verdict", verdicts).add("test", detail::extract_field(tests, &Test::name));
  frame.add("statistic", detail::extract_field(tests, &Test::statistic));
  frame.add("p_value", detail::extract_field(tests, &Test::p_value));
  frame.add("size", detail::extract_field(rows, &Row::size));
  frame.add("largest_departure", detail::extract_field(rows, &Row::largest_departure));
  return frame;
}

MLR_INSTANTIATE(DIAGNOSTICS, struct BasicCondition<double>);
MLR_INSTANTIATE(DIAGNOSTICS, struct BasicConditions<double>);

}  // namespace mlr
