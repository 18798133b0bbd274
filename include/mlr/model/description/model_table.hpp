#pragma once

#include <optional>
#include <string>
#include <vector>

#include <mlr/core/text.hpp>
#include <mlr/model/linear_fit.hpp>

namespace mlr {

/// One model of a side-by-side table.
template <Scalar T>
struct BasicModelColumn {
  std::string name{};
  std::string response{};
  std::string covariance{};  ///< Empty for the classical one.
  /// One for each of the table's terms: nothing if the model lacks it, and NaN if it is aliased.
  std::vector<std::optional<BasicCoefficient<T>>> coefficients{};
  Index nobs = 0;
  T r_squared = missing<T>;
  T adjusted_r_squared = missing<T>;
  T sigma = missing<T>;
  BasicFTest<T> f_test{};
  T aic = missing<T>;
  T bic = missing<T>;
  std::vector<Warning> warnings{};
};

/// Several models side by side, with their coefficients matched by name.
template <Scalar T>
struct BasicModelTable {
  std::vector<std::string> terms{};  ///< In order of first appearance.
  std::vector<BasicModelColumn<T>> models{};

  /// Appends the `fit` of any estimator as a column headed `name`. Statistics that it lacks are
  /// NaN.
  template <detail::EstimatesOf<T> Base>
  BasicModelTable& add(const std::string& name, const FormulaFit<T, Base>& fit);

  /// One row for each coefficient of each model.
  BasicDataFrame<T> to_frame() const;
};

using ModelColumn = BasicModelColumn<double>;
using ModelTable = BasicModelTable<double>;

/// A table of the models, named (1), (2) and so on. To choose the names, `add` to a ModelTable.
template <Scalar T, detail::EstimatesOf<T> First, detail::EstimatesOf<T>... Rest>
BasicModelTable<T> side_by_side(const FormulaFit<T, First>& first,
                                const FormulaFit<T, Rest>&... rest) {
  BasicModelTable<T> table;
  table.add("(1)", first);
  (table.add(detail::concat({"(", table.models.size() + 1, ")"}), rest), ...);
  return table;
}

}  // namespace mlr

#include <mlr/model/description/impl/model_table.hpp>
