#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/formula/deparse.hpp>

// The parts of equations and interpretations that do not depend on the scalar.
namespace mlr::detail {

/// `value` to four significant digits.
std::string format_for_prose(double value);

/// "a, b and c".
std::string format_list(std::span<const std::string> items);

/// As `format_list`, but the sixth of more than six items counts the remainder: "and 4 more".
std::string format_short_list(std::vector<std::string> items);

/// Whether `expression` is `function(argument)`, with no further argument.
bool is_unary_call(const Expression& expression, std::string_view function);

/// A factor's name without the calls that preserve its labels: "cyl" for `C(factor(cyl), sum)`.
std::string format_factor_name(const Expression& expression);

/// k if `expression` is `I(column^k)`, and otherwise 0.
double get_exponent(const Expression& expression, const Expression& column);

/// A variable that is the logarithm of a column.
struct Logarithm {
  std::string column{};
  double log_of_base = 1;
};

/// Matches `log(column)`, `log2(column)` and `log10(column)`.
std::optional<Logarithm> match_logarithm(const Expression& expression);

/// "an increase of 2" or "a decrease of 2".
std::string describe_change(double amount);

/// The effect on the geometric mean of `response.column` when the mean of its logarithm changes by
/// `amount`: a factor of base^amount.
std::string describe_percent_change(const Logarithm& response, double amount);

/// The name of the polynomial contrast of `degree` >= 1, such as "linear trend".
std::string get_trend_name(std::size_t degree);

/// The result of a t test whose p-value is `p`, at significance level `alpha`.
std::string describe_significance(bool significant, double p, double alpha);

/// The difference that a coefficient measures along one variable.
struct CoefficientComparison {
  enum class Kind {
    step,    ///< `from` is the variable that increases by 1.
    levels,  ///< The quantity at `from` minus the quantity at `against`.
    trend,   ///< `from` names the trend and `against` its levels.
  };

  Kind kind = Kind::step;
  std::string from{};
  std::string against{};
  std::size_t multiple = 1;  ///< The difference is this many times the coefficient.

  /// A noun phrase for this difference in `quantity`, to which a further comparison can apply.
  std::string format_phrase(const std::string& quantity) const;

  /// A clause that states that this difference in `quantity` equals `amount`.
  std::string format_clause(const std::string& quantity, double amount) const;
};

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/model/description/impl/phrases.ipp>
#endif
