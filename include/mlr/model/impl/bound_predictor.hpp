#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/model/bound_predictor.hpp>
#include <mlr/model/row_scorer.hpp>

namespace mlr {

template <Scalar T>
BasicBoundPredictor<T>::BasicBoundPredictor(const BasicLinearFit<T>& fit,
                                            const std::vector<std::string>& inputs)
    : scorer_(std::make_unique<detail::RowScorer<T>>(std::make_shared<const BasicLinearFit<T>>(fit),
                                                     inputs)),
      size_(inputs.size()) {
  const detail::Solution<Real>& solution = detail::Access::solution(fit);
  const Coding<Real>& coding = fit.spec().coding();
  const std::size_t first = fit.spec().has_intercept() ? 1 : 0;
  if (fit.spec().has_offset() || solution.rank < solution.size ||
      !std::all_of(coding.straight.begin() + detail::to_index(first), coding.straight.end(),
                   std::identity())) {
    return;
  }
  centers_.resize(size_);
  slopes_.resize(size_);
  for (std::size_t j = first; j < solution.size; ++j) {
    const std::size_t index = scorer_->find_cell(
        detail::Access::transform(fit.spec().variables()[coding.parts[j][0].variable]).input);
    centers_[index] = solution.columns[j].shift / solution.columns[j].scale;
    slopes_[index] += solution.columns[j].estimate * solution.coefficient_unit(j);
  }
  if (first == 0) return;
  value_at_center_ = (solution.response().shift - solution.inverse_factor_at(solution.size, 0)) /
                     solution.response().scale;
}

template <Scalar T>
BasicBoundPredictor<T>::BasicBoundPredictor(const BasicLinearFit<T>& fit,
                                            std::initializer_list<std::string> inputs)
    : BasicBoundPredictor(fit, std::vector<std::string>(inputs)) {}

template <Scalar T>
BasicBoundPredictor<T>::BasicBoundPredictor(const BasicBoundPredictor& other)
    : scorer_(std::make_unique<detail::RowScorer<T>>(other.scorer().fit(), other.scorer().names())),
      size_(other.size_),
      centers_(other.centers_),
      slopes_(other.slopes_),
      value_at_center_(other.value_at_center_) {}

template <Scalar T>
detail::RowScorer<T>& BasicBoundPredictor<T>::scorer() const {
  move_guard_.check("predictor");
  return *scorer_;
}

template <Scalar T>
T BasicBoundPredictor<T>::code(std::string_view input, std::string_view label) const {
  return scorer().find_code(input, label);
}

template <Scalar T>
T BasicBoundPredictor<T>::encode_and_score(std::span<const T> row) {
  return scorer().score(row);
}

MLR_INSTANTIATE(MODEL, class BasicBoundPredictor<double>);

}  // namespace mlr
