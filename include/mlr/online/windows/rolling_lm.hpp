#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <mlr/data/data_frame.hpp>
#include <mlr/formula/formula.hpp>
#include <mlr/model/lm_options.hpp>
#include <mlr/online/windows/window_options.hpp>
#include <mlr/solver/fit_status.hpp>

namespace mlr {

/// Row i of each member is the fit of the window that ends at row i of the frame.
template <Scalar T>
struct BasicRollingFit {
  std::vector<std::string> names{};  ///< Of the coefficients.
  Matrix<T> coefficients{};
  Matrix<T> std_errors{};
  Vector<T> sigma{};
  Vector<T> r_squared{};
  std::vector<Index> nobs{};  ///< 0 where there is no fit.
  /// Where it is `inaccurate`, what would have fewer than six digits is NaN.
  std::vector<FitStatus> status{};

  /// The coefficients under their names, their errors as "se(name)", then the other numbers.
  BasicDataFrame<T> to_frame() const;
};

using RollingFit = BasicRollingFit<double>;

/// See WindowOptions for `window`, `decay` and `min_rows`, and LmOptions for the rest.
struct RollingOptions {
  std::optional<Index> window{};
  double decay = 1;
  std::optional<Index> min_rows{};
  std::string weights{};
  int threads = 0;
  std::string subset{};
  MissingRows missing = MissingRows::drop;
  std::vector<std::pair<std::string, Contrast>> contrasts{};
};

/// Fits `formula` to the window that ends at each row of `data`. Levels and learned constants are
/// those of the whole frame, and a coefficient that a window cannot estimate is NaN.
///
/// Throws FormulaError and DataError as `lm` does, and FitError for invalid options or beyond
/// `max_result_cells` or `max_window_bytes`.
template <Scalar T>
BasicRollingFit<T> rolling_lm(const std::type_identity_t<BasicFormula<T>>& formula,
                              const BasicDataFrame<T>& data, const RollingOptions& options = {});

}  // namespace mlr

#include <mlr/online/windows/impl/rolling_lm.hpp>
