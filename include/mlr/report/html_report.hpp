#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <mlr/core/config.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/model/linear_model.hpp>

namespace mlr {

struct ReportOptions {
  std::string title{};        ///< By default the formula.
  std::size_t fit_plots = 4;  ///< The number of leading predictors that get a `fit_plot`.
};

/// The text of one HTML file with the equation, tests, diagnostics and plots of `model`. It has no
/// script and no external link. A part that the model cannot have is replaced by the reason.
template <Scalar T>
std::string html_report(const BasicLinearModel<T>& model, const ReportOptions& options = {});

namespace detail {

/// `make_html()`, or a paragraph with the message of the Error that it throws.
std::string try_html(FunctionRef<std::string()> make_html);

/// `title` is escaped, and `body` is HTML. The page is also well-formed XML.
std::string format_html_page(std::string_view title, const std::string& body);

}  // namespace detail
}  // namespace mlr

#include <mlr/report/impl/html_report.hpp>
#if !defined(MLR_COMPILED)
#include <mlr/report/impl/html_report.ipp>
#endif
