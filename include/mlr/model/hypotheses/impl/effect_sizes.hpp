#pragma once

#include <cstddef>
#include <optional>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/model/hypotheses/effect_sizes.hpp>
#include <mlr/model/hypotheses/table_rows.hpp>
#include <mlr/model/hypotheses/term_lookup.hpp>
#include <mlr/model/hypotheses/term_restrictions.hpp>

namespace mlr {

template <Scalar T>
BasicDataFrame<T> BasicStandardizedCoefficients<T>::to_frame() const {
  BasicDataFrame<T> frame;
  frame.add("term", detail::extract_field(rows, &Row::term));
  frame.add("estimate", detail::extract_field(rows, &Row::estimate));
  return frame.add("std_error", detail::extract_field(rows, &Row::std_error));
}

template <Scalar T>
BasicDataFrame<T> BasicPartialRSquared<T>::to_frame() const {
  BasicDataFrame<T> frame;
  frame.add("term", detail::extract_field(rows, &Row::term));
  frame.add("df", detail::extract_field(rows, &Row::df));
  return frame.add("value", detail::extract_field(rows, &Row::value));
}

template <Scalar T>
BasicStandardizedCoefficients<T> standardized_coefficients(const BasicLinearFit<T>& fit) {
  using Real = Working<T>;
  const Coding<Real>& coding = fit.spec().coding();
  const detail::Solution<Real>& solution = detail::Access::solution(fit);
  const auto constant = fit.spec().has_intercept() ? std::optional<std::size_t>(0) : std::nullopt;
  const auto get_centered_norm = [&](std::size_t j) {
    // One column at a time, since the Gram matrix of all of them may be too large.
    detail::ColumnMap<Real> map;
    if (constant) map.add(detail::Access::column_map(coding)[0]);
    map.add(detail::Access::column_map(coding)[j]);
    const detail::GramMatrix<Real> columns =
        detail::recode(detail::Access::statistics(fit).gram, map);
    const std::size_t last = map.size() - 1;
    return detail::root(detail::centered_sum_of_squares(columns, last, constant)) /
           columns.scale(last);
  };
  const Real response =
      solution.constant_response ? missing<Real> : get_centered_norm(coding.size());
  BasicStandardizedCoefficients<T> result{detail::get_test_basis(detail::Access::result(fit))};
  for (std::size_t j = 0; j < coding.size(); ++j) {
    if (!coding.term_of[j]) continue;
    const Real ratio = detail::quotient(get_centered_norm(j), response);
    result.rows.push_back({coding.names[j],
                           static_cast<T>(fit.coefficients()[detail::to_index(j)] * ratio),
                           static_cast<T>(fit.std_errors()[detail::to_index(j)] * ratio)});
  }
  return result;
}

template <Scalar T>
BasicPartialRSquared<T> partial_r_squared(const BasicLinearFit<T>& fit) {
  const Terms& terms = fit.spec().terms();
  const detail::TermRestrictions<T> restrictions(fit);
  BasicPartialRSquared<T> result;
  for (std::size_t t = 0; t < terms.terms.size(); ++t) {
    const auto dropped = restrictions.drop_term(t, detail::find_containing_terms(terms, t));
    const Working<T> explained =
        detail::Access::covariance(fit).discard_rounding(dropped.sum_of_squares());
    const Working<T> fraction =
        detail::quotient(explained, explained + detail::Access::solution(fit).rss);
    result.rows.push_back({terms.terms[t].label, dropped.df(),
                           dropped.df() > 0 ? static_cast<T>(fraction) : missing<T>});
  }
  return result;
}

MLR_INSTANTIATE(HYPOTHESES, struct BasicStandardizedCoefficients<double>);
MLR_INSTANTIATE(HYPOTHESES, struct BasicPartialRSquared<double>);
MLR_INSTANTIATE(HYPOTHESES, StandardizedCoefficients standardized_coefficients(const LinearFit&));
MLR_INSTANTIATE(HYPOTHESES, PartialRSquared partial_r_squared(const LinearFit&));

}  // namespace mlr
