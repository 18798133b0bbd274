#pragma once

#include <mlr/core/attributes.hpp>
#include <mlr/core/error.hpp>
#include <mlr/model/fit_rows.hpp>

namespace mlr::detail {

MLR_COLD MLR_DECL void throw_fit_status(FitStatus status) {
  if (status == FitStatus::inaccurate) {
    throw FitError(
        "fewer than six digits are certain: the columns are too nearly collinear, or the residuals "
        "too small; center the predictors, or in place of Method::normal_equations use "
        "Method::automatic or Method::qr");
  }
  if (status == FitStatus::no_rows) throw DataError("no row is left to fit");
  throw DataError(
      "a product of the formula's variables is too large for the number type; rescale them");
}

}  // namespace mlr::detail
