#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/design/design_matrix.hpp>
#include <mlr/model/fit_rows.hpp>
#include <mlr/model/linear_fit.hpp>

namespace mlr {

/// A fit together with the columns that it was fitted to, which it shares with their frame and
/// keeps alive. Results for each row take a pass over them, so keep those that you use often.
template <Scalar T>
class BasicLinearModel : public BasicLinearFit<T> {
 public:
  using Real = Working<T>;

  /// These three take the arguments of `lm`, and throw as it does.
  BasicLinearModel(const BasicFormula<T>& formula, const BasicDataFrame<T>& data,
                   const LmOptions& options);
  BasicLinearModel(const BasicFormula<T>& formula, const BasicDataFrame<T>& data);
  explicit BasicLinearModel(const BasicDesignMatrix<T>& design, const LmOptions& options = {});

  /// The same formula and options on other `data`, keeping this model's levels and learned
  /// constants. A coefficient that they cannot estimate is NaN. Throws as `lm` does.
  BasicLinearModel refit(const BasicDataFrame<T>& data) const;

  /// One value for each fitted row, offsets included.
  Vector<T> fitted() const;

  /// The response minus the fitted values. As in R, they are not weighted.
  Vector<T> residuals() const;

  /// The residuals times the square roots of their weights; their variance is sigma^2.
  Vector<T> weighted_residuals() const;

  /// The left side of the formula in each fitted row.
  Vector<T> response() const;

  /// Ones if the fit is not weighted.
  Vector<T> weights() const;

  /// The frame's index of each fitted row.
  std::vector<std::size_t> row_indices() const;

  /// The name in the frame of fitted row `i` in [0, nobs()), or else its number there, from 1.
  std::string row_name(std::size_t i) const;

  /// Aligns `values` for the fitted rows with the frame, with NaN for the rows that were left out.
  /// Throws DataError unless there are `nobs()` values.
  Vector<T> align(const Vector<T>& values) const;

  /// The fit's summary, with the quartiles of the residuals.
  BasicSummary<T> summary() const;

 private:
  friend struct detail::Access;

  using Rows = detail::DesignRows<T>;
  using Cursor = detail::TileCursor<Real>;

  /// `fit` is of these `rows`.
  BasicLinearModel(BasicLinearFit<T> fit, std::shared_ptr<const Rows> rows);
  explicit BasicLinearModel(detail::FitAndRows<T>&& parts);

  const Rows& design_rows() const { return *this->checked(rows_); }

  /// One value for each fitted row, which `write` gives a tile at a time.
  Vector<T> compute_row_values(detail::FunctionRef<void(Cursor&, T*)> write) const;

  std::shared_ptr<const Rows> rows_;
};

using LinearModel = BasicLinearModel<double>;

/// Fits `formula` to `data` by least squares, as R's lm does. Throws FormulaError if the formula is
/// malformed, has no response or names no column; DataError if a column cannot be used or no row is
/// left; and FitError if `options` conflict or fewer than six digits would be certain.
template <Scalar T>
BasicLinearModel<T> lm(const std::type_identity_t<BasicFormula<T>>& formula,
                       const BasicDataFrame<T>& data, const LmOptions& options);

/// The default options have an overload of their own, which compiles no robust errors.
template <Scalar T>
BasicLinearModel<T> lm(const std::type_identity_t<BasicFormula<T>>& formula,
                       const BasicDataFrame<T>& data);

/// `design` has fixed the rows, so this throws FitError if `options` set `weights`, `subset`,
/// `missing` or `contrasts`.
template <Scalar T>
BasicLinearModel<T> lm(const BasicDesignMatrix<T>& design, const LmOptions& options = {});

/// As `lm`, but the result keeps no rows, so nothing is copied even from borrowed memory.
template <Scalar T>
BasicLinearFit<T> lm_fit(const std::type_identity_t<BasicFormula<T>>& formula,
                         const BasicDataFrame<T>& data, const LmOptions& options);

template <Scalar T>
BasicLinearFit<T> lm_fit(const std::type_identity_t<BasicFormula<T>>& formula,
                         const BasicDataFrame<T>& data);

/// The formula and options of an `earlier` fit on other `data`, with its levels and learned
/// constants.
template <Scalar T>
BasicLinearFit<T> lm_fit(const BasicLinearFit<T>& earlier, const BasicDataFrame<T>& data);

}  // namespace mlr

#include <mlr/model/impl/linear_model.hpp>
