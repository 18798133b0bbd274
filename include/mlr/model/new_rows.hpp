#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/design/computed_column.hpp>
#include <mlr/design/design_rows.hpp>
#include <mlr/model/sufficient_statistics.hpp>

// What prediction asks of new rows beyond the columns of the design.
namespace mlr::detail {

/// Where the fitted rows or the new ones are times and the others plain numbers, as in a file of
/// format version 1, nothing is converted. Throws DataError if the numbers are in the other unit.
template <Scalar T>
void require_fitted_time_units(const SufficientStatistics<T>& statistics,
                               const BasicDataFrame<T>& frame) {
  const LearnedDesign<T>& design = Access::learned(*statistics.spec);
  const auto is_time = [](TimeUnit unit) { return unit != TimeUnit::none; };
  if (std::ranges::none_of(frame.columns(), is_time, &BasicColumn<T>::time_unit) &&
      std::ranges::none_of(design.inputs, is_time, &DesignInput::time_unit))
    return;
  const std::vector<bool> needed = design.find_used_inputs(/*for_fit=*/false);
  for (std::size_t i = 0; i < needed.size(); ++i) {
    const DesignInput& input = design.inputs[i];
    if (!needed[i] || !frame.contains(input.name)) continue;
    const BasicColumn<T>& column = frame[input.name];
    if (!column.is_numeric() || is_time(column.time_unit()) == is_time(input.time_unit)) continue;
    const auto range = std::ranges::find(statistics.ranges(), input.name, &InputRange<T>::name);
    if (range == statistics.ranges().end()) continue;
    const auto fitted =
        static_cast<double>((std::max)(std::abs(range->lowest), std::abs(range->highest)));
    // The unit that a value implies is monotonic in its magnitude, so the extremes decide.
    T smallest = infinity<T>;
    T largest = 0;
    for (const T value : column.values()) {
      if (is_missing(value)) continue;
      if (std::abs(value) <= std::abs(smallest)) smallest = value;
      if (std::abs(value) >= std::abs(largest)) largest = value;
    }
    if (std::abs(smallest) > std::abs(largest)) continue;
    for (const T value : {smallest, largest}) {
      if (is_time(input.time_unit)) {
        require_same_time_scale(input.name, fitted, input.time_unit, static_cast<double>(value));
      } else {
        require_same_time_scale(input.name, static_cast<double>(value), column.time_unit(), fitted);
      }
    }
  }
}

/// The weight of each row of `frame` under a weighted `design`.
template <Scalar T>
BasicColumn<T> compute_new_weights(const LearnedDesign<T>& design,
                                   const DesignVariable<Working<T>>& weights,
                                   const BasicDataFrame<T>& frame) {
  std::vector<const Transform<Working<T>>*> mentions;
  collect_inputs(Access::transform(weights), mentions);
  std::vector<bool> needed(design.inputs.size());
  for (const auto* mention : mentions) {
    needed[mention->input] = true;
    if (frame.contains(mention->name)) continue;
    throw_error<DataError>(
        {"a prediction interval of a weighted fit depends on each new row's weight; "
         "add the column ",
         Quoted{mention->name}});
  }
  InputTable<T> inputs(frame, needed.size());
  for (std::size_t i = 0; i < needed.size(); ++i) inputs.bind(design.inputs[i], needed[i], &design);
  BasicColumn<T> column =
      compute_column<T>({&design.formula, &inputs.columns()}, weights, RowSet(frame.rows()));
  for (std::size_t row = 0; row < column.size(); ++row) {
    const T weight = column.values()[row];
    if (is_missing(weight) || weight >= 0) continue;
    throw_error<DataError>({"the weight ", Quoted{weights.name}, " is ", format_general(weight),
                            " in row ", row + 1, "; a weight must be finite and not negative"});
  }
  return column;
}

}  // namespace mlr::detail
