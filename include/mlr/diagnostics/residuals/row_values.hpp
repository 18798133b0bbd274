#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/parallel.hpp>
#include <mlr/covariance/row_variance.hpp>
#include <mlr/model/linear_model.hpp>
#include <mlr/model/root_weight.hpp>

// Residuals and fitted values for tests. They are dimensionless, so their powers cannot overflow.
namespace mlr::detail {

template <Scalar Real>
std::span<const Real> as_span(const Vector<Real>& vector) {
  return {vector.data(), to_size(vector.size())};
}

template <Scalar Real>
Real compute_mean(std::span<const Real> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<Real>(values.size());
}

/// Subtracts `centre` and scales to a mean square of 1. Returns false if all that is left is zero.
template <Scalar Real>
bool standardize(Vector<Real>& vector, Real centre) {
  const std::span<Real> values(vector.data(), to_size(vector.size()));
  for (Real& value : values) value -= centre;
  const Real sum_of_squares =
      std::transform_reduce(values.begin(), values.end(), values.begin(), Real{0});
  if (sum_of_squares == 0) return false;
  const Real scale = std::sqrt(static_cast<Real>(values.size()) / sum_of_squares);
  for (Real& value : values) value *= scale;
  return true;
}

/// The value of `form` in each row. With a `weight_scale`, it is multiplied by the root weight.
template <Scalar Real>
Vector<Real> evaluate_form(const RowSource<Real>& rows, const SolverOptions& options,
                           const LinearForm<Real>& form, std::optional<Real> weight_scale) {
  Vector<Real> values = allocate_vector<Real>(rows.rows());
  const auto evaluate_tile = [&](TileCursor<Real>& cursor) {
    Real* const out = values.data() + cursor.first();
    cursor.apply(form, out);
    const Real* const weights = cursor.tile().weights;
    if (!weight_scale || weights == nullptr) return;
    for (std::size_t i = 0; i < cursor.rows(); ++i)
      out[i] *= get_root_weight(weights, i, *weight_scale);
  };
  visit_tiles<Real>(rows, options, LinearForm<Real>::cost(rows.layout()), evaluate_tile);
  return values;
}

/// The value of `form` in each row of a model, in the solver's scaling.
template <Scalar T, Scalar Real = Working<T>>
Vector<Real> evaluate_rows(const BasicLinearModel<T>& model, LinearForm<Real> form, bool weighted) {
  form.unit *= Access::solution(model).response().scale;
  return evaluate_form(
      Access::design_rows(model), Access::statistics(model).solver_options(), form,
      weighted ? std::optional(Access::solution(model).weight_scale) : std::nullopt);
}

/// Residuals times root weights, with a mean square of 1. Empty if the fit is perfect or saturated.
template <Scalar T, Scalar Real = Working<T>>
Vector<Real> compute_unit_residuals(const BasicLinearModel<T>& model) {
  if (model.df_residual() == 0 || Access::solution(model).rss == 0) return {};
  Vector<Real> residuals = evaluate_rows(model, Access::basis(model).residuals(), true);
  if (!standardize(residuals, Real{0})) return {};
  return residuals;
}

/// Fitted values without offsets, with a mean square of 1. With an intercept they are centred,
/// which does not change the span of their powers.
template <Scalar T, Scalar Real = Working<T>>
Vector<Real> compute_unit_fitted(const BasicLinearModel<T>& model) {
  Vector<Real> fitted = evaluate_rows(model, Access::basis(model).fitted(), false);
  standardize(fitted, model.spec().has_intercept() ? compute_mean(as_span(fitted)) : 0);
  return fitted;
}

/// Writes rows of Q, the orthonormal basis of a model's weighted X. The model must outlive this.
template <Scalar Real>
class OrthonormalRows {
 public:
  template <Scalar T>
  explicit OrthonormalRows(const BasicLinearModel<T>& model)
      : scaling_(Access::statistics(model).tile_scaling),
        whiten_(Access::basis(model), scaling_, nullptr,
                Access::statistics(model).instruction_set()) {}

  /// Writes the tile's columns from `first` on, times `scale`, to columns that are `stride` apart.
  void write(TileCursor<Real>& cursor, std::size_t first, Real scale, Real* out,
             std::size_t stride) const {
    std::array<Real, tile_rows> factors;
    const Real* const whitened = whiten_(cursor, factors.data());
    const std::size_t rows = cursor.rows();
    for (std::size_t i = 0; i < rows; ++i)
      factors[i] = get_root_weight(cursor.tile().weights, i, scaling_.weight_scale);
    for (std::size_t k = first; k < whiten_.rank(); ++k, out += stride) {
      for (std::size_t i = 0; i < rows; ++i)
        out[i] = whitened[k * tile_stride + i] * factors[i] * scale;
    }
  }

 private:
  const Scaling<Real>& scaling_;
  RowVariance<Real> whiten_;
};

/// The sum of `term(i)` over [0, count), computed in parallel, in an order that does not depend on
/// the threads.
template <Scalar Real, std::invocable<std::size_t> Summand>
Real sum_in_parallel(std::size_t count, int threads, Summand term) {
  constexpr std::size_t length = 8192;
  std::vector<Real> sums((count + length - 1) / length);
  const auto sum_block = [&](std::size_t b, std::size_t /*worker*/) {
    Real sum = 0;
    for (std::size_t i = b * length; i < (std::min)(count, (b + 1) * length); ++i) sum += term(i);
    sums[b] = sum;
  };
  parallel_for(sums.size(), choose_worker_count(threads, sums.size() / 2), sum_block);
  return std::accumulate(sums.begin(), sums.end(), Real{0});
}

}  // namespace mlr::detail
