#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/report/results/summary_text.hpp>
#include <mlr/report/tables/statistic_format.hpp>
#include <mlr/report/tables/summary_blocks.hpp>

namespace mlr {

template <Scalar T>
TextTable coefficient_table(const BasicSummary<T>& summary) {
  const std::size_t count = summary.names.size();
  std::vector<double> values(4 * count);
  for (std::size_t j = 0; j < count; ++j) {
    const BasicCoefficient<T>& coefficient = summary.coefficients.at(j);
    values[j] = static_cast<double>(coefficient.estimate);
    values[count + j] = static_cast<double>(coefficient.std_error);
    values[2 * count + j] = static_cast<double>(coefficient.t_value);
    values[3 * count + j] = static_cast<double>(coefficient.p_value);
  }
  return detail::make_coefficient_table(summary.names, std::move(values));
}

MLR_INSTANTIATE(REPORT, TextTable coefficient_table(const Summary&));

namespace detail {

/// What precedes the table of coefficients in plain text.
template <Scalar T>
void write_summary_heading(Document& out, const BasicSummary<T>& summary) {
  out.append({"\nCall:\n", format_call(summary.formula, summary.weights), "\n\n"});
  if (const auto& residuals = summary.residuals) {
    out.append({residuals->weighted ? "Weighted Residuals:\n" : "Residuals:\n"});
    const bool lists_all = !residuals->values.empty();
    const std::span<const T> source =
        lists_all ? std::span<const T>(residuals->values) : residuals->quartiles;
    const std::vector<double> values(source.begin(), source.end());
    if (summary.df_residual == 0) {
      out.append(
          {"ALL ", to_size(summary.nobs), " residuals are 0: no residual degrees of freedom!\n\n"});
    } else {
      out.append(
          {lists_all ? format_named_values(residuals->names, values) : format_quartiles(values),
           "\n"});
    }
  }
  out.append({summary.names.empty() ? "No Coefficients" : "Coefficients:"});
  std::size_t aliased = 0;
  for (const BasicCoefficient<T>& row : summary.coefficients)
    aliased += is_missing(row.estimate) ? 1U : 0U;
  if (aliased > 0) out.append({" (", aliased, " not defined because of singularities)"});
  out.add_blank_line();
}

/// In plain text, R's summary followed by any warnings. Markup starts at the table of coefficients.
template <Scalar T>
void write_result(Document& out, const BasicSummary<T>& summary) {
  if (out.is_text()) write_summary_heading(out, summary);
  if (!out.is_text() || !summary.names.empty()) out.add_table(coefficient_table(summary));
  out.add_blank_line();
  // A NaN sigma with df_residual > 0 means that the estimator does not define one.
  if (!is_missing(summary.sigma) || summary.df_residual == 0) {
    out.add_paragraph(
        {"Residual standard error: ", format_significant(static_cast<double>(summary.sigma), 4),
         " on ", to_size(summary.df_residual), " degrees of freedom"});
  }
  if (const std::size_t dropped = summary.dropped_as_missing; dropped > 0) {
    out.add_paragraph({"  (", dropped, dropped == 1 ? " observation" : " observations",
                       " deleted due to missingness)"});
  }
  if (const BasicFTest<T>& f = summary.f_test; f.df1 > 0) {
    const auto format = [](T value) { return format_statistic(static_cast<double>(value)); };
    const std::string line =
        concat({"Multiple R-squared:  ", format(summary.r_squared), out.is_text() ? ",\t" : ", ",
                "Adjusted R-squared:  ", format(summary.adjusted_r_squared), " "});
    if (out.is_text()) {
      out.append({line, "\n"});  // A paragraph would escape the tab.
    } else {
      out.add_paragraph({line});
    }
    out.add_paragraph({"F-statistic: ", format(f.statistic), " on ", to_size(f.df1), " and ",
                       to_size(f.df2),
                       " DF,  p-value: ", format_p_value(static_cast<double>(f.p_value), 4)});
  }
  if (!summary.covariance.empty()) out.add_paragraph({"Standard errors: ", summary.covariance});
  if (!summary.warnings.empty()) out.add_blank_line();
  for (const Warning& warning : summary.warnings) out.add_paragraph({"Note: ", warning.message});
}

template <Scalar T, EstimatesOf<T> Base>
void write_result(Document& out, const FormulaFit<T, Base>& fit) {
  write_result(out, fit.summary());
}

template <Scalar T>
void write_result(Document& out, const BasicLinearModel<T>& model) {
  write_result(out, model.summary());
}

template <Scalar T>
void write_result(Document& out, const BasicPrediction<T>& prediction) {
  write_result(out, prediction.to_frame());
}

template <Scalar T>
void write_result(Document& out, const BasicDesignMatrix<T>& design) {
  write_result(out, design.to_frame());
}

MLR_INSTANTIATE(REPORT, void write_result(Document&, const Summary&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const FormulaFit<double, Estimates<double>>&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const LinearModel&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const Prediction&));
MLR_INSTANTIATE(REPORT, void write_result(Document&, const DesignMatrix&));

}  // namespace detail
}  // namespace mlr
