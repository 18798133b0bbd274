#pragma once

#include <memory>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/covariance/sandwich.hpp>
#include <mlr/model/description/equation_builder.hpp>
#include <mlr/model/description/interpreter.hpp>
#include <mlr/model/linear_fit.hpp>

namespace mlr {

template <Scalar T>
MLR_NOINLINE BasicLinearFit<T>::BasicLinearFit(
    const std::shared_ptr<const detail::SufficientStatistics<T>>& statistics,
    detail::Solution<Real> solution)
    : FormulaFit<T, Estimates<T>>(
          statistics,
          detail::LinearPredictor<Real>(statistics->basis(statistics->spec->coding(), solution)),
          std::move(solution), statistics->instruction_set()) {}

template <Scalar T>
BasicLinearFit<T>::BasicLinearFit(BasicLinearFit classical, detail::Sandwich<Real> sandwich)
    : BasicLinearFit(std::move(classical)) {
  this->df_.inference = sandwich.df;
  detail::set_sandwich(this->covariance_, std::move(sandwich),
                       !this->options().second_cluster.empty());
  this->set_coefficients(this->predictor().estimates.data());
}

template <Scalar T>
BasicEquation<T> BasicLinearFit<T>::equation(const std::vector<FactorLevel>& levels) const {
  return detail::build_equation(this->spec(), this->solution(), levels);
}

template <Scalar T>
BasicInterpretation<T> BasicLinearFit<T>::interpret(double alpha) const {
  return detail::interpret_coefficients(this->statistics(), *this, alpha);
}

MLR_INSTANTIATE(MODEL, class FormulaFit<double, Estimates<double>>);
MLR_INSTANTIATE(MODEL, class BasicLinearFit<double>);

}  // namespace mlr
