#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/indices.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/core/warning.hpp>
#include <mlr/covariance/decompositions.hpp>
#include <mlr/covariance/operator.hpp>
#include <mlr/covariance/products.hpp>
#include <mlr/solver/accuracy/rounding_error.hpp>

namespace mlr::detail {

enum class VarianceStatus {
  defined,
  unknown,   ///< It depends on a row or cluster of leverage 1, under HC2 or HC3.
  zero,      ///< The scores cancel, so the computed value is rounding error.
  negative,  ///< Beyond rounding error. Only two-way clustering gives this.
};

/// A dense covariance M of the whitened coefficients, in scaled units.
template <Scalar Real>
struct Sandwich {
  Matrix<Real> meat;
  /// Unit directions whose variance is unknown, such as that of a row of leverage 1.
  std::vector<std::vector<Real>> unknown;
  std::size_t df = 0;  ///< For t and F.
  std::string description;
  std::vector<Warning> warnings;

  // SandwichCovariance derives the rest, so saved fits do not store it.
  std::vector<VarianceStatus> coefficient_status;  ///< `defined` for an aliased coefficient.
  std::vector<Real> axis_scales;                   ///< s_i, such that |M_ij| <= s_i s_j.
  Real rounding_error = 0;                         ///< See `estimate_rounding_error`.

  /// Decides whether the computed `variance` a'Ma of the whitened `direction` a, whose entries are
  /// `stride` apart, supports inference. Every robust error, interval and test goes through it.
  /// The variance counts as zero if
  ///
  ///   |a'Ma| < 16 epsilon (sum_i |a_i| s_i)^2 + rounding_error^2 |a|^2.
  ///
  /// The first term bounds the cancellation in the quadratic form, and the second the error of the
  /// scores. Neither is a statistical threshold: a small variance that has digits is kept.
  VarianceStatus classify(Real variance, const Real* direction, std::size_t stride = 1) const {
    Real squared_norm = 0;
    Real scale = 0;
    for (std::size_t i = 0; i < axis_scales.size(); ++i) {
      squared_norm += direction[i * stride] * direction[i * stride];
      scale += std::abs(direction[i * stride]) * axis_scales[i];
    }
    if (is_missing(variance)) return VarianceStatus::unknown;
    for (const std::vector<Real>& unit : unknown) {
      Real overlap = 0;
      for (std::size_t i = 0; i < unit.size(); ++i) overlap += direction[i * stride] * unit[i];
      if (overlap * overlap > epsilon<Real> * squared_norm) return VarianceStatus::unknown;
    }
    const Real tolerance =
        16 * epsilon<Real> * scale * scale + rounding_error * rounding_error * squared_norm;
    if (std::abs(variance) < tolerance) return VarianceStatus::zero;
    return variance < 0 ? VarianceStatus::negative : VarianceStatus::defined;
  }

  /// `variance` if it supports inference, and otherwise NaN.
  Real mask_undefined(Real variance, const Real* direction, std::size_t stride = 1) const {
    const bool is_defined = classify(variance, direction, stride) == VarianceStatus::defined;
    return is_defined ? variance : missing<Real>;
  }
};

/// A Sandwich as the M of a CovarianceOperator.
template <Scalar Real>
class SandwichCovariance final : public WhitenedCovariance<Real> {
 public:
  /// `sandwich` is in the whitened coordinates of `classical`. The meat of two-way clustering is a
  /// difference, whose terms may be much larger than the result.
  SandwichCovariance(const CovarianceOperator<Real>& classical, Sandwich<Real> sandwich,
                     bool is_two_way)
      : sandwich_(std::move(sandwich)),
        set_(classical.instruction_set),
        std_errors_(classical.bread.size, missing<Real>) {
    const Solution<Real>& bread = classical.bread;
    assert(to_size(sandwich_.meat.rows()) == bread.rank);
    set_tolerances(classical, is_two_way);
    const Matrix<Real> directions =
        get_coefficient_directions(bread, make_indices<Index>(bread.size));
    const Matrix<Real> products = multiply(sandwich_.meat, directions, set_);
    const Matrix<Real> covariance = multiply(transpose(directions), products, set_);
    sandwich_.coefficient_status.assign(bread.size, VarianceStatus::defined);
    for (std::size_t j = 0; j < bread.size; ++j) {
      if (bread.columns[j].aliased()) continue;
      const Real variance = covariance(to_index(j), to_index(j));
      VarianceStatus& status = sandwich_.coefficient_status[j];
      status = sandwich_.classify(variance, directions.data() + j * bread.rank);
      if (status == VarianceStatus::defined) std_errors_[j] = std::sqrt(variance);
    }
  }

  const Sandwich<Real>& sandwich() const override { return sandwich_; }
  Real get_std_error(std::size_t j) const override { return std_errors_[j]; }

  Matrix<Real> project(const Matrix<Real>& directions) const override {
    Matrix<Real> covariance =
        multiply(transpose(directions), multiply(sandwich_.meat, directions, set_), set_);
    for (Index j = 0; j < covariance.cols(); ++j) {
      const VarianceStatus status =
          sandwich_.classify(covariance(j, j), directions.data() + j * directions.rows());
      if (status == VarianceStatus::defined || status == VarianceStatus::negative) continue;
      for (Index i = 0; i < covariance.rows(); ++i)
        covariance(i, j) = covariance(j, i) = missing<Real>;
    }
    return covariance;
  }

  /// With B'(A'MA)B = I, the columns of AB are uncorrelated directions of variance 1, and the
  /// statistic is |B'A'theta|^2. A singular A'MA makes one of them too long to pass `classify`.
  Real compute_wald_statistic(const Restriction<Real>& restriction) const override {
    const std::optional<Matrix<Real>> inverse =
        invert_cholesky_factor(project(restriction.directions));
    if (!inverse) return missing<Real>;
    const Matrix<Real> uncorrelated = multiply(restriction.directions, *inverse, set_);
    Real statistic = 0;
    for (Index j = 0; j < uncorrelated.cols(); ++j) {
      const Real* const direction = uncorrelated.data() + j * uncorrelated.rows();
      if (sandwich_.classify(1, direction) != VarianceStatus::defined) return missing<Real>;
      Real z = 0;
      for (Index i = 0; i < inverse->rows(); ++i) z += (*inverse)(i, j) * restriction.estimates[i];
      statistic += z * z;
    }
    return statistic;
  }

 private:
  /// Those of `classify`. They are zero in a perfect fit, whose variances are exact.
  void set_tolerances(const CovarianceOperator<Real>& classical, bool is_two_way) {
    sandwich_.axis_scales.assign(classical.bread.rank, 0);
    sandwich_.rounding_error = 0;
    if (classical.is_perfect_fit) return;
    const Real error_variance = is_missing(classical.variance) ? 0 : classical.variance;
    Real max_variance = error_variance;
    for (Index i = 0; i < sandwich_.meat.rows(); ++i) {
      const Real variance = std::abs(sandwich_.meat(i, i)) + (is_two_way ? error_variance : 0);
      sandwich_.axis_scales[to_size(i)] = std::sqrt(variance);
      max_variance = (std::max)(max_variance, variance);
    }
    const Real rows_per_score =
        static_cast<Real>(classical.bread.weight_totals.rows) / static_cast<Real>(sandwich_.df + 1);
    sandwich_.rounding_error =
        estimate_rounding_error(classical.bread, rows_per_score, max_variance);
  }

  Sandwich<Real> sandwich_;
  InstructionSet set_;
  std::vector<Real> std_errors_;
};

/// Replaces the classical M of `covariance`.
template <Scalar Real>
void set_sandwich(CovarianceOperator<Real>& covariance, Sandwich<Real> sandwich,
                  bool is_two_way = false) {
  covariance.meat =
      std::make_shared<const SandwichCovariance<Real>>(covariance, std::move(sandwich), is_two_way);
}

/// The meat M = F^-T U^-1 V U^-1 F^-1, for an estimator that computes its covariance `matrix` V in
/// the units of the data. The entries of aliased coefficients are ignored. No factor may be
/// absorbed.
template <Scalar Real>
Matrix<Real> whiten_covariance(const Solution<Real>& bread, const Matrix<Real>& matrix) {
  assert(!bread.absorbed && to_size(matrix.rows()) == bread.size);
  std::vector<Index> kept;
  for (std::size_t j = 0; j < bread.size; ++j) {
    if (!bread.columns[j].aliased()) kept.push_back(to_index(j));
  }
  Matrix<Real> factor = get_coefficient_directions(bread, kept);
  for (Index k = 0; const Index j : kept) factor.col(k++) *= bread.coefficient_unit(to_size(j));
  const auto upper = factor.transpose().template triangularView<Eigen::Upper>();
  return upper.solve(transpose<Real>(upper.solve(Matrix<Real>(matrix(kept, kept)))));
}

}  // namespace mlr::detail
