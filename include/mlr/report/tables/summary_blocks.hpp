#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/report/markup/text_table.hpp>

// The parts of R's summary of a linear model.
namespace mlr::detail {

/// `prefix` and then `formula`, broken into lines as R breaks it, with no final line break.
std::string wrap_formula(std::string_view formula, std::string_view prefix = "");

/// The text under "Call:". `weights` is a column or an expression, or empty.
std::string format_call(std::string_view formula, std::string_view weights = "");

/// Each value under its name, to four digits, as R prints a named vector.
std::string format_named_values(std::span<const std::string> names, std::span<const double> values);

/// The minimum, the three quartiles and the maximum, under their names.
std::string format_quartiles(std::span<const double> quartiles);

/// `values` holds all estimates, then all standard errors, t values and p-values. A coefficient
/// whose estimate is NaN is aliased.
TextTable make_coefficient_table(const std::vector<std::string>& names, std::vector<double> values);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/report/tables/impl/summary_blocks.ipp>
#endif
