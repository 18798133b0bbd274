#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/config.hpp>

// Rounding and formatting of statistics, as R prints them.
namespace mlr::detail {

inline constexpr std::string_view significance_legend =
    "Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1";

/// Rounds each value to `decimals` >= 0 decimals. Of the two doubles that represent the decimal
/// candidates it takes the nearer, and on a tie the one with an even last digit.
std::vector<double> round_to_decimals(std::span<const double> values, int decimals);

/// Rounds all values to the decimals that give the largest about five significant digits.
std::vector<double> round_to_largest(std::span<const double> values);

/// P-values to `digits` (3 or 4) significant digits. Those below 1e-4 share a separate format, so
/// that they do not force the others into scientific notation. NaN is written as NA.
std::vector<std::string> format_p_values(std::span<const double> p_values, int digits);
std::string format_p_value(double p_value, int digits);

/// For a sentence: "= 0.03" or "< 2e-16".
std::string format_p_value_relation(double p_value, int digits);

/// The code of `p_value` in `significance_legend`.
std::string_view get_significance_code(double p_value);

/// Rounded to `digits` significant digits even where that leaves zeros before the decimal point.
std::string format_significant(double value, int digits);

/// As %5.4g, for R-squared and F in the footer of a summary.
std::string format_statistic(double value);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/report/tables/impl/statistic_format.ipp>
#endif
