#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>

#include <mlr/core/config.hpp>
#include <mlr/core/text.hpp>
#include <mlr/online/windows/rolling.hpp>

namespace mlr {

template <Scalar T>
BasicRollingLm<T>::BasicRollingLm(Index predictors, const WindowOptions& options)
    : predictors_(detail::to_size(predictors)),
      first_predictor_(options.intercept ? 1 : 0),
      solver_(make_solver(predictors, options)) {
  solve();
}

template <Scalar T>
auto BasicRollingLm<T>::make_solver(Index predictors, const WindowOptions& options)
    -> detail::WindowSolver<Real> {
  detail::validate_window_options(options);
  if (predictors < (options.intercept ? 0 : 1)) {
    detail::throw_error<FitError>({"there are ", std::to_string(predictors),
                                   " predictors, but a model needs at least one coefficient"});
  }
  detail::ModelColumns<Real> model{.data_epsilon = detail::epsilon<T>};
  if (options.intercept) model.constant = 0;
  return {detail::to_size(predictors) + (options.intercept ? 1 : 0), model, options,
          (std::numeric_limits<std::size_t>::max)()};
}

template <Scalar T>
void BasicRollingLm<T>::add_row(const detail::StridedView<T>& x, T y, T weight) {
  this->require_not_moved_from();
  const auto throw_invalid_value = [&](std::string_view name, Real value, const char* fix) {
    detail::throw_error<DataError>(
        {name, " is ", detail::format_general(value), " in row ", rows_ + 1, "; ", fix});
  };
  if (x.rows != predictors_ || x.columns != 1) {
    detail::throw_error<DataError>({"the row has ", x.rows * x.columns, " values for ", predictors_,
                                    " predictors; give one vector, without a 1 for the intercept"});
  }
  if (!is_missing(weight) && (weight < 0 || !detail::is_finite(weight))) {
    throw_invalid_value("the weight", weight,
                        "weights are precisions, so they must be finite and not negative");
  }
  bool usable = !is_missing(weight) && weight > 0;
  Real* const row = solver_.row() + first_predictor_;
  for (std::size_t j = 0; j <= predictors_; ++j) {
    row[j] = j < predictors_ ? *x.at(j, 0) : y;
    usable = usable && !is_missing(row[j]);
  }
  for (std::size_t j = 0; usable && j <= predictors_; ++j) {
    if (detail::is_finite(row[j])) continue;
    throw_invalid_value(j < predictors_ ? detail::concat({"predictor ", j + 1}) : "the response",
                        row[j], "give NaN to leave a row out");
  }
  ++rows_;
  solver_.advance(usable ? weight : 0);
  solve();
}

template <Scalar T>
void BasicRollingLm<T>::solve() {
  solver_.solve(this->solution_storage());
  this->update_estimates(solver_.instruction_set());
}

MLR_INSTANTIATE(WINDOWS, class BasicRollingLm<double>);

}  // namespace mlr
