#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <mlr/data/data_frame.hpp>
#include <mlr/diagnostics/limits.hpp>
#include <mlr/model/linear_fit.hpp>

// Measures of collinearity. They need only the Gram matrix, and leave out aliased columns.
namespace mlr {

template <Scalar T>
struct BasicTermInflation {
  std::string term{};
  T value = missing<T>;  ///< The VIF; generalised if the term has several columns.
  Index df = 0;          ///< Its columns that are not aliased. If there is none, the rest is NaN.
  /// value^(1 / (2 df)): the factor by which the term's standard errors are inflated.
  T adjusted = missing<T>;
};

/// A range with one entry for each term.
template <Scalar T>
struct BasicInflation {
  using Entry = BasicTermInflation<T>;

  std::vector<Entry> rows{};

  auto begin() const { return rows.begin(); }
  auto end() const { return rows.end(); }
  std::size_t size() const { return rows.size(); }
  bool empty() const { return rows.empty(); }
  const Entry& operator[](std::size_t i) const { return rows.at(i); }

  BasicDataFrame<T> to_frame() const;
};

using TermInflation = BasicTermInflation<double>;
using Inflation = BasicInflation<double>;

/// How much the other terms inflate the classical variance of each term of `fit` (Fox and Monette
/// 1992, "Generalized collinearity diagnostics"). With C the centred cross-products, and T and O
/// the columns of the term and of the others,
///
///   GVIF = det(C_TT) det(C_OO) / det(C) = det(C_TT) det((C^-1)_TT).
///
/// Without an intercept the columns are not centred.
template <Scalar T>
BasicInflation<T> vif(const BasicLinearFit<T>& fit);

/// The ratio of the extreme singular values of the weighted X, with columns scaled to unit length
/// (Belsley, Kuh and Welsch 1980, Regression Diagnostics, chapter 3). For their cross-products C it
/// is sqrt(lambda_max(C) lambda_max(C^-1)). Throws FitError if the rank exceeds
/// `max_diagnostic_columns`.
template <Scalar T>
T condition_number(const BasicLinearFit<T>& fit);

}  // namespace mlr

#include <mlr/diagnostics/impl/collinearity.hpp>
