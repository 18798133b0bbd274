#pragma once

#include <optional>
#include <string>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/number_format.hpp>
#include <mlr/model/description/model_table.hpp>
#include <mlr/report/markup/document.hpp>
#include <mlr/report/tables/statistic_format.hpp>

namespace mlr::detail {

/// Every cell ends with a field of four characters for its significance code, so that digits align.
template <Scalar T>
TextColumn make_model_column(const BasicModelColumn<T>& model) {
  const auto pad = [](const std::string& text) { return concat({text, "    "}); };
  TextColumn column{pad(model.name), {pad(model.response)}};
  std::vector<std::string>& cells = column.cells;
  const auto add_number = [&](T value, T p_value = missing<T>) {
    cells.push_back(concat({format_number(static_cast<double>(value), 4), " "}));
    append_cell(cells.back(), get_significance_code(static_cast<double>(p_value)), 3, Align::left);
  };
  for (const std::optional<BasicCoefficient<T>>& coefficient : model.coefficients) {
    if (coefficient) add_number(coefficient->estimate, coefficient->p_value);
    cells.resize(cells.size() + (coefficient ? 1 : 2));
    if (!coefficient || is_missing(coefficient->estimate)) continue;
    cells.back() =
        concat({"(", format_number(static_cast<double>(coefficient->std_error), 4), ")   "});
  }
  cells.push_back(pad(std::to_string(model.nobs)));
  for (const T value : {model.r_squared, model.adjusted_r_squared, model.sigma}) add_number(value);
  add_number(model.f_test.statistic, model.f_test.p_value);
  for (const T value : {model.aic, model.bic}) {
    cells.push_back(pad(format_number(static_cast<double>(value), {.decimals = 1})));
  }
  return column;
}

/// Estimates above their standard errors, and then the statistics of each fit.
template <Scalar T>
void write_result(Document& out, const BasicModelTable<T>& models) {
  TextTable table{.row_names = {"Response"}, .legend = std::string(significance_legend)};
  std::vector<std::string>& names = table.row_names;
  for (const std::string& term : models.terms) names.insert(names.end(), {term, ""});
  names.insert(names.end(), {"Observations", "R-squared", "Adjusted R-squared",
                             "Residual std. error", "F-statistic", "AIC", "BIC"});
  for (const BasicModelColumn<T>& model : models.models)
    table.columns.push_back(make_model_column(model));
  out.add_table(table);
  out.add_paragraph({"Standard errors are in parentheses."});
  for (const BasicModelColumn<T>& model : models.models) {
    if (model.covariance.empty()) continue;
    out.add_wrapped_paragraph({"Standard errors of ", model.name, ": ", model.covariance});
    for (const Warning& warning : model.warnings) {
      out.add_wrapped_paragraph({"Note on ", model.name, ": ", warning.message});
    }
  }
}

MLR_INSTANTIATE(REPORT, void write_result(Document&, const ModelTable&));

}  // namespace mlr::detail
