#pragma once

#include <string>
#include <vector>

#include <mlr/model/hypotheses/anova_table.hpp>
#include <mlr/model/linear_fit.hpp>

namespace mlr {

template <Scalar T>
struct BasicStandardizedCoefficients {
  struct Row {
    std::string term{};  ///< The coefficient's name.
    T estimate = missing<T>;
    T std_error = missing<T>;
  };

  TestBasis basis{};
  std::vector<Row> rows{};

  BasicDataFrame<T> to_frame() const;
};

template <Scalar T>
struct BasicPartialRSquared {
  struct Row {
    std::string term{};
    Index df = 0;
    T value = missing<T>;
  };

  std::vector<Row> rows{};

  BasicDataFrame<T> to_frame() const;
};

using StandardizedCoefficients = BasicStandardizedCoefficients<double>;
using PartialRSquared = BasicPartialRSquared<double>;

/// Each coefficient but the intercept, times its column's standard deviation over the response's.
/// As in R-squared, these are weighted, net of offsets, and about zero if there is no intercept.
template <Scalar T>
BasicStandardizedCoefficients<T> standardized_coefficients(const BasicLinearFit<T>& fit);

/// For each term SS / (SS + RSS), with SS its sum of squares of type II.
template <Scalar T>
BasicPartialRSquared<T> partial_r_squared(const BasicLinearFit<T>& fit);

}  // namespace mlr

#include <mlr/model/hypotheses/impl/effect_sizes.hpp>
