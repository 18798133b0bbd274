#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/warning.hpp>
#include <mlr/inference/coefficient_estimates.hpp>
#include <mlr/model/fit_result.hpp>
#include <mlr/model/prediction.hpp>
#include <mlr/model/summary.hpp>

namespace mlr {
namespace detail {

template <class Base, class T>
concept EstimatesOf = std::derived_from<Base, CoefficientEstimates<T>>;

}  // namespace detail

/// A formula that any estimator has fitted. It adds names, prediction and a summary to the numbers
/// in `Base`, and keeps no rows. It is immutable, so threads can share it.
///
/// `Base` has only the statistics that its estimator defines. Summaries and tables report those of
/// `sigma`, `rss`, `r_squared`, `adjusted_r_squared`, `f_test`, `aic` and `bic` that it has.
template <Scalar T, detail::EstimatesOf<T> Base = CoefficientEstimates<T>>
class FormulaFit : public Base {
 public:
  using Real = Working<T>;

  const BasicFormula<T>& formula() const { return spec().formula(); }
  const BasicDesignSpec<T>& spec() const { return *statistics().spec; }
  const LmOptions& options() const { return statistics().options; }
  std::size_t dropped_as_missing() const { return statistics().dropped_as_missing; }

  /// Spelled as R spells them.
  const std::vector<std::string>& coefficient_names() const& { return spec().coding().names; }
  std::vector<std::string> coefficient_names() const&& { return spec().coding().names; }

  /// The index of the coefficient `name`. Spaces need not be as R prints them, so "I(2*x)" will do.
  /// Throws FitError unless exactly one coefficient has the name, as do the next three.
  Index coefficient_index(std::string_view name) const;

  using Base::coefficient;
  BasicCoefficient<T> coefficient(std::string_view name) const {
    return coefficient(coefficient_index(name));
  }

  using Base::vcov;
  /// The block of the coefficients with these `names`, in this order.
  Matrix<T> vcov(const std::vector<std::string>& names) const;
  // Without this, {"a", "b"} could be read as a pair of iterators.
  Matrix<T> vcov(std::initializer_list<std::string> names) const;

  /// One value for each of `rows`; NaN where an input is missing or the row is not estimable.
  /// Throws DataError if a column is absent, or has the wrong type or a level that was not fitted.
  Vector<T> predict(const BasicDataFrame<T>& rows) const;

  /// The same with standard errors, an interval if one is asked for, and a status for each row.
  /// Also throws FitError unless `options.level` is in (0, 1).
  BasicPrediction<T> predict(const BasicDataFrame<T>& rows, const PredictOptions& options) const;

  /// Why any coefficient or statistic is undefined.
  std::vector<Warning> warnings() const;

  BasicSummary<T> summary() const;

 protected:
  friend struct detail::Access;

  using SharedStatistics = std::shared_ptr<const detail::SufficientStatistics<T>>;

  /// `arguments` construct `Base`. They may point into `predictor`, which is moved afterwards.
  template <class... Arguments>
  FormulaFit(SharedStatistics statistics, detail::LinearPredictor<Real>&& predictor,
             Arguments&&... arguments)
      : Base(std::forward<Arguments>(arguments)...),
        statistics_(std::move(statistics)),
        predictor_(std::move(predictor)) {}

  const detail::SufficientStatistics<T>& statistics() const { return *this->checked(statistics_); }
  const detail::LinearPredictor<Real>& predictor() const { return this->checked(predictor_); }
  detail::FitResult<T> result() const;

 private:
  SharedStatistics statistics_;
  detail::LinearPredictor<Real> predictor_;
};

}  // namespace mlr

#include <mlr/model/impl/formula_fit.hpp>

#if !defined(MLR_COMPILED)
#include <mlr/model/impl/formula_fit.ipp>
#endif
