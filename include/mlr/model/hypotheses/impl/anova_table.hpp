#pragma once

#include <mlr/core/config.hpp>
#include <mlr/model/hypotheses/anova_table.hpp>

namespace mlr {

template <Scalar T>
BasicDataFrame<T> BasicAnovaTable<T>::to_frame() const {
  BasicDataFrame<T> frame;
  const auto add = [&](const char* name, auto field) {
    frame.add(name, detail::extract_field(rows, field));
  };
  add("term", &Row::term);
  add("df", &Row::df);
  add("sum_sq", &Row::sum_sq);
  add("f_value", &Row::f_value);
  add("p_value", &Row::p_value);
  const bool changes_a_term = kind == AnovaKind::deletions || kind == AnovaKind::additions;
  if (changes_a_term || kind == AnovaKind::comparison) {
    add("df_residual", &Row::df_residual);
    add("rss", &Row::rss);
  }
  if (changes_a_term) add("aic", &Row::aic);
  return frame;
}

MLR_INSTANTIATE(HYPOTHESES, struct BasicAnovaTable<double>);

}  // namespace mlr
