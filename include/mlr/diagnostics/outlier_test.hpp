#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <mlr/data/data_frame.hpp>
#include <mlr/model/linear_model.hpp>

namespace mlr {

template <Scalar T>
struct BasicOutlier {
  std::size_t row = 0;  ///< Its index in the frame.
  std::string name{};   ///< Its name there, or else its number counting from 1.
  T studentized = missing<T>;
  T p_value = missing<T>;
  T bonferroni = missing<T>;  ///< The p-value times the number of rows tested, up to 1.
};

template <Scalar T>
struct BasicOutlierTest {
  double alpha = 0.05;
  bool significant = false;  ///< Whether any Bonferroni p-value is below alpha.
  /// Those rows, the most extreme first, or else just the most extreme. Empty if none can be
  /// tested.
  std::vector<BasicOutlier<T>> rows{};

  BasicDataFrame<T> to_frame() const;
};

using Outlier = BasicOutlier<double>;
using OutlierTest = BasicOutlierTest<double>;

/// The two-sided t test of each studentised residual of `model`, on n - p - 1 degrees of freedom,
/// with Bonferroni's correction for the number of rows. Throws FitError unless `alpha` is in (0,
/// 1).
template <Scalar T>
BasicOutlierTest<T> outlier_test(const BasicLinearModel<T>& model, double alpha = 0.05);

}  // namespace mlr

#include <mlr/diagnostics/impl/outlier_test.hpp>
