#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <mlr/data/data_frame.hpp>
#include <mlr/model/linear_model.hpp>

// The effect of deleting each row, without refitting (Belsley, Kuh and Welsch 1980, Regression
// Diagnostics, chapter 2; Cook 1977, "Detection of influential observation in linear regression").
// With the weighted row x_i, its residual e_i, V = (X'X)^-1 and the rank p:
//
//   leverage         h_i = x_i'V x_i
//   standardized     r_i = e_i / (s sqrt(1 - h_i))
//   studentized      t_i = r_i sqrt((n - p - 1) / (n - p - r_i^2))
//   Cook's distance  D_i = r_i^2 h_i / ((1 - h_i) p)
//   DFFITS           t_i sqrt(h_i / (1 - h_i))
//   DFBETAS          t_i (V x_i)_j / sqrt((1 - h_i) V_jj)
namespace mlr {

/// One value for each fitted row. Residuals are those of the weighted fit. In a row of leverage 1,
/// and in every row of a perfect fit, all but the leverage are NaN.
template <Scalar T>
struct BasicInfluence {
  Vector<T> leverage{};
  Vector<T> standardized{};  ///< The residual over its standard error.
  Vector<T> studentized{};   ///< The same, with sigma estimated without the row.
  Vector<T> cooks_distance{};
  Vector<T> dffits{};
  T press = missing<T>;                    ///< The weighted sum of squared leave-one-out errors.
  std::vector<std::size_t> row_indices{};  ///< The frame's index of each row.
  BasicDataFrame<T> names{};               ///< The frame's column of row names, if it has one.

  /// The name in the frame of the i-th fitted row, or else its number there, counting from 1.
  /// Throws std::out_of_range unless i is below the number of fitted rows.
  std::string row_name(std::size_t i) const { return names.row_name(row_indices.at(i)); }

  BasicDataFrame<T> to_frame() const;
};

using Influence = BasicInfluence<double>;

/// The leverages, scaled residuals and influence measures of `model`, from one pass over its rows.
template <Scalar T>
BasicInfluence<T> influence(const BasicLinearModel<T>& model);

/// How far each row moves each coefficient, in standard errors: one row for each fitted row, and
/// one column for each coefficient, which is NaN if it is aliased.
template <Scalar T>
Matrix<T> dfbetas(const BasicLinearModel<T>& model);

}  // namespace mlr

#include <mlr/diagnostics/impl/influence.hpp>
