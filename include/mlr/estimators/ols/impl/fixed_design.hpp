#pragma once

#include <memory>
#include <utility>

#include <mlr/core/config.hpp>
#include <mlr/estimators/ols/fixed_design.hpp>
#include <mlr/solver/tuning.hpp>

namespace mlr {

namespace detail {
template <Scalar T>
class DesignInputErrors;
}  // namespace detail

template <Scalar T>
FixedDesign<T>::FixedDesign(const BasicDesignMatrix<T>& design, const SolverOptions& options)
    : solver_(std::make_shared<const detail::ResponseSolver<T>>(
          Matrix<T>(design.X()), Vector<T>(design.weights()), Vector<T>(design.offset()), options,
          static_cast<Real>(options.tolerance.value_or(detail::default_rank_tolerance)),
          std::make_shared<const detail::DesignInputErrors<T>>(
              design.spec(), design.spec().coding(), options.tolerance))) {}

template <Scalar T>
void FixedDesign<T>::initialize(Matrix<T>&& x, Vector<T>&& weights, const SolverOptions& options) {
  solver_ = std::make_shared<const detail::ResponseSolver<T>>(
      std::move(x), std::move(weights), Vector<T>(), options,
      static_cast<Real>(options.tolerance.value_or(0)), nullptr);
}

MLR_INSTANTIATE(OLS, class FixedDesign<double>);

}  // namespace mlr
