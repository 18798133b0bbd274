#pragma once

#include <string>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/number_format.hpp>
#include <mlr/report/results/selection_phrases.hpp>
#include <mlr/report/tables/statistic_format.hpp>
#include <mlr/report/tables/table_builder.hpp>
#include <mlr/selection/stepwise/step.hpp>

namespace mlr::detail {

template <Scalar T>
std::string format_move(const BasicStep<T>& move) {
  if (move.action == StepAction::start) return "<start>";
  return concat({move.action == StepAction::add ? "+ " : "- ", move.term});
}

/// Explains why a complete search made no move.
template <Scalar T>
void write_rejection(Document& out, const BasicStepTrace<T>& trace) {
  if (!trace.rejected) return out.add_paragraph({"No move was possible."});
  const auto value = static_cast<double>(trace.rejected->value(trace.criterion));
  const auto start = static_cast<double>(trace.start.value(trace.criterion));
  const NumberFormat format{.decimals = trace.criterion == Criterion::adjusted_r_squared
                                            ? r_squared_style.decimals
                                            : criterion_style.decimals};
  const std::string statistic =
      is_p_value(trace.criterion)
          ? concat({"p ", format_p_value_relation(value, 4)})
          : concat({get_criterion_name(trace.criterion), " ", format_number(value, format),
                    " against ", format_number(start, format)});
  out.add_wrapped_paragraph({"No move was made. Best rejected move: ", format_move(*trace.rejected),
                             " (", statistic, ")."});
}

template <Scalar T>
void write_result(Document& out, const BasicStepTrace<T>& trace) {
  using Row = BasicStep<T>;
  const std::vector<Row> rows = trace.path();
  TableBuilder<Row> table(rows);
  for (const Row& row : rows) table.row_names.push_back(format_move(row));
  table.add_counts("Df", &Row::df).cells.front().clear();
  table.add("RSS", &Row::rss, measure_style);
  const bool is_bic = trace.criterion == Criterion::bic;
  table.add(is_bic ? "BIC" : "AIC", is_bic ? &Row::bic : &Row::aic, criterion_style);
  table.add("Adj. R2", &Row::adjusted_r_squared, r_squared_style);
  const bool is_f_test = trace.criterion == Criterion::p_value;
  if (is_f_test) table.add("F value", &Row::f_value, measure_style);
  if (is_p_value(trace.criterion))
    table.add(is_f_test ? "Pr(>F)" : "Pr(>|t|)", &Row::p_value, p_value_style);
  out.add_paragraph({describe_search(trace.direction, trace.criterion, trace.alpha), ", ",
                     describe_rows(trace.nobs, trace.dropped_as_missing)});
  out.add_paragraph({"Start: ", trace.start_formula});
  out.append({"\n"});
  out.add_table(table);
  out.add_blank_line();
  write_adjustment(out, trace.adjustment);
  if (trace.empty() && !trace.stopped_early) write_rejection(out, trace);
  out.add_paragraph({describe_outcome(trace)});
}

template <Scalar T>
void write_result(Document& out, const BasicStepResult<T>& result) {
  write_result(out, result.steps);
}

MLR_INSTANTIATE(REPORT, void write_result(Document&, const StepTrace&));

}  // namespace mlr::detail
