#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/number_format.hpp>
#include <mlr/model/hypotheses/anova_table.hpp>
#include <mlr/report/markup/document.hpp>
#include <mlr/report/tables/table_builder.hpp>

namespace mlr::detail {

/// Adds `label` and `formula`. Only plain text is broken into lines.
void write_formula(Document& out, std::string_view label, const std::string& formula);

/// Adds a line on the covariance of robust tests; nothing for classical tests.
void write_test_basis(Document& out, const TestBasis& basis);

/// The columns before F. Robust tests show sums of squares only in drop1 and add1.
template <Scalar T>
void add_anova_columns(TableBuilder<BasicAnovaRow<T>>& table, const BasicAnovaTable<T>& anova) {
  using Row = BasicAnovaRow<T>;
  const bool is_comparison = anova.kind == AnovaKind::comparison;
  const bool is_stepwise = anova.kind == AnovaKind::deletions || anova.kind == AnovaKind::additions;
  const bool shows_sums = is_stepwise || anova.basis.covariance.empty();
  const bool has_baseline = is_comparison || is_stepwise;
  const bool is_marginal = anova.kind == AnovaKind::type2 || anova.kind == AnovaKind::type3;
  if (is_comparison) table.add("Res.Df", &Row::df_residual, anova_style);
  if (is_comparison && shows_sums) table.add("RSS", &Row::rss, anova_style);
  if (is_marginal && shows_sums) table.add("Sum Sq", &Row::sum_sq, anova_style);
  std::vector<double> df = extract_doubles(anova.rows, &Row::df);
  if (has_baseline && !df.empty()) df[0] = missing<double>;
  add_column(table, "Df", df, anova_style);
  if (is_marginal || !shows_sums) return;
  table.add(has_baseline ? "Sum of Sq" : "Sum Sq", &Row::sum_sq, anova_style);
  if (is_stepwise) {
    table.add("RSS", &Row::rss, anova_style);
    table.add("AIC", &Row::aic, anova_style);
  } else if (!is_comparison) {
    std::vector<double> mean_sq = extract_doubles(anova.rows, &Row::sum_sq);
    for (std::size_t i = 0; i < df.size(); ++i)
      mean_sq[i] = df[i] == 0 ? missing<double> : mean_sq[i] / df[i];
    add_column(table, "Mean Sq", mean_sq,
               {.rounding = anova_style.rounding, .missing_text = "NaN"});
  }
}

/// Ends the heading and adds the table of F tests.
template <Scalar T>
void write_f_tests(Document& out, const BasicAnovaTable<T>& anova) {
  using Row = BasicAnovaRow<T>;
  const bool is_comparison = anova.kind == AnovaKind::comparison;
  const std::size_t row_count = anova.rows.size();
  TableBuilder<Row> table(anova.rows, &Row::term);
  add_anova_columns(table, anova);
  const std::size_t f_column = table.columns.size();
  table.add(is_comparison ? "F" : "F value", &Row::f_value, f_value_style);
  table.add("Pr(>F)", &Row::p_value, p_value_style);
  add_significance_codes(table, extract_doubles(anova.rows, &Row::p_value));
  // A blank cell means that the row has no test, and NaN that its test is undefined.
  bool has_undefined_test = false;
  for (std::size_t i = 0; i < row_count; ++i) {
    const Row& row = anova.rows[i];
    if (is_comparison) table.row_names[i] = concat({i + 1});
    const bool is_residuals = anova.kind <= AnovaKind::type3 && i + 1 == row_count;
    if (is_residuals || row.df == 0) continue;
    if (is_missing(row.f_value)) table.columns[f_column].cells[i] = "NaN";
    if (is_missing(row.p_value)) table.columns[f_column + 1].cells[i] = "NaN";
    has_undefined_test = has_undefined_test || is_missing(row.f_value);
  }
  out.end_heading();
  out.add_table(table);
  if (has_undefined_test && !anova.basis.covariance.empty()) {
    out.add_paragraph({"Note: F is NaN where the robust covariance is singular or undefined."});
  }
}

template <Scalar T>
void write_result(Document& out, const BasicAnovaTable<T>& anova) {
  // In the order of AnovaKind.
  constexpr std::array<const char*, 6> titles = {
      "Analysis of Variance Table", "Anova Table (Type II tests)", "Anova Table (Type III tests)",
      "Analysis of Variance Table", "Single term deletions",       "Single term additions"};
  out.add_paragraph({titles.at(static_cast<std::size_t>(anova.kind))});
  out.add_blank_line();
  if (anova.kind <= AnovaKind::type3) {
    out.add_paragraph({"Response: ", anova.response});
  } else if (anova.kind == AnovaKind::comparison) {
    const std::size_t width = concat({anova.rows.size()}).size();
    for (std::size_t i = 0; i < anova.rows.size(); ++i) {
      write_formula(out, concat({"Model ", pad_left(concat({i + 1}), width), ": "}),
                    anova.rows[i].term);
    }
  } else {
    out.add_paragraph({"Model:"});
    write_formula(out, "", anova.formula);
  }
  write_test_basis(out, anova.basis);
  write_f_tests(out, anova);
}

MLR_INSTANTIATE(REPORT, void write_result(Document&, const AnovaTable&));

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/report/results/impl/anova_text.ipp>
#endif
