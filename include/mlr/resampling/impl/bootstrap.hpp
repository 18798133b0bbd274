#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/indices.hpp>
#include <mlr/core/quantiles.hpp>
#include <mlr/core/random_stream.hpp>
#include <mlr/core/row_groups.hpp>
#include <mlr/groups/refitter.hpp>
#include <mlr/inference/estimates.hpp>
#include <mlr/model/linear_dependency.hpp>
#include <mlr/resampling/bootstrap.hpp>
#include <mlr/resampling/whitened_design.hpp>

namespace mlr {
namespace detail {

/// The replicates of coefficient j that are not NaN.
template <Scalar T>
std::vector<Working<T>> collect_replicates(const Matrix<T>& replicates, Index j) {
  std::vector<Working<T>> values;
  for (Index i = 0; i < replicates.rows(); ++i) {
    if (!is_missing(replicates(i, j))) values.push_back(replicates(i, j));
  }
  return values;
}

template <Scalar Real>
Real compute_standard_deviation(std::vector<Real> values) {
  if (values.size() < 2) return missing<Real>;
  const auto [low, high] = std::ranges::minmax(values);
  if (low == high) return 0;
  // Scaled to [0, 1], the values have squares that neither overflow nor underflow.
  const auto count = static_cast<Real>(values.size());
  Real sum = 0;
  for (Real& value : values) sum += value = quotient(value - low, high - low);
  Real sum_of_squares = 0;
  for (const Real value : values) sum_of_squares += (value - sum / count) * (value - sum / count);
  return std::sqrt(sum_of_squares / (count - 1)) * (high - low);
}

/// The rows that are resampled together: the model's clusters, or else each row alone.
template <Scalar T>
RowGroups find_resampling_blocks(const BasicLinearModel<T>& model) {
  RowKeys keys = make_indices<RowKeys::value_type>(to_size(model.nobs()));
  const std::string& cluster = model.options().cluster;
  if (!cluster.empty()) keys = find_clusters(Access::design_rows(model), cluster).group_of_row;
  return group_rows(keys);
}

/// Stores the coefficients of one replicate. A column that is aliased only in the replicate changes
/// the meaning of the columns that it depends on: without its baseline, a factor's other dummies
/// compare with another level. Those are stored as NaN too.
template <Scalar T>
void record_replicate(const Estimates<T>& fit, Index replicate, BasicBootstrap<T>& result) {
  for (Index j = 0; j < result.estimates.size(); ++j) {
    const bool estimable = !is_missing(result.estimates[j]);
    result.replicates(replicate, j) = estimable ? fit.coefficients()[j] : missing<T>;
  }
  for (Index j = 0; j < result.estimates.size(); ++j) {
    if (is_missing(result.estimates[j]) || !is_missing(fit.coefficients()[j])) continue;
    for (const auto& [k, factor] : find_linear_dependency(Access::solution(fit), to_size(j))) {
      result.replicates(replicate, to_index(k)) = missing<T>;
    }
  }
}

/// The pairs bootstrap (Freedman 1981, "Bootstrapping regression models"): draws G of the G blocks
/// with replacement, and refits.
template <Scalar T>
void resample_cases(const BasicLinearModel<T>& model, const BootstrapOptions& options,
                    BasicBootstrap<T>& result) {
  struct Worker : Refitter<T> {
    using Refitter<T>::Refitter;
    std::vector<std::size_t> rows;
  };
  const StoredRows<Working<T>> stored(Access::design_rows(model));
  const RowGroups blocks = find_resampling_blocks(model);
  const std::size_t count = to_size(options.replicates);
  const std::size_t size = result.names.size();
  std::vector<std::unique_ptr<Worker>> workers(
      (std::min)(count, Chunks(count * blocks.rows.size(), size * size).workers(options.threads)));
  parallel_for(count, workers.size(), [&](std::size_t replicate, std::size_t index) {
    if (!workers[index]) {
      workers[index] = std::make_unique<Worker>(stored, model.spec(), model.options());
    }
    Worker& worker = *workers[index];
    RandomStream random(options.seed, replicate);
    worker.rows.clear();
    for (std::size_t draw = 0; draw < blocks.size(); ++draw) {
      const std::size_t block = random.draw_index(blocks.size());
      if (blocks.size() == blocks.rows.size()) {
        worker.rows.push_back(block);
      } else {
        for (const std::size_t row : blocks[block]) worker.rows.push_back(row);
      }
    }
    record_replicate(worker.fit(worker.rows), to_index(replicate), result);
  });
}

/// The weighted residuals, centred and scaled so that their mean square is sigma^2 = RSS / (n - p).
template <Scalar Real>
std::vector<Real> rescale_residuals(const WhitenedDesign<Real>& design) {
  std::vector<Real> values = design.residuals();
  const auto count = static_cast<Real>(values.size());
  const Real mean = std::accumulate(values.begin(), values.end(), Real{0}) / count;
  Real sum_of_squares = 0;
  for (Real& value : values) {
    value -= mean;
    sum_of_squares += value * value;
  }
  if (sum_of_squares == 0) return values;
  const Real factor =
      std::sqrt(compute_residual_variance(design.solution()) * count / sum_of_squares);
  for (Real& value : values) value *= factor;
  return values;
}

/// With X fixed and W^(1/2) X = Q R, a replicate with errors e* is b* = b + R^-1 Q'e*, where
///
///   residuals:  e*_i is drawn with replacement from the rescaled residuals
///   wild:       e*_i = s_g e_i for the rows of block g, with s_g = +1 or -1 at random
///
/// See Efron 1979, "Bootstrap methods: another look at the jackknife"; and Cameron, Gelbach and
/// Miller 2008, "Bootstrap-based improvements for inference with clustered errors".
template <Scalar T>
void resample_errors(const BasicLinearModel<T>& model, const BootstrapOptions& options,
                     BasicBootstrap<T>& result) {
  using Real = Working<T>;
  const WhitenedDesign<Real> design(model, model.spec().coding(), options.threads);
  const bool wild = options.scheme == Resampling::wild;
  const std::vector<Real> errors = wild ? design.residuals() : rescale_residuals(design);
  const RowGroups blocks = wild ? find_resampling_blocks(model) : RowGroups{};
  const auto draw = [&](std::size_t replicate, Real* out) {
    RandomStream random(options.seed, replicate);
    for (std::size_t i = 0; !wild && i < errors.size(); ++i) {
      out[i] = errors[random.draw_index(errors.size())];
    }
    std::uint64_t signs = 0;
    for (std::size_t block = 0; block < blocks.size(); ++block, signs >>= 1U) {
      if (block % 64 == 0) signs = random.draw_bits();
      const auto sign = static_cast<Real>(2 * static_cast<int>(signs & 1U) - 1);
      for (const std::size_t row : blocks[block]) out[row] = sign * errors[row];
    }
  };
  const std::vector<Index> columns = make_indices<Index>(result.names.size());
  const Matrix<Real> directions = get_coefficient_directions(design.solution(), columns);
  const auto store_replicate = [&](std::size_t replicate, const Real* effects) {
    for (const Index j : columns) {
      Real change = 0;
      for (Index k = 0; k < directions.rows(); ++k) change += directions(k, j) * effects[k];
      result.replicates(to_index(replicate), j) = static_cast<T>(
          result.estimates[j] + change * design.solution().coefficient_unit(to_size(j)));
    }
  };
  design.project(to_size(options.replicates), draw, store_replicate);
}

/// The replicates of a perfect fit differ from its estimates only by rounding error.
template <Scalar T>
void remove_rounding_error(BasicBootstrap<T>& result) {
  for (Index j = 0; j < result.replicates.cols(); ++j) {
    for (Index i = 0; i < result.replicates.rows(); ++i) {
      if (!is_missing(result.replicates(i, j))) result.replicates(i, j) = result.estimates[j];
    }
  }
}

/// Sets the replicates of a coefficient to NaN if its variance is zero to within rounding: that of
/// the model's sandwich, or that of the replicates.
template <Scalar T>
void mask_zero_variances(const BasicLinearModel<T>& model, BasicBootstrap<T>& result) {
  using Real = Working<T>;
  const Solution<Real>& solution = Access::solution(model);
  const Real rounding_error =
      estimate_rounding_error<Real>(solution, 1, compute_residual_variance(solution));
  const Vector<T> errors = result.std_errors();
  std::vector<VarianceStatus> statuses = Access::sandwich(model)
                                             ? Access::sandwich(model)->coefficient_status
                                             : std::vector(solution.size, VarianceStatus::defined);
  for (std::size_t j = 0; j < solution.size; ++j) {
    const Index column = to_index(j);
    const Real tolerance =
        rounding_error * root(solution.columns[j].unit_variance) * solution.coefficient_unit(j) +
        epsilon<T> * std::abs(result.estimates[column]);
    if (!is_missing(errors[column]) && errors[column] < tolerance)
      statuses[j] = VarianceStatus::zero;
    if (statuses[j] == VarianceStatus::zero) result.replicates.col(column).setConstant(missing<T>);
  }
  add_zero_variance_warning(result.names, statuses, model.options(), result.warnings);
}

template <Scalar T>
void validate_bootstrap(const BasicLinearModel<T>& model, const BootstrapOptions& options) {
  const LmOptions& fit = model.options();
  if (options.replicates < 2) {
    throw_error<FitError>({"replicates is ", std::to_string(options.replicates),
                           ", but a bootstrap needs at least 2; 2000 is usual"});
  }
  if (fit.covariance == Covariance::newey_west || !fit.second_cluster.empty()) {
    throw FitError(
        "resampling would lose the dependence that Newey-West or two-way clustered errors allow "
        "for; use the model's own errors");
  }
  if (options.scheme == Resampling::residuals && is_robust(fit)) {
    throw FitError(
        "resampling residuals assumes that they are independent and alike, which this model's "
        "robust errors do not; use Resampling::wild or Resampling::cases");
  }
}

}  // namespace detail

template <Scalar T>
std::vector<Index> BasicBootstrap<T>::valid_replicates() const {
  std::vector<Index> counts(detail::to_size(replicates.cols()));
  for (Index j = 0; j < replicates.cols(); ++j) {
    counts[detail::to_size(j)] = std::ssize(detail::collect_replicates(replicates, j));
  }
  return counts;
}

template <Scalar T>
Vector<T> BasicBootstrap<T>::std_errors() const {
  Vector<T> errors(replicates.cols());
  for (Index j = 0; j < errors.size(); ++j)
    errors[j] = static_cast<T>(
        detail::compute_standard_deviation(detail::collect_replicates(replicates, j)));
  return errors;
}

template <Scalar T>
Matrix<T, Eigen::Dynamic, 2> BasicBootstrap<T>::confint(double level) const {
  detail::check_level(level);
  Matrix<T, Eigen::Dynamic, 2> limits(replicates.cols(), 2);
  for (Index j = 0; j < limits.rows(); ++j) {
    const std::vector<Working<T>> values = detail::collect_replicates(replicates, j);
    const auto get_limit = [&](double probability) {
      return values.size() < 2 ? missing<T>
                               : static_cast<T>(detail::quantile<Working<T>>(values, probability));
    };
    limits(j, 0) = get_limit((1 - level) / 2);
    limits(j, 1) = get_limit((1 + level) / 2);
  }
  return limits;
}

template <Scalar T>
BasicDataFrame<T> BasicBootstrap<T>::to_frame(double level) const {
  const Matrix<T, Eigen::Dynamic, 2> limits = confint(level);
  BasicDataFrame<T> frame;
  frame.add("term", names).add("estimate", estimates).add("std_error", std_errors());
  frame.add("lower", Vector<T>(limits.col(0))).add("upper", Vector<T>(limits.col(1)));
  frame.add("replicates", valid_replicates()).set_row_names("term");
  return frame;
}

template <Scalar T>
BasicBootstrap<T> bootstrap(const BasicLinearModel<T>& model, const BootstrapOptions& options) {
  detail::validate_bootstrap(model, options);
  if (model.df_residual() == 0) {
    throw FitError("the model has no residual degrees of freedom, so there is nothing to resample");
  }
  const std::vector<std::string>& names = model.coefficient_names();
  detail::require_result_cells(detail::to_size(options.replicates), names.size());
  BasicBootstrap<T> result{names, model.coefficients(),
                           Matrix<T>(options.replicates, std::ssize(names))};
  if (options.scheme == Resampling::cases) {
    detail::resample_cases(model, options, result);
  } else {
    detail::resample_errors(model, options, result);
  }
  if (detail::Access::solution(model).rss == 0) {
    detail::remove_rounding_error(result);
  } else {
    detail::mask_zero_variances(model, result);
  }
  return result;
}

MLR_INSTANTIATE(RESAMPLING, struct BasicBootstrap<double>);
MLR_INSTANTIATE(RESAMPLING, Bootstrap bootstrap(const LinearModel&, const BootstrapOptions&));

}  // namespace mlr
