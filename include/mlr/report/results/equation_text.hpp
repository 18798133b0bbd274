#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/number_format.hpp>
#include <mlr/model/description/equation.hpp>
#include <mlr/report/markup/document.hpp>

namespace mlr {
namespace detail {

inline std::string format_symbol(const Document& out, const std::string& name) {
  return out.format() == Format::latex ? concat({"\\mbox{", out.escape(name), "}"})
                                       : out.escape(name);
}

/// The escaped summands of the right side, each with its sign.
template <Scalar T>
std::vector<std::string> format_summands(const Document& out, const BasicEquation<T>& equation,
                                         int digits) {
  const bool is_latex = out.format() == Format::latex;
  const std::string times = is_latex ? " \\cdot " : out.escape(" * ");
  std::vector<std::string> summands;
  const auto add_summand = [&](bool negative, const std::string& text) {
    const char* const sign = negative ? "-" : (summands.empty() ? "" : "+");
    summands.push_back(concat({sign, summands.empty() ? "" : " ", text}));
  };
  const auto add_product = [&](T coefficient, std::span<const std::string> columns) {
    const double magnitude = std::abs(static_cast<double>(coefficient));
    std::string text = format_number(magnitude, digits);
    if (is_latex && !is_finite(magnitude)) {
      text = format_symbol(out, text);
    } else if (const std::size_t mark = text.find('e'); is_latex && mark != std::string::npos) {
      const int exponent = get_decimal_shape(magnitude, digits).exponent;
      text = concat({text.substr(0, mark), " \\times 10^{", std::to_string(exponent), "}"});
    }
    for (const std::string& column : columns) text.append(times) += format_symbol(out, column);
    add_summand(!is_missing(coefficient) && coefficient < 0, text);
  };
  if (equation.intercept) add_product(*equation.intercept, {});
  for (const auto& term : equation.terms) add_product(term.coefficient, term.columns);
  for (const std::string& offset : equation.offsets) add_summand(false, format_symbol(out, offset));
  if (summands.empty()) add_summand(false, "0");
  return summands;
}

template <Scalar T>
void write_result(Document& out, const BasicEquation<T>& equation, int digits = 6) {
  std::string settings;
  for (const FactorLevel& level : equation.levels) {
    settings += concat({settings.empty() ? "" : ", ", level.factor, " = ", level.level});
  }
  if (!settings.empty()) out.add_paragraph({"For ", settings, ":"});
  const Format format = out.format();
  const std::string response = format_symbol(out, equation.response);
  std::vector<std::string> summands = format_summands(out, equation, std::clamp(digits, 1, 17));
  summands.front().insert(0, format == Format::latex ? concat({"\\widehat{", response, "} = "})
                                                     : concat({"predicted ", response, " = "}));
  const std::string line = join(summands, " ");
  if (format == Format::text) out.append_wrapped(summands);
  if (format == Format::markdown) out.append({"\n", line, "\n"});
  // Unlike displayed mathematics, inline mathematics breaks into lines.
  if (format == Format::latex) out.append({"\\begin{flushleft}\n$", line, "$\n\\end{flushleft}\n"});
  if (format == Format::html) out.append({"<p>", line, "</p>\n"});
  if (equation.aliased.empty()) return;
  out.add_wrapped_paragraph({"Note: left out as aliased: ", join(equation.aliased, ", "),
                             ". The equation holds only for rows that the data can estimate."});
}

MLR_INSTANTIATE(REPORT, void write_result(Document&, const Equation&, int));

}  // namespace detail

/// The equation with `digits` significant digits (clamped to [1, 17]) in place of the default 6.
/// The LaTeX needs no package.
template <Scalar T>
std::string to_string(const BasicEquation<T>& equation, Format format, int digits) {
  return detail::Document::build(
      format, [&](detail::Document& out) { write_result(out, equation, digits); });
}

}  // namespace mlr
