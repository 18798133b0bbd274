#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/covariance/decompositions.hpp>
#include <mlr/covariance/products.hpp>
#include <mlr/diagnostics/collinearity.hpp>
#include <mlr/solver/accuracy/escalation.hpp>
#include <mlr/solver/gram/recode.hpp>
#include <mlr/solver/gram/shift.hpp>

namespace mlr {
namespace detail {

template <Scalar Real>
std::vector<Index> list_estimated_columns(const Solution<Real>& solution) {
  std::vector<Index> columns;
  for (std::size_t j = 0; j < solution.size; ++j) {
    if (!solution.columns[j].aliased()) columns.push_back(to_index(j));
  }
  return columns;
}

template <Scalar T>
ColumnMap<Working<T>> make_column_map(const BasicLinearFit<T>& fit,
                                      std::span<const Index> columns) {
  ColumnMap<Working<T>> map;
  for (const Index j : columns) map.add(Access::column_map(fit.spec().coding())[to_size(j)]);
  return map;
}

/// log det(X'WX) over the columns that are not aliased.
template <Scalar Real>
Real compute_log_determinant(const Solution<Real>& solution) {
  Real sum = 0;
  for (const Index j : list_estimated_columns(solution)) {
    sum -= std::log(solution.columns[to_size(j)].inverse_pivot);
  }
  return sum;
}

/// The same for some of a fit's columns, among which is its intercept if it has one.
template <Scalar T, Scalar Real = Working<T>>
Real compute_log_determinant(const BasicLinearFit<T>& fit, std::span<const Index> columns) {
  if (columns.empty()) return 0;
  ColumnMap<Real> map = make_column_map(fit, columns);
  map.add(Access::layout(fit.spec()).response());
  ModelColumns<Real> model{.map = &map, .may_absorb = true};
  if (fit.spec().has_intercept()) model.constant = 0;
  return compute_log_determinant(solve_adaptive(Access::statistics(fit).gram, model,
                                                Access::statistics(fit).instruction_set()));
}

}  // namespace detail

template <Scalar T>
BasicDataFrame<T> BasicInflation<T>::to_frame() const {
  BasicDataFrame<T> frame;
  frame.add("term", detail::extract_field(rows, &Entry::term)).set_row_names("term");
  frame.add("value", detail::extract_field(rows, &Entry::value));
  frame.add("df", detail::extract_field(rows, &Entry::df));
  frame.add("adjusted", detail::extract_field(rows, &Entry::adjusted));
  return frame;
}

template <Scalar T>
BasicInflation<T> vif(const BasicLinearFit<T>& fit) {
  using Real = Working<T>;
  const auto& solution = detail::Access::solution(fit);
  const std::vector<Index> estimated = detail::list_estimated_columns(solution);
  const std::vector<Index> constant(fit.spec().has_intercept() ? 1 : 0, 0);
  const Real constant_log_det = detail::compute_log_determinant(fit, constant);
  BasicInflation<T> result;
  for (const Term& term : fit.spec().terms().terms) {
    std::vector<Index> term_columns = constant;
    std::vector<Index> other_columns;
    for (const Index j : estimated) {
      const bool in_term = fit.spec().coding().term_of[detail::to_size(j)] == result.size();
      (in_term ? term_columns : other_columns).push_back(j);
    }
    BasicTermInflation<T>& entry = result.rows.emplace_back();
    entry.term = term.label;
    entry.df = std::ssize(term_columns) - std::ssize(constant);
    if (entry.df == 0) continue;
    // The determinant of the term's block of the inverse cross-products.
    const Real inverse_log_det =
        entry.df == 1
            ? std::log(solution.columns[detail::to_size(term_columns.back())].unit_variance)
            : detail::compute_log_determinant(fit, other_columns) -
                  detail::compute_log_determinant(solution);
    const Real log_gvif =
        inverse_log_det + detail::compute_log_determinant(fit, term_columns) - constant_log_det;
    entry.value = static_cast<T>(std::exp(log_gvif));
    entry.adjusted = static_cast<T>(std::exp(log_gvif / static_cast<Real>(2 * entry.df)));
  }
  return result;
}

template <Scalar T>
T condition_number(const BasicLinearFit<T>& fit) {
  using Real = Working<T>;
  const std::vector<Index> columns = detail::list_estimated_columns(detail::Access::solution(fit));
  if (columns.empty()) return missing<T>;
  detail::require_at_most(columns.size(), "rank", max_diagnostic_columns, "max_diagnostic_columns",
                          "use vif");
  const auto gram =
      detail::recode(detail::Access::statistics(fit).gram, detail::make_column_map(fit, columns));
  // The smallest eigenvalue would be lost to rounding, so the largest of the inverse is used.
  const Matrix<Real> directions =
      detail::get_coefficient_directions(detail::Access::solution(fit), columns);
  Matrix<Real> inverse = detail::multiply(detail::transpose(directions), directions,
                                          detail::Access::statistics(fit).instruction_set());
  Matrix<Real> cosines(inverse.rows(), inverse.cols());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const Real product = detail::shift_product(gram(i, j), {gram(0, i), gram.shift(i)},
                                                 {gram(0, j), gram.shift(j)}, gram(0, 0))
                               .hi;
      const Real norms =
          std::sqrt(gram.unshifted_sum_of_squares(i) * gram.unshifted_sum_of_squares(j));
      cosines(detail::to_index(i), detail::to_index(j)) = product / norms;
      inverse(detail::to_index(i), detail::to_index(j)) *= norms;
    }
  }
  return static_cast<T>(std::sqrt(detail::compute_eigenvalues(cosines).maxCoeff() *
                                  detail::compute_eigenvalues(inverse).maxCoeff()));
}

MLR_INSTANTIATE(DIAGNOSTICS, struct BasicInflation<double>);
MLR_INSTANTIATE(DIAGNOSTICS, Inflation vif(const LinearFit&));
MLR_INSTANTIATE(DIAGNOSTICS, double condition_number(const LinearFit&));

}  // namespace mlr
