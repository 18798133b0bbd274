#pragma once

#include <ostream>
#include <string>

namespace mlr {

enum class WarningKind {
  aliased,            ///< Earlier columns reproduce this one, so its coefficient is NaN.
  constant_response,  ///< There is no variation to explain.
  perfect_fit,        ///< The residuals are zero to within rounding.
  saturated,          ///< No residual degrees of freedom are left.
  leverage_one,       ///< A row fixes its own fitted value, so its residual says nothing.
  negative_variance,  ///< Two-way clustering gave a coefficient one, so its error is NaN.
  zero_variance,      ///< A robust variance is only rounding error, so its error and tests are NaN.
  singular_covariance,  ///< The slopes' robust covariance has no inverse, so F is NaN.
};

/// A condition that affects how a result is interpreted. The numbers of the result remain correct.
struct Warning {
  WarningKind kind = WarningKind::aliased;
  std::string message;

  friend std::ostream& operator<<(std::ostream& out, const Warning& warning) {
    return out << warning.message;
  }
};

}  // namespace mlr
