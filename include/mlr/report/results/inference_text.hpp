#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/model/hypotheses/adjusted_means.hpp>
#include <mlr/model/hypotheses/effect_sizes.hpp>
#include <mlr/model/hypotheses/linear_hypothesis.hpp>
#include <mlr/report/results/anova_text.hpp>
#include <mlr/report/tables/table_builder.hpp>

// Hypothesis tests, effect sizes and adjusted means.
namespace mlr::detail {

/// Adds `title`, the name of a robust covariance if `basis` has one, and `table`.
inline void write_titled_table(Document& out, Document::Parts title, const TestBasis& basis,
                               const TextTable& table) {
  out.add_paragraph(title);
  if (!basis.covariance.empty()) out.add_paragraph({"Standard errors: ", basis.covariance});
  out.add_blank_line();
  out.end_heading();
  out.add_table(table);
}

/// The columns that start emmeans's tables.
template <class Row>
void add_estimate_columns(TableBuilder<Row>& table, std::string_view header,
                          const TestBasis& basis) {
  table.add(header, &Row::estimate, estimate_style);
  const std::size_t row_count = table.add("SE", &Row::std_error, estimate_style).cells.size();
  table.columns.push_back(
      {"df", std::vector<std::string>(row_count, std::to_string(basis.df_inference))});
}

/// As car's linearHypothesis prints it.
template <Scalar T>
void write_result(Document& out, const BasicHypothesisTest<T>& test) {
  out.add_blank_line();
  out.add_paragraph({"Linear hypothesis test:"});
  for (const std::string& equation : test.equations) out.add_paragraph({equation});
  out.add_blank_line();
  out.add_paragraph({"Model 1: restricted model"});
  write_formula(out, "Model 2: ", test.formula);
  write_test_basis(out, test.basis);
  out.add_blank_line();
  BasicAnovaTable<T> anova{.kind = AnovaKind::comparison, .basis = test.basis};
  anova.rows = {{.df_residual = test.df_residual + test.df, .rss = test.rss + test.sum_sq},
                {"", test.df, test.sum_sq, test.f_value, test.p_value, test.df_residual, test.rss}};
  write_f_tests(out, anova);
  for (const std::string& equation : test.redundant) {
    out.add_paragraph({"Note: ", equation, " follows from the rest and is not counted."});
  }
}

template <Scalar T>
void write_result(Document& out, const BasicStandardizedCoefficients<T>& result) {
  using Row = typename BasicStandardizedCoefficients<T>::Row;
  TableBuilder<Row> table(result.rows, &Row::term);
  table.add("Estimate", &Row::estimate, estimate_style);
  table.add("Std. Error", &Row::std_error, estimate_style);
  write_titled_table(out, {"Standardized coefficients"}, result.basis, table);
}

template <Scalar T>
void write_result(Document& out, const BasicPartialRSquared<T>& result) {
  using Row = typename BasicPartialRSquared<T>::Row;
  TableBuilder<Row> table(result.rows, &Row::term);
  table.add_counts("Df", &Row::df);
  table.add("Partial R-squared", &Row::value, estimate_style);
  write_titled_table(out, {"Partial R-squared (Type II)"}, {}, table);
}

template <Scalar T>
void write_result(Document& out, const BasicAdjustedMeans<T>& means) {
  using Row = typename BasicAdjustedMeans<T>::Row;
  TableBuilder<Row> table(means.rows, &Row::level);
  add_estimate_columns(table, "emmean", means.basis);
  table.add("lower.CL", &Row::lower, estimate_style);
  table.add("upper.CL", &Row::upper, estimate_style);
  write_titled_table(out, {"Adjusted means by ", means.factor}, means.basis, table);
  out.add_paragraph({"Confidence level used: ", format_general(means.level)});
}

template <Scalar T>
void write_result(Document& out, const BasicPairwiseDifferences<T>& pairs) {
  using Row = typename BasicPairwiseDifferences<T>::Row;
  TableBuilder<Row> table(pairs.rows);
  add_estimate_columns(table, "estimate", pairs.basis);
  table.add("t.ratio", &Row::t_value, estimate_style);
  table.add("p.value", &Row::p_value,
            {.digits = 3, .rounding = p_value_style.rounding, .missing_text = "NA"});
  std::size_t test_count = 0;
  for (const Row& row : pairs.rows) {
    table.row_names.push_back(concat({row.first, " - ", row.second}));
    if (!is_missing(row.p_value)) ++test_count;
  }
  write_titled_table(out, {"Differences of adjusted means by ", pairs.factor}, pairs.basis, table);
  if (test_count > 1)
    out.add_paragraph({"P value adjustment: holm method for ", test_count, " tests"});
}

MLR_INSTANTIATE(REPORT, void write_result(Document&, const HypothesisTest&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const StandardizedCoefficients&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const PartialRSquared&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const AdjustedMeans&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const PairwiseDifferences&));

}  // namespace mlr::detail
