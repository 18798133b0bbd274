#pragma once

#include <optional>
#include <string>
#include <vector>

#include <mlr/core/text.hpp>
#include <mlr/data/data_frame.hpp>

namespace mlr {

/// A factor, by its column or as the formula spells it, and one of its levels.
struct FactorLevel {
  std::string factor{};
  std::string level{};
};

/// A coefficient times a product of columns.
template <Scalar T>
struct BasicEquationTerm {
  std::vector<std::string> columns{};
  T coefficient = missing<T>;  ///< NaN if the data cannot estimate it at the chosen levels.

  /// As R names coefficients: "wt:hp".
  std::string name() const { return detail::join(columns, ":"); }
};

/// The fitted value of the response: the intercept, plus the terms, plus the offsets.
template <Scalar T>
struct BasicEquation {
  std::string response{};
  std::optional<T> intercept{};  ///< NaN if the data cannot estimate it at the chosen levels.
  std::vector<BasicEquationTerm<T>> terms{};
  std::vector<std::string> offsets{};
  std::vector<FactorLevel> levels{};  ///< Those substituted into the intercept and the terms.
  /// Aliased coefficients that were omitted and apply at these levels. If there are any, the
  /// equation holds only for rows that `predict` finds estimable.
  std::vector<std::string> aliased{};

  /// The columns term and coefficient, with one row for the intercept, each term and each offset.
  BasicDataFrame<T> to_frame() const;
};

using EquationTerm = BasicEquationTerm<double>;
using Equation = BasicEquation<double>;

}  // namespace mlr

#include <mlr/model/description/impl/equation.hpp>
