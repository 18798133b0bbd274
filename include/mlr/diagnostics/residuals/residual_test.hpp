#pragma once

#include <string>

#include <mlr/core/matrix.hpp>
#include <mlr/data/data_frame.hpp>

namespace mlr {

/// A test of a model's residuals. The statistic and p-value are NaN where it is undefined.
template <Scalar T>
struct BasicResidualTest {
  std::string name{};    ///< Such as "Breusch-Pagan".
  std::string symbol{};  ///< Of the statistic, such as "BP".
  T statistic = missing<T>;
  Index df1 = 0;  ///< Of a chi-squared, or of the numerator of an F; otherwise 0.
  Index df2 = 0;  ///< Of the denominator of an F; otherwise 0.
  T p_value = missing<T>;

  BasicDataFrame<T> to_frame() const;
};

using ResidualTest = BasicResidualTest<double>;

}  // namespace mlr

#include <mlr/diagnostics/residuals/impl/residual_test.hpp>
