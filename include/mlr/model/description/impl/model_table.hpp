#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/model/description/model_table.hpp>

namespace mlr {

template <Scalar T>
template <detail::EstimatesOf<T> Base>
BasicModelTable<T>& BasicModelTable<T>::add(const std::string& name,
                                            const FormulaFit<T, Base>& fit) {
  BasicSummary<T> summary = fit.summary();
  BasicModelColumn<T> model{.name = name,
                            .response = fit.spec().response_name(),
                            .covariance = std::move(summary.covariance),
                            .nobs = summary.nobs,
                            .r_squared = summary.r_squared,
                            .adjusted_r_squared = summary.adjusted_r_squared,
                            .sigma = summary.sigma,
                            .f_test = summary.f_test,
                            .warnings = std::move(summary.warnings)};
  if constexpr (requires { fit.aic(); }) model.aic = fit.aic();
  if constexpr (requires { fit.bic(); }) model.bic = fit.bic();
  // A row is taken only once, because two coefficients of a model can have the same name.
  std::multimap<std::string, std::size_t> free_rows;
  for (std::size_t row = 0; row < terms.size(); ++row) free_rows.emplace(terms[row], row);
  model.coefficients.resize(terms.size());
  for (std::size_t j = 0; j < summary.names.size(); ++j) {
    const auto found = free_rows.lower_bound(summary.names[j]);
    if (found != free_rows.end() && found->first == summary.names[j]) {
      model.coefficients[found->second] = summary.coefficients[j];
      free_rows.erase(found);
    } else {
      terms.push_back(summary.names[j]);
      model.coefficients.emplace_back(summary.coefficients[j]);
    }
  }
  models.push_back(std::move(model));
  for (BasicModelColumn<T>& column : models) column.coefficients.resize(terms.size());
  return *this;
}

template <Scalar T>
BasicDataFrame<T> BasicModelTable<T>::to_frame() const {
  std::vector<std::string> model_names;
  BasicSummary<T> stacked;
  for (const BasicModelColumn<T>& model : models) {
    for (std::size_t row = 0; row < terms.size(); ++row) {
      const std::optional<BasicCoefficient<T>>& cell = model.coefficients[row];
      if (!cell) continue;
      model_names.push_back(model.name);
      stacked.names.push_back(terms[row]);
      stacked.coefficients.push_back(*cell);
    }
  }
  BasicDataFrame<T> frame = stacked.to_frame();
  frame.add("model", model_names);
  return frame;
}

MLR_INSTANTIATE(MODEL, struct BasicModelTable<double>);
MLR_INSTANTIATE(MODEL, ModelTable& ModelTable::add(const std::string&,
                                                   const FormulaFit<double, Estimates<double>>&));

}  // namespace mlr
