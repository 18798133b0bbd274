#pragma once

#include <memory>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/inference/estimates.hpp>
#include <mlr/model/description/equation.hpp>
#include <mlr/model/description/interpretation.hpp>
#include <mlr/model/formula_fit.hpp>

namespace mlr {

/// A formula fitted by least squares, without its rows. It is immutable, so threads can share it.
template <Scalar T>
class BasicLinearFit : public FormulaFit<T, Estimates<T>> {
 public:
  using Real = Working<T>;

  MLR_NOINLINE BasicLinearFit(const BasicLinearFit&) = default;
  MLR_NOINLINE BasicLinearFit(BasicLinearFit&&) noexcept = default;
  /// If it throws, this fit is unchanged.
  BasicLinearFit& operator=(const BasicLinearFit& other) { return *this = BasicLinearFit(other); }
  MLR_NOINLINE BasicLinearFit& operator=(BasicLinearFit&&) noexcept = default;
  MLR_NOINLINE ~BasicLinearFit() = default;

  /// The fitted equation. Any chosen `levels`, as in `{{"cond", "used"}}`, are folded into the
  /// intercept and the slopes. Throws FitError for a factor or level that the model lacks.
  BasicEquation<T> equation(const std::vector<FactorLevel>& levels = {}) const;

  /// A sentence on what each coefficient means, and whether it is significant at level `alpha`.
  /// Throws FitError unless `alpha` is in (0, 1).
  BasicInterpretation<T> interpret(double alpha = 0.05) const;

 private:
  friend struct detail::Access;

  /// With classical errors. `solution` is that of the spec's own coding.
  BasicLinearFit(const std::shared_ptr<const detail::SufficientStatistics<T>>& statistics,
                 detail::Solution<Real> solution);

  /// The same fit with robust errors.
  BasicLinearFit(BasicLinearFit classical, detail::Sandwich<Real> sandwich);

  detail::RawBasis<Real> basis() const {
    return this->statistics().basis(this->spec().coding(), this->solution());
  }
};

using LinearFit = BasicLinearFit<double>;

}  // namespace mlr

#include <mlr/model/impl/linear_fit.hpp>
