#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <numeric>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/covariance/meat.hpp>
#include <mlr/covariance/score_function.hpp>
#include <mlr/model/cluster_deletion.hpp>
#include <mlr/model/linear_model.hpp>

// The effect of leaving out one row, without refitting (Belsley, Kuh and Welsch 1980, Regression
// Diagnostics). With residual e, leverage h and residual degrees of freedom df, the row's
// prediction error is e / (1 - h), its standardized residual r = e / (sigma sqrt(1 - h)), and its
// studentized residual r sqrt((df - 1) / (df - r^2)).
namespace mlr {
namespace detail {

/// The effect of leaving one row out.
template <Scalar Real>
struct Deletion {
  Real leverage = 1;
  Real error = missing<Real>;  ///< Of the row's prediction from the others, in scaled units.
  Real standardized = missing<Real>;
  Real studentized = missing<Real>;
  Real odds = missing<Real>;  ///< leverage / (1 - leverage).
};

/// `precision` is 1 / sigma, or 0 for a perfect fit.
template <Scalar Real>
inline Deletion<Real> delete_row(Real residual, Real leverage, Real precision, Real df) {
  const Real complement = 1 - leverage;
  if (complement <= leverage_margin<Real> || df == 0) return {};
  const Real inverse = 1 / complement;
  Deletion<Real> row{.leverage = leverage, .error = residual * inverse, .odds = leverage * inverse};
  if (precision == 0) return row;
  row.standardized = residual * std::sqrt(inverse) * precision;
  if (df == 1) return row;
  // If the other rows fit perfectly, only rounding is left of this difference.
  const Real remainder = df - row.standardized * row.standardized;
  row.studentized = remainder > 16 * epsilon<Real> * df * inverse
                        ? row.standardized * std::sqrt((df - 1) / remainder)
                        : quotient(residual, Real{0});
  return row;
}

/// Calls `use(cursor, deletions)` for each tile, in parallel. If `use` takes a third argument, that
/// gets the whitened rows, as unweighted columns `tile_stride` apart.
template <Scalar T, class Use, Scalar Real = Working<T>,
          bool Compact = std::invocable<Use, TileCursor<Working<T>>&, const Deletion<Real>*>>
  requires Compact ||
           std::invocable<Use, TileCursor<Working<T>>&, const Deletion<Real>*, const Real*>
void visit_deletions(const BasicLinearModel<T>& model, Use use) {
  const DesignRows<T>& rows = Access::design_rows(model);
  const SufficientStatistics<T>& statistics = Access::statistics(model);
  const RawBasis<Real> basis = Access::basis(model);
  const ScoreFunction<Real> scores(
      make_scaled_residuals(basis),
      {basis, statistics.tile_scaling, nullptr, statistics.instruction_set(), Compact}, basis.size,
      statistics.tile_scaling, statistics.solver_options());
  const auto df = static_cast<Real>(model.df_residual());
  const Real sigma = std::sqrt(Access::covariance(model).variance);
  const Real precision = sigma == 0 ? 0 : 1 / sigma;
  const std::size_t cost =
      scores.bread().cost(rows.layout()) + LinearForm<Real>::cost(rows.layout());
  visit_tiles<Working<T>>(rows, scores.options(), cost, [&](TileCursor<Working<T>>& cursor) {
    std::array<Real, tile_rows> residuals;
    std::array<Real, tile_rows> variances;
    std::array<Deletion<Real>, tile_rows> deletions;
    scores.write_residuals(cursor, residuals.data());
    [[maybe_unused]] const Real* const whitened = scores.bread()(cursor, variances.data());
    for (std::size_t i = 0; i < cursor.rows(); ++i) {
      if (rows.layout().weighted) {
        const Real weight = scores.get_weight(cursor, i);
        residuals[i] *= std::sqrt(weight);
        variances[i] *= weight;
      }
      deletions[i] = delete_row(residuals[i], variances[i], precision, df);
    }
    if constexpr (Compact) {
      use(cursor, deletions.data());
    } else {
      use(cursor, deletions.data(), whitened);
    }
  });
}

/// PRESS as one sum for each tile, so that it does not depend on the number of threads.
template <Scalar T>
class PressSum {
 public:
  using Real = Working<T>;

  /// `model` must outlive this.
  explicit PressSum(const BasicLinearModel<T>& model)
      : tile_sums_(to_size(model.nobs()) / tile_rows + 1), solution_(Access::solution(model)) {}

  void add(const TileCursor<Working<T>>& cursor, const Deletion<Real>* rows) {
    Real sum = 0;
    for (std::size_t i = 0; i < cursor.rows(); ++i) sum += rows[i].error * rows[i].error;
    tile_sums_[cursor.first() / tile_rows] = sum;
  }

  T total() const {
    const Real sum = std::accumulate(tile_sums_.begin(), tile_sums_.end(), Real{0});
    return unscale_sum_of_squares<T>(solution_, sum);
  }

 private:
  std::vector<Real> tile_sums_;
  const Solution<Real>& solution_;
};

}  // namespace detail

/// The weighted sum of squared leave-one-out errors. It is NaN if a row has leverage 1. A clustered
/// model leaves out one cluster at a time.
template <Scalar T>
T press(const BasicLinearModel<T>& model) {
  using Real = Working<T>;
  if (!model.options().cluster.empty()) {
    return detail::compute_cluster_press(model, detail::find_partitions(model));
  }
  detail::PressSum<T> errors(model);
  detail::visit_deletions(
      model, [&](auto& cursor, const detail::Deletion<Real>* rows) { errors.add(cursor, rows); });
  return errors.total();
}

MLR_INSTANTIATE(HYPOTHESES, double press(const LinearModel&));

}  // namespace mlr
