#pragma once

#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/memory.hpp>
#include <mlr/covariance/row_variance.hpp>
#include <mlr/design/design_rows.hpp>
#include <mlr/inference/estimability.hpp>
#include <mlr/inference/significance_level.hpp>
#include <mlr/model/fit_result.hpp>
#include <mlr/model/new_rows.hpp>
#include <mlr/model/prediction.hpp>
#include <mlr/solver/accuracy/exact_whitening.hpp>

namespace mlr::detail {

/// Writes a tile's fitted values, with their offsets.
template <Scalar T>
void write_fitted(const LinearForm<Working<T>>& fitted, const TileCursor<Working<T>>& cursor,
                  T* out) {
  const Working<T>* const offsets = cursor.tile().offsets;
  if (offsets == nullptr) return cursor.apply(fitted, out);
  std::array<Working<T>, tile_rows> values;
  cursor.apply(fitted, values.data());
  for (std::size_t i = 0; i < cursor.rows(); ++i) out[i] = static_cast<T>(values[i] + offsets[i]);
}

/// Applies any estimator's fit to new rows. With V its covariance and w a row's weight, the
/// intervals are x'b +- t sqrt(x'Vx) for the mean, and x'b +- t sqrt(x'Vx + sigma^2 / w) for a new
/// observation.
template <Scalar T>
class Predictor {
 public:
  using Real = Working<T>;

  explicit Predictor(const FitResult<T>& fit)
      : fit_(fit), estimability_(fit.basis(), fit.statistics.gram, fit.statistics.tile_scaling) {}

  Vector<T> predict(const BasicDataFrame<T>& frame) const {
    BasicPrediction<T> result;
    result.fit = allocate_vector<T>(frame.rows());
    // NaN and infinity show in the result, so inputs are checked only once one has.
    if (!evaluate(bind_rows(frame, RowCheck::optimistic), nullptr, result)) {
      evaluate(bind_rows(frame, RowCheck::full), nullptr, result);
    }
    return std::move(result.fit);
  }

  BasicPrediction<T> predict(const BasicDataFrame<T>& frame, const PredictOptions& options) const {
    const Real multiplier = compute_interval_multiplier<Real>(options.level, fit_.df.inference);
    const Index rows = to_index(frame.rows());
    BasicPrediction<T> result{Vector<T>(rows), Vector<T>::Constant(rows, missing<T>),
                              Vector<T>::Constant(rows, missing<T>), Vector<T>(rows),
                              std::vector<RowStatus>(frame.rows(), RowStatus::ok)};
    const InstructionSet set = fit_.covariance.instruction_set;
    RowVariance<Real> variance(fit_.basis(), fit_.statistics.tile_scaling,
                               fit_.covariance.sandwich(), set, /*compact=*/true);
    variance.whiten_by(compute_exact_whitening(fit_.basis(), fit_.statistics.gram, set));
    const DesignRows<T> bound = bind_rows(frame, RowCheck::full);
    evaluate(bound, &variance, result);
    const bool has_interval = options.interval != Interval::none;
    if (has_interval) write_intervals(frame, options.interval, multiplier, result);
    for (Index i = 0; i < rows; ++i) {
      RowStatus& status = result.status[to_size(i)];
      const bool is_undefined =
          is_missing(result.std_error[i]) || (has_interval && is_missing(result.lower[i]));
      if (status == RowStatus::ok && is_undefined) status = RowStatus::undefined_variance;
    }
    mark_extrapolation(bound.data(), result.status);
    return result;
  }

 private:
  DesignRows<T> bind_rows(const BasicDataFrame<T>& frame, RowCheck check) const {
    require_fitted_time_units(fit_.statistics, frame);
    return DesignRows<T>::apply(fit_.statistics.spec, frame, RowUse::predict, check,
                                fit_.statistics.options.threads);
  }

  void write_intervals(const BasicDataFrame<T>& frame, Interval interval, Real multiplier,
                       BasicPrediction<T>& result) const {
    const bool is_observation = interval == Interval::prediction;
    const LearnedDesign<T>& design = Access::learned(fit_.spec());
    const BasicColumn<T> new_weights = is_observation && design.weights
                                           ? compute_new_weights(design, *design.weights, frame)
                                           : BasicColumn<T>();
    const T* const weights = new_weights.values().data();
    const Real sigma = fit_.sigma;
    for (Index i = 0; i < result.fit.size(); ++i) {
      const Real noise = weights != nullptr ? quotient(sigma, std::sqrt(Real{weights[i]})) : sigma;
      const Real std_error =
          is_observation ? std::hypot(Real{result.std_error[i]}, noise) : result.std_error[i];
      result.lower[i] = static_cast<T>(result.fit[i] - multiplier * std_error);
      result.upper[i] = static_cast<T>(result.fit[i] + multiplier * std_error);
    }
  }

  /// Fills the fit, and with a `variance` the errors and statuses too. If `rows` were not fully
  /// checked, it stops and returns false at a value that is not finite.
  bool evaluate(const DesignRows<T>& rows, const RowVariance<Real>* variance,
                BasicPrediction<T>& result) const {
    const std::size_t cost = LinearForm<Real>::cost(rows.layout()) +
                             estimability_.cost(rows.layout()) +
                             (variance != nullptr ? variance->cost(rows.layout()) : 0);
    std::atomic<bool> finite = true;
    visit_tiles<Real>(rows, fit_.statistics.solver_options(), cost, [&](TileCursor<Real>& cursor) {
      if (!finite.load(std::memory_order_relaxed)) return;
      T* const out = result.fit.data() + cursor.first();
      write_fitted(fit_.predictor.fitted, cursor, out);
      if (!rows.fully_checked() && !all_finite<T>({out, cursor.rows()})) finite = false;
      if (variance != nullptr)
        write_errors(*variance, cursor, result.std_error.data() + cursor.first());
      const auto reject = [&](std::size_t i, RowStatus status) {
        out[i] = missing<T>;
        if (variance == nullptr) return;
        result.std_error[to_index(cursor.first() + i)] = missing<T>;
        result.status[cursor.first() + i] = status;
      };
      estimability_.check(cursor, [&](std::size_t i) { reject(i, RowStatus::not_estimable); });
      const bool* const missing_rows = cursor.tile().missing_rows;
      for (std::size_t i = 0; missing_rows != nullptr && i < cursor.rows(); ++i) {
        if (missing_rows[i]) reject(i, RowStatus::missing);
      }
    });
    return finite;
  }

  void write_errors(const RowVariance<Real>& variance, TileCursor<Real>& cursor, T* out) const {
    const Real factor = fit_.covariance.meat ? 1 : fit_.covariance.variance;
    const Real unit = 1 / fit_.covariance.bread.response().scale;
    std::array<Real, tile_rows> variances;
    variance(cursor, variances.data());
    for (std::size_t i = 0; i < cursor.rows(); ++i)
      out[i] = static_cast<T>(std::sqrt(variances[i] * factor) * unit);
  }

  void mark_extrapolation(const BasicDataFrame<T>& frame, std::vector<RowStatus>& status) const {
    for (const InputRange<T>& range : fit_.statistics.ranges()) {
      const std::span<const T> values = frame[range.name].values();
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i] >= range.lowest && values[i] <= range.highest) continue;
        if (status[i] == RowStatus::ok && !is_missing(values[i]))
          status[i] = RowStatus::outside_range;
      }
    }
  }

  FitResult<T> fit_;
  Estimability<Real> estimability_;
};

}  // namespace mlr::detail
