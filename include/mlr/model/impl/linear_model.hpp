#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/memory.hpp>
#include <mlr/core/parallel.hpp>
#include <mlr/core/quantiles.hpp>
#include <mlr/model/linear_model.hpp>

namespace mlr {
namespace detail {

template <Scalar T>
FitAndRows<T> fit_formula(const BasicFormula<T>& formula, const BasicDataFrame<T>& data,
                          const LmOptions& options, KeepRows keep) {
  return fit_rows<T>(
      [&](RowCheck check) {
        return DesignRows<T>::learn(formula, data, to_design_options(options), check,
                                    options.threads);
      },
      options, keep);
}

template <Scalar T>
FitAndRows<T> fit_formula(const BasicFormula<T>& formula, const BasicDataFrame<T>& data,
                          KeepRows keep) {
  return fit_rows<T, default_formula_features>(
      [&](RowCheck check) { return DesignRows<T>::learn(formula, data, {}, check); }, {}, keep);
}

template <Scalar T>
FitAndRows<T> fit_same_design(const BasicLinearFit<T>& fit, const BasicDataFrame<T>& data,
                              KeepRows keep) {
  return fit_rows<T>(
      [&](RowCheck check) {
        return DesignRows<T>::apply(Access::statistics(fit).spec, data, RowUse::fit, check,
                                    fit.options().threads);
      },
      fit.options(), keep);
}

template <Scalar T>
FitAndRows<T> fit_design_matrix(const BasicDesignMatrix<T>& design, LmOptions options) {
  if (!options.weights.empty() || !options.subset.empty() || !options.contrasts.empty() ||
      options.missing != MissingRows::drop) {
    throw FitError(
        "give weights, subset, missing and contrasts to the DesignMatrix, not to its fit");
  }
  options.weights = design.spec().weights_name();
  options.subset = design.spec().subset();
  return fit_rows<T>([&](RowCheck) { return Access::design_rows(design); }, options, KeepRows::yes);
}

/// Null `values` stand for ones.
template <Scalar T>
void copy_or_fill_ones(const Working<T>* values, std::size_t count, T* out) {
  for (std::size_t i = 0; i < count; ++i)
    out[i] = values != nullptr ? static_cast<T>(values[i]) : 1;
}

}  // namespace detail

template <Scalar T>
BasicLinearModel<T>::BasicLinearModel(BasicLinearFit<T> fit, std::shared_ptr<const Rows> rows)
    : BasicLinearFit<T>(std::move(fit)), rows_(std::move(rows)) {}

template <Scalar T>
BasicLinearModel<T>::BasicLinearModel(detail::FitAndRows<T>&& parts)
    : BasicLinearFit<T>(std::move(parts.fit)), rows_(std::move(parts.rows)) {}

template <Scalar T>
BasicLinearModel<T>::BasicLinearModel(const BasicFormula<T>& formula, const BasicDataFrame<T>& data,
                                      const LmOptions& options)
    : BasicLinearModel(detail::fit_formula(formula, data, options, detail::KeepRows::yes)) {}

template <Scalar T>
BasicLinearModel<T>::BasicLinearModel(const BasicFormula<T>& formula, const BasicDataFrame<T>& data)
    : BasicLinearModel(detail::fit_formula(formula, data, detail::KeepRows::yes)) {}

template <Scalar T>
BasicLinearModel<T>::BasicLinearModel(const BasicDesignMatrix<T>& design, const LmOptions& options)
    : BasicLinearModel(detail::fit_design_matrix(design, options)) {}

template <Scalar T>
BasicLinearModel<T> BasicLinearModel<T>::refit(const BasicDataFrame<T>& data) const {
  return BasicLinearModel(detail::fit_same_design<T>(*this, data, detail::KeepRows::yes));
}

template <Scalar T>
Vector<T> BasicLinearModel<T>::compute_row_values(
    detail::FunctionRef<void(Cursor&, T*)> write) const {
  const Rows& rows = design_rows();
  Vector<T> values = detail::allocate_vector<T>(rows.rows());
  detail::visit_tiles<Real>(rows, this->statistics().solver_options(),
                            detail::LinearForm<Real>::cost(rows.layout()),
                            [&](Cursor& cursor) { write(cursor, values.data() + cursor.first()); });
  return values;
}

template <Scalar T>
Vector<T> BasicLinearModel<T>::fitted() const {
  const detail::LinearForm<Real>& form = this->predictor().fitted;
  return compute_row_values(
      [&](Cursor& cursor, T* out) { detail::write_fitted(form, cursor, out); });
}

template <Scalar T>
Vector<T> BasicLinearModel<T>::residuals() const {
  const detail::LinearForm<Real>& form = this->predictor().residuals;
  return compute_row_values([&](Cursor& cursor, T* out) { cursor.apply(form, out); });
}

template <Scalar T>
Vector<T> BasicLinearModel<T>::weighted_residuals() const {
  const detail::LinearForm<Real>& form = this->predictor().residuals;
  return compute_row_values([&](Cursor& cursor, T* out) {
    cursor.apply(form, out);
    const Real* const row_weights = cursor.tile().weights;
    for (std::size_t i = 0; row_weights != nullptr && i < cursor.rows(); ++i)
      out[i] = static_cast<T>(out[i] * std::sqrt(row_weights[i]));
  });
}

template <Scalar T>
Vector<T> BasicLinearModel<T>::response() const {
  return compute_row_values([](Cursor& cursor, T* out) {
    detail::copy_or_fill_ones(cursor.tile().response, cursor.rows(), out);
  });
}

template <Scalar T>
Vector<T> BasicLinearModel<T>::weights() const {
  return compute_row_values([](Cursor& cursor, T* out) {
    detail::copy_or_fill_ones(cursor.tile().weights, cursor.rows(), out);
  });
}

template <Scalar T>
std::vector<std::size_t> BasicLinearModel<T>::row_indices() const {
  return design_rows().original_rows();
}

template <Scalar T>
std::string BasicLinearModel<T>::row_name(std::size_t i) const {
  return design_rows().data().row_name(design_rows().original_row(i));
}

template <Scalar T>
Vector<T> BasicLinearModel<T>::align(const Vector<T>& values) const {
  if (values.size() != this->nobs()) {
    detail::throw_error<DataError>({"there are ", detail::to_size(values.size()), " values, but ",
                                    detail::to_size(this->nobs()), " rows were fitted"});
  }
  Vector<T> aligned = Vector<T>::Constant(detail::to_index(design_rows().frame_rows()), missing<T>);
  for (Index i = 0; const std::size_t row : row_indices())
    aligned[detail::to_index(row)] = values[i++];
  return aligned;
}

template <Scalar T>
BasicSummary<T> BasicLinearModel<T>::summary() const {
  constexpr Index max_df_to_list = 5;
  constexpr std::size_t min_rows_per_thread = 100'000;
  BasicSummary<T> result = BasicLinearFit<T>::summary();
  ResidualSummary<T>& report = result.residuals.emplace();
  if (design_rows().layout().weighted) {
    const Vector<T> row_weights = weights();
    const T* const end = row_weights.data() + row_weights.size();
    report.weighted = std::adjacent_find(row_weights.data(), end, std::not_equal_to()) != end;
  }
  const Vector<T> scaled =
      this->covariance().is_perfect_fit ? Vector<T>::Zero(this->nobs()) : weighted_residuals();
  const std::span<const T> values(scaled.data(), design_rows().rows());
  const std::size_t count = report.quartiles.size();
  const std::size_t max_workers = (std::min)(count, values.size() / min_rows_per_thread);
  detail::parallel_for(count, detail::choose_worker_count(this->options().threads, max_workers),
                       [&](std::size_t task, std::size_t) {
                         const std::size_t k = (task + 1) % count;  // The cheap extremes are last.
                         report.quartiles[k] = detail::quantile(values, static_cast<double>(k) / 4);
                       });
  if (this->df_residual() > max_df_to_list) return result;
  report.values = std::vector<T>(values.begin(), values.end());
  for (std::size_t i = 0; i < values.size(); ++i) detail::append_item(report.names, row_name(i));
  return result;
}

template <Scalar T>
BasicLinearModel<T> lm(const std::type_identity_t<BasicFormula<T>>& formula,
                       const BasicDataFrame<T>& data, const LmOptions& options) {
  return {formula, data, options};
}

template <Scalar T>
BasicLinearModel<T> lm(const std::type_identity_t<BasicFormula<T>>& formula,
                       const BasicDataFrame<T>& data) {
  return {formula, data};
}

template <Scalar T>
BasicLinearModel<T> lm(const BasicDesignMatrix<T>& design, const LmOptions& options) {
  return BasicLinearModel<T>(design, options);
}

template <Scalar T>
BasicLinearFit<T> lm_fit(const std::type_identity_t<BasicFormula<T>>& formula,
                         const BasicDataFrame<T>& data, const LmOptions& options) {
  return detail::fit_formula(formula, data, options, detail::KeepRows::no).release_fit();
}

template <Scalar T>
BasicLinearFit<T> lm_fit(const std::type_identity_t<BasicFormula<T>>& formula,
                         const BasicDataFrame<T>& data) {
  return detail::fit_formula(formula, data, detail::KeepRows::no).release_fit();
}

template <Scalar T>
BasicLinearFit<T> lm_fit(const BasicLinearFit<T>& earlier, const BasicDataFrame<T>& data) {
  return detail::fit_same_design(earlier, data, detail::KeepRows::no).release_fit();
}

MLR_INSTANTIATE(MODEL, class BasicLinearModel<double>);
MLR_INSTANTIATE(MODEL, LinearModel lm(const Formula&, const DataFrame&, const LmOptions&));
MLR_INSTANTIATE(MODEL, LinearModel lm(const Formula&, const DataFrame&));
MLR_INSTANTIATE(MODEL, LinearModel lm(const DesignMatrix&, const LmOptions&));
MLR_INSTANTIATE(MODEL, LinearFit lm_fit(const Formula&, const DataFrame&, const LmOptions&));
MLR_INSTANTIATE(MODEL, LinearFit lm_fit(const Formula&, const DataFrame&));
MLR_INSTANTIATE(MODEL, LinearFit lm_fit(const LinearFit&, const DataFrame&));

}  // namespace mlr
