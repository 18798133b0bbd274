#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

#include <mlr/model/linear_model.hpp>
#include <mlr/selection/options.hpp>

namespace mlr {

/// The errors in predicting some rows from fits without them. Means are weighted as the fit is.
template <Scalar T>
struct BasicHeldOutError {
  Index predicted = 0;
  /// Rows that the other folds cannot estimate, such as the only row of a level. They do not count.
  Index unpredicted = 0;
  T rmse = missing<T>;
  T mae = missing<T>;
};

/// The errors over all rows, and then by fold and by row.
template <Scalar T>
struct BasicCrossValidation : BasicHeldOutError<T> {
  std::string formula{};
  std::vector<BasicHeldOutError<T>> folds{};
  std::vector<std::size_t> fold_of{};  ///< For each fitted row.
  Vector<T> predictions{};             ///< For each fitted row; NaN if there is none.
  bool stopped_early = false;          ///< By the progress callback, so `folds` lacks some.
  std::string clusters{};              ///< The cluster columns that the folds keep whole, if any.

  /// One row for each fold.
  BasicDataFrame<T> to_frame() const;
};

using HeldOutError = BasicHeldOutError<double>;
using CrossValidation = BasicCrossValidation<double>;

/// K-fold cross-validation of `formula` on `data`. Every fold keeps the levels and learned
/// constants of the whole data, and a seed gives the same folds on every platform. The folds keep a
/// model's clusters whole.
///
/// Throws as `lm` does; FitError unless `folds` is from 2 to the number of fitted rows; and
/// DataError if `assignment` lacks a valid fold for each row of the frame or uses only one fold.
template <Scalar T>
BasicCrossValidation<T> cross_validate(const std::type_identity_t<BasicFormula<T>>& formula,
                                       const BasicDataFrame<T>& data,
                                       const CrossValidationOptions& options = {});

/// The same for a fitted model, with its rows and its options. Throws FitError if `options.fit` is
/// set.
template <Scalar T>
BasicCrossValidation<T> cross_validate(const BasicLinearModel<T>& model,
                                       const CrossValidationOptions& options = {});

}  // namespace mlr

#include <mlr/selection/impl/cross_validation.hpp>
