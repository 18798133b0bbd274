#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/diagnostics/conditions/check_conditions.hpp>
#include <mlr/model/hypotheses/anova.hpp>
#include <mlr/report/html_report.hpp>
#include <mlr/report/plot/plots.hpp>
#include <mlr/report/results/anova_text.hpp>
#include <mlr/report/results/diagnostics_text.hpp>
#include <mlr/report/results/equation_text.hpp>
#include <mlr/report/results/interpretation_text.hpp>
#include <mlr/report/results/selection_phrases.hpp>
#include <mlr/report/results/summary_text.hpp>

namespace mlr {

template <Scalar T>
std::string html_report(const BasicLinearModel<T>& model, const ReportOptions& options) {
  using namespace detail;
  constexpr Format html = Format::html;
  const PlotOptions half_page{.width = 464, .height = 370};
  const std::string weights = model.spec().weights_name();
  std::string body =
      format_paragraph(concat({"Linear model of ", model.spec().response_name(), ", ",
                               describe_rows(model.nobs(), model.dropped_as_missing()),
                               weights.empty() ? "" : ", weighted by ", weights, "."}),
                       html);
  const auto add_section = [&](const char* heading, Document::Parts parts) {
    body += concat({"<section>\n<h2>", heading, "</h2>\n", concat(parts), "</section>\n"});
  };
  add_section("Equation", {try_html([&] { return to_string(model.equation(), html); })});
  add_section("Coefficients",
              {to_string(model, html), try_html([&] { return coefficient_plot(model); })});
  add_section("Interpretation", {try_html([&] { return to_string(model.interpret(), html); })});
  const std::vector<std::string> names = model.spec().input_names();
  if (const std::size_t count = (std::min)(names.size(), options.fit_plots); count > 0) {
    std::string plots;
    for (std::size_t i = 0; i < count; ++i) {
      plots += try_html([&] { return fit_plot(model, names[i], {.plot = half_page}); });
    }
    if (count < names.size()) {
      plots += format_paragraph(
          concat({"These are the first ", count, " of ", names.size(), " predictors."}), html);
    }
    add_section("Data and fit", {plots});
  }
  add_section("Analysis of variance", {try_html([&] { return to_string(anova(model), html); })});
  add_section("Conditions", {try_html([&] { return to_string(check_conditions(model), html); })});
  add_section("Residuals", {diagnostic_plots(model), residual_histogram(model, half_page),
                            residual_order_plot(model, half_page)});
  return format_html_page(options.title.empty() ? model.formula().to_string() : options.title,
                          body);
}

MLR_INSTANTIATE(PLOT, std::string html_report(const LinearModel&, const ReportOptions&));

}  // namespace mlr
