#pragma once

#include <string>
#include <vector>

#include <mlr/core/matrix.hpp>
#include <mlr/data/data_frame.hpp>

namespace mlr {

/// The covariance and the degrees of freedom of the t and F tests in a result.
struct TestBasis {
  std::string covariance{};  ///< Such as "HC3". Empty if it is the classical one.
  Index df_inference = 0;    ///< Of t, and of the denominator of F; 0 if it varies by row.
};

enum class AnovaKind { sequential, type2, type3, comparison, deletions, additions };

/// Where R leaves a cell blank, a number is NaN and `df` is 0.
template <Scalar T>
struct BasicAnovaRow {
  std::string term{};  ///< In a comparison of models, the formula.
  Index df = 0;
  T sum_sq = missing<T>;
  T f_value = missing<T>;
  T p_value = missing<T>;
  /// The rest describe the row's own model, in a comparison, `drop1` or `add1`.
  Index df_residual = 0;
  T rss = missing<T>;
  /// As R's drop1 prints it, which differs from `aic()` by a constant, but adjusted for clusters.
  T aic = missing<T>;

  T mean_sq() const { return df == 0 ? missing<T> : sum_sq / static_cast<T>(df); }
};

/// The rows are those of R's table, in its order.
template <Scalar T>
struct BasicAnovaTable {
  using Row = BasicAnovaRow<T>;

  AnovaKind kind = AnovaKind::sequential;
  std::string response{};
  std::string formula{};
  TestBasis basis{};
  std::vector<Row> rows{};

  BasicDataFrame<T> to_frame() const;
};

using AnovaRow = BasicAnovaRow<double>;
using AnovaTable = BasicAnovaTable<double>;

}  // namespace mlr

#include <mlr/model/hypotheses/impl/anova_table.hpp>
