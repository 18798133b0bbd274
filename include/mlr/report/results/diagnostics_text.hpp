#pragma once

#include <algorithm>
#include <string>

#include <mlr/core/config.hpp>
#include <mlr/core/number_format.hpp>
#include <mlr/diagnostics/collinearity.hpp>
#include <mlr/diagnostics/conditions/conditions.hpp>
#include <mlr/diagnostics/influence.hpp>
#include <mlr/diagnostics/outlier_test.hpp>
#include <mlr/report/results/frame_text.hpp>
#include <mlr/report/tables/statistic_format.hpp>
#include <mlr/report/tables/table_builder.hpp>

namespace mlr::detail {

template <Scalar T>
std::string format_test(const BasicResidualTest<T>& test) {
  if (is_missing(test.statistic)) return concat({test.name, ": not defined for this model"});
  std::string df;
  if (test.df1 > 0) {
    df = concat({" on ", to_size(test.df1),
                 test.df2 > 0 ? concat({" and ", to_size(test.df2)}) : "", " DF"});
  }
  return concat({test.name, ": ", test.symbol, " = ",
                 format_number(static_cast<double>(test.statistic), 5), df, ", p-value ",
                 format_p_value_relation(static_cast<double>(test.p_value), 4)});
}

template <Scalar T>
void write_result(Document& out, const BasicResidualTest<T>& test) {
  out.add_paragraph({format_test(test)});
}

template <Scalar T>
void write_result(Document& out, const BasicInfluence<T>& rows) {
  write_result(out, rows.to_frame());
  out.add_paragraph({"PRESS: ", format_number(static_cast<double>(rows.press), 7)});
}

template <Scalar T>
void write_result(Document& out, const BasicOutlierTest<T>& test) {
  if (test.rows.empty()) return out.add_paragraph({"No row can be tested."});
  out.add_paragraph({test.significant ? "Rows with" : "No row has", " a Bonferroni p-value below ",
                     format_general(test.alpha), test.significant ? ":" : ". The most extreme:"});
  write_result(out, test.to_frame());
}

/// As in car, the generalised columns appear only if a term has other than one degree of freedom.
template <Scalar T>
void write_result(Document& out, const BasicInflation<T>& inflation) {
  using Row = BasicTermInflation<T>;
  constexpr ColumnStyle style{.digits = 7, .missing_text = "NA"};
  if (inflation.empty()) return out.add_paragraph({"The model has no terms."});
  const bool generalised =
      std::ranges::any_of(inflation.rows, [](const Row& row) { return row.df != 1; });
  TableBuilder<Row> table(inflation.rows, &Row::term);
  table.add(generalised ? "GVIF" : "VIF", &Row::value, style);
  if (generalised) {
    table.add_counts("Df", &Row::df);
    table.add("GVIF^(1/(2*Df))", &Row::adjusted, style);
  }
  out.add_table(table);
}

template <Scalar T>
void write_condition(Document& out, const BasicCondition<T>& condition) {
  const bool is_problem = condition.verdict == Verdict::problem;
  const std::string title = out.escape(
      concat({condition.name, ": ", is_problem ? "PROBLEM" : to_string(condition.verdict)}));
  if (out.format() == Format::text) out.append({"\n", title, "\n"});
  if (out.format() == Format::markdown) out.append({"\n**", title, "**\n"});
  if (out.format() == Format::latex) out.append({"\n\\textbf{", title, "}\n"});
  if (out.format() == Format::html) out.append({"<h3>", title, "</h3>\n"});
  constexpr bool indented = true;
  out.add_wrapped_paragraph({condition.finding}, indented);
  if (!is_missing(condition.test.p_value))
    out.add_wrapped_paragraph({format_test(condition.test)}, indented);
  if (!condition.advice.empty()) out.add_wrapped_paragraph({"Next: ", condition.advice}, indented);
}

template <Scalar T>
void write_result(Document& out, const BasicConditions<T>& conditions) {
  out.add_wrapped_paragraph(
      {"Conditions for ", conditions.formula, " (n = ", to_size(conditions.nobs), ")"});
  for (const BasicCondition<T>& condition : conditions.all()) write_condition(out, condition);
  if (!conditions.notes.empty()) out.add_blank_line();
  for (const std::string& note : conditions.notes) out.add_wrapped_paragraph({note});
}

MLR_INSTANTIATE(REPORT, void write_result(Document&, const ResidualTest&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const Influence&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const OutlierTest&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const Inflation&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const Conditions&));

}  // namespace mlr::detail
