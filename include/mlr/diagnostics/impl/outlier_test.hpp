#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/diagnostics/influence.hpp>
#include <mlr/diagnostics/outlier_test.hpp>
#include <mlr/inference/significance_level.hpp>

namespace mlr {
namespace detail {

/// The indices of the values whose magnitude is at least `bound`, the largest first.
template <Scalar T>
std::vector<Index> find_indices_beyond(const Vector<T>& values, T bound) {
  std::vector<Index> indices;
  for (Index i = 0; i < values.size(); ++i) {
    if (!is_missing(values[i]) && std::abs(values[i]) >= bound) indices.push_back(i);
  }
  std::sort(indices.begin(), indices.end(), [&](Index a, Index b) {
    return std::pair(-std::abs(values[a]), a) < std::pair(-std::abs(values[b]), b);
  });
  return indices;
}

template <Scalar T, Scalar Real = Working<T>>
BasicOutlierTest<T> test_outliers(const BasicInfluence<T>& rows, Index df_residual, double alpha) {
  Real tested_count = 0;
  T largest = 0;
  for (const T t : rows.studentized) {
    if (is_missing(t)) continue;
    ++tested_count;
    largest = (std::max)(largest, std::abs(t));
  }
  BasicOutlierTest<T> result{alpha};
  if (tested_count == 0) return result;
  const auto df = static_cast<Real>(df_residual - 1);
  const auto critical = static_cast<T>(t_critical_value<Real>(alpha / tested_count, df));
  result.significant = largest >= critical;
  for (const Index i : find_indices_beyond(rows.studentized, (std::min)(critical, largest))) {
    const Real p = t_two_sided_tail<Real>(rows.studentized[i], df);
    result.rows.push_back({rows.row_indices[to_size(i)], rows.row_name(to_size(i)),
                           rows.studentized[i], static_cast<T>(p),
                           static_cast<T>((std::min)(p * tested_count, Real{1}))});
    if (!result.significant) break;
  }
  return result;
}

}  // namespace detail

template <Scalar T>
BasicDataFrame<T> BasicOutlierTest<T>::to_frame() const {
  using Row = BasicOutlier<T>;
  BasicDataFrame<T> frame;
  frame.add("row", detail::extract_field(rows, &Row::name)).set_row_names("row");
  frame.add("studentized", detail::extract_field(rows, &Row::studentized));
  frame.add("p_value", detail::extract_field(rows, &Row::p_value));
  frame.add("bonferroni", detail::extract_field(rows, &Row::bonferroni));
  return frame;
}

template <Scalar T>
BasicOutlierTest<T> outlier_test(const BasicLinearModel<T>& model, double alpha) {
  detail::check_alpha(alpha);
  return detail::test_outliers(influence(model), model.df_residual(), alpha);
}

MLR_INSTANTIATE(DIAGNOSTICS, struct BasicOutlierTest<double>);
MLR_INSTANTIATE(DIAGNOSTICS, OutlierTest outlier_test(const LinearModel&, double));

}  // namespace mlr
