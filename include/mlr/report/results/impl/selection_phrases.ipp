#pragma once

#include <cstddef>
#include <string>

#include <mlr/core/text.hpp>
#include <mlr/report/results/selection_phrases.hpp>

namespace mlr::detail {

MLR_DECL const char* get_criterion_name(Criterion criterion) {
  if (criterion == Criterion::p_value) return "p-value";
  if (criterion == Criterion::coefficient_p_value) return "coefficient p-value";
  if (criterion == Criterion::adjusted_r_squared) return "adjusted R-squared";
  return criterion == Criterion::aic ? "AIC" : "BIC";
}

MLR_DECL std::string describe_rows(Index row_count, std::size_t dropped_count) {
  return concat(
      {"on ", to_size(row_count), " rows",
       dropped_count > 0 ? concat({" (", dropped_count, " left out as incomplete)"}) : ""});
}

MLR_DECL std::string describe_search(Direction direction, Criterion criterion, double alpha) {
  const char* const search = direction == Direction::backward  ? "Backward selection"
                             : direction == Direction::forward ? "Forward selection"
                                                               : "Selection in both directions";
  return concat({search, " by ", get_criterion_name(criterion),
                 is_p_value(criterion) ? concat({", alpha = ", format_general(alpha)}) : ""});
}

MLR_DECL void write_adjustment(Document& out, const ClusterAdjustment& adjustment) {
  if (adjustment.clusters.empty()) return;
  std::string exception;
  if (adjustment.leverage_one_count > 0) {
    exception = concat({", except in coefficients that one cluster alone determines (",
                        std::to_string(adjustment.leverage_one_count), ")"});
  }
  out.add_wrapped_paragraph(
      {"The criteria allow for clustering by ", adjustment.clusters, exception, "."});
}

}  // namespace mlr::detail
