#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <mlr/core/matrix.hpp>
#include <mlr/data/data_frame.hpp>
#include <mlr/formula/formula.hpp>
#include <mlr/model/lm_options.hpp>

namespace mlr {

enum class GroupStatus {
  ok,
  rank_deficient,  ///< The fit is valid, and its aliased coefficients are NaN.
  no_rows,         ///< Every row is incomplete, without weight or outside the subset.
  failed,          ///< `lm` would throw for these rows. The group's message says why.
};

/// The fits of `lm_by`. Each member but `names` has one row, or one entry, for each group.
template <Scalar T>
struct BasicGroupFits {
  BasicDataFrame<T> groups{};        ///< The values of the grouping columns.
  std::vector<std::string> names{};  ///< Of the coefficients.
  std::vector<GroupStatus> status{};
  std::vector<std::string> messages{};  ///< Empty unless the group failed.
  Matrix<T> coefficients{};
  Matrix<T> std_errors{};
  Matrix<T> t_values{};
  Matrix<T> p_values{};
  Vector<T> sigma{};
  Vector<T> r_squared{};
  std::vector<Index> nobs{};
  std::vector<Index> df_residual{};

  /// One row for each group and coefficient: the grouping columns, term, estimate, std_error,
  /// t_value, p_value, and the group's sigma, r_squared, nobs, df_residual and status.
  BasicDataFrame<T> to_frame() const;
};

using GroupFits = BasicGroupFits<double>;

/// Fits `formula` to each group of rows that agree in the columns or expressions `by`. Groups are
/// sorted by those, and share the levels and learned constants of the whole frame. `options` are as
/// for `lm`. An invalid value fails only its own group.
///
/// Throws DataError if `by` is empty or unknown or no group is valid, FormulaError for an invalid
/// formula, and FitError for invalid options or a result beyond `max_result_cells`.
template <Scalar T>
BasicGroupFits<T> lm_by(const std::type_identity_t<BasicFormula<T>>& formula,
                        const BasicDataFrame<T>& data, const std::vector<std::string>& by,
                        const LmOptions& options = {});

/// The same for one column or expression.
template <Scalar T>
BasicGroupFits<T> lm_by(const std::type_identity_t<BasicFormula<T>>& formula,
                        const BasicDataFrame<T>& data, std::string_view by,
                        const LmOptions& options = {});

/// The same for a braced list. Without it, {"a", "b"} could be read as a pair of iterators.
template <Scalar T>
BasicGroupFits<T> lm_by(const std::type_identity_t<BasicFormula<T>>& formula,
                        const BasicDataFrame<T>& data, std::initializer_list<std::string> by,
                        const LmOptions& options = {});

}  // namespace mlr

#include <mlr/groups/impl/lm_by.hpp>
