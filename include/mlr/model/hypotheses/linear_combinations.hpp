#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <mlr/model/fit_result.hpp>
#include <mlr/model/hypotheses/dependencies.hpp>

namespace mlr::detail {

/// A linear combination c'b of coefficients.
template <Scalar Real>
struct Combination {
  std::vector<Real> weights{};    ///< c for the scaled estimates, normalized to |c_j| <= 1.
  Real unit = 1;                  ///< Converts the estimate, or its error, to the data's units.
  std::vector<Real> direction{};  ///< Fc; see CovarianceOperator.
  Real estimate = 0;
  /// If c'b is not estimable, an aliased column on whose arbitrary coefficient it depends.
  std::optional<std::size_t> aliased_column{};

  Real squared_norm() const {
    return std::inner_product(direction.begin(), direction.end(), direction.begin(), Real{0});
  }

  Real unscaled_estimate() const { return aliased_column ? missing<Real> : estimate * unit; }
};

/// Evaluates linear combinations of the coefficients of any estimator's fit.
template <Scalar T>
class CombinationEvaluator {
 public:
  using Real = Working<T>;

  explicit CombinationEvaluator(const FitResult<T>& fit)
      : fit_(fit),
        dependencies_(
            find_dependencies(fit.statistics, fit.spec().coding(), fit.covariance.bread)) {}

  /// `weights` has one entry for each coefficient, in the units of the data.
  Combination<Real> evaluate(std::vector<Real> weights) const {
    const Solution<Real>& bread = fit_.covariance.bread;
    Real largest = 0;
    for (std::size_t j = 0; j < weights.size(); ++j) {
      weights[j] *= bread.columns[j].scale;
      largest = (std::max)(largest, std::abs(weights[j]));
    }
    const Real scale = largest > 0 ? std::ldexp(Real{2}, std::ilogb(largest)) : 1;
    Combination<Real> sum{std::move(weights), scale / bread.response().scale,
                          std::vector<Real>(bread.rank)};
    for (Index j = 0; j < std::ssize(sum.weights); ++j) {
      const Real weight = sum.weights[to_size(j)] /= scale;
      if (weight == 0 || bread.columns[to_size(j)].aliased()) continue;
      sum.estimate += weight * fit_.predictor.estimates[to_size(j)];
      const Matrix<Real> column = get_coefficient_directions(bread, {&j, 1});
      for (Index i = 0; i < column.rows(); ++i) sum.direction[to_size(i)] += weight * column(i, 0);
    }
    sum.aliased_column = find_aliased_column(sum);
    return sum;
  }

  /// sqrt(c'Vc) of each, in the units of the data.
  std::vector<Real> compute_std_errors(const std::vector<Combination<Real>>& sums) const {
    const CovarianceOperator<Real>& covariance = fit_.covariance;
    const Sandwich<Real>* const sandwich = covariance.sandwich();
    Matrix<Real> directions(to_index(covariance.bread.rank), std::ssize(sums));
    Real* next = directions.data();
    for (const Combination<Real>& sum : sums) next = std::ranges::copy(sum.direction, next).out;
    const Matrix<Real> products =
        sandwich ? multiply(sandwich->meat, directions, covariance.instruction_set) : directions;
    std::vector<Real> errors;
    for (const Combination<Real>& sum : sums) {
      Real variance = 0;
      const Index k = std::ssize(errors);
      for (Index i = 0; i < products.rows(); ++i) variance += directions(i, k) * products(i, k);
      variance = sandwich ? sandwich->mask_undefined(variance, sum.direction.data())
                          : variance * covariance.variance;
      errors.push_back(sum.aliased_column ? missing<Real> : std::sqrt(variance) * sum.unit);
    }
    return errors;
  }

 private:
  /// Adding a null vector n of X to b changes no fitted value, so c'b is estimable only if c'n = 0.
  std::optional<std::size_t> find_aliased_column(const Combination<Real>& sum) const {
    constexpr Real tolerance = (std::max<Real>)(1e-10, 4 * epsilon<T>);
    const Real norm = std::sqrt(sum.squared_norm());
    for (const Dependency<Real>& dependency : dependencies_) {
      Real product = 0;
      Real absolute_sum = 0;
      for (std::size_t j = 0; j <= dependency.column; ++j) {
        product += sum.weights[j] * dependency.weights[j];
        absolute_sum += std::abs(sum.weights[j] * dependency.weights[j]);
      }
      if (std::abs(product) > tolerance * absolute_sum + norm * dependency.tolerance)
        return dependency.column;
    }
    return std::nullopt;
  }

  FitResult<T> fit_;
  std::vector<Dependency<Real>> dependencies_;
};

}  // namespace mlr::detail
