#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/model/fit_warnings.hpp>
#include <mlr/model/formula_fit.hpp>
#include <mlr/model/predictor.hpp>

namespace mlr {
namespace detail {

/// See FormulaFit::coefficient_index.
Index find_coefficient(std::span<const std::string> names, std::string_view name);

}  // namespace detail

template <Scalar T, detail::EstimatesOf<T> Base>
detail::FitResult<T> FormulaFit<T, Base>::result() const {
  detail::FitResult<T> view{statistics(), predictor_, this->covariance_, this->df_};
  if constexpr (requires { this->sigma(); }) view.sigma = this->sigma();
  if constexpr (requires { this->rss(); }) view.rss = this->rss();
  return view;
}

template <Scalar T, detail::EstimatesOf<T> Base>
Index FormulaFit<T, Base>::coefficient_index(std::string_view name) const {
  return detail::find_coefficient(coefficient_names(), name);
}

template <Scalar T, detail::EstimatesOf<T> Base>
Matrix<T> FormulaFit<T, Base>::vcov(const std::vector<std::string>& names) const {
  std::vector<Index> indices(names.size());
  for (std::size_t k = 0; k < names.size(); ++k) indices[k] = coefficient_index(names[k]);
  return this->covariance().compute_block(indices).template cast<T>();
}

template <Scalar T, detail::EstimatesOf<T> Base>
Matrix<T> FormulaFit<T, Base>::vcov(std::initializer_list<std::string> names) const {
  return vcov(std::vector<std::string>(names));
}

template <Scalar T, detail::EstimatesOf<T> Base>
Vector<T> FormulaFit<T, Base>::predict(const BasicDataFrame<T>& rows) const {
  return detail::Predictor<T>(result()).predict(rows);
}

template <Scalar T, detail::EstimatesOf<T> Base>
BasicPrediction<T> FormulaFit<T, Base>::predict(const BasicDataFrame<T>& rows,
                                                const PredictOptions& options) const {
  return detail::Predictor<T>(result()).predict(rows, options);
}

template <Scalar T, detail::EstimatesOf<T> Base>
std::vector<Warning> FormulaFit<T, Base>::warnings() const {
  bool is_response_constant = false;
  BasicFTest<T> robust_test;
  if constexpr (requires { this->r_squared(); })
    is_response_constant = is_missing(this->r_squared());
  if constexpr (requires { this->f_test(); }) {
    if (this->covariance().meat) robust_test = this->f_test();
  }
  return detail::list_warnings(result(), is_response_constant, robust_test);
}

template <Scalar T, detail::EstimatesOf<T> Base>
BasicSummary<T> FormulaFit<T, Base>::summary() const {
  BasicSummary<T> report;
  report.formula = formula().to_string();
  report.weights = spec().weights_name();
  if (this->sandwich()) report.covariance = this->sandwich()->description;
  report.names = coefficient_names();
  report.coefficients = std::vector<BasicCoefficient<T>>(report.names.size());
  for (std::size_t j = 0; j < report.names.size(); ++j)
    report.coefficients[j] = coefficient(detail::to_index(j));
  if constexpr (requires { this->sigma(); }) report.sigma = this->sigma();
  if constexpr (requires { this->r_squared(); }) report.r_squared = this->r_squared();
  if constexpr (requires { this->adjusted_r_squared(); })
    report.adjusted_r_squared = this->adjusted_r_squared();
  if constexpr (requires { this->f_test(); }) report.f_test = this->f_test();
  report.nobs = this->nobs();
  report.df_residual = this->df_residual();
  report.dropped_as_missing = dropped_as_missing();
  report.warnings = warnings();
  return report;
}

}  // namespace mlr
