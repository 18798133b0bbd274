#pragma once

#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/text.hpp>
#include <mlr/core/warning.hpp>
#include <mlr/model/fit_result.hpp>
#include <mlr/model/linear_dependency.hpp>
#include <mlr/model/lm_options.hpp>

namespace mlr::detail {

void add_warning(std::vector<Warning>& warnings, WarningKind kind,
                 std::initializer_list<TextPart> message);

/// Names the coefficients whose status is `zero`, if there are any.
void add_zero_variance_warning(std::span<const std::string> names,
                               std::span<const VarianceStatus> statuses, const LmOptions& options,
                               std::vector<Warning>& warnings);

/// The quoted names of the coefficients whose variance has this `status`; empty if there are none.
std::string list_coefficients(std::span<const std::string> names,
                              std::span<const VarianceStatus> statuses, VarianceStatus status);

/// Explains what the robust covariance of `fit` leaves undefined.
template <Scalar T>
MLR_COLD void add_variance_warnings(const FitResult<T>& fit, const BasicFTest<T>& f_test,
                                    std::vector<Warning>& warnings) {
  const Sandwich<Working<T>>& sandwich = *fit.covariance.sandwich();
  const std::span<const std::string> names = fit.spec().coding().names;
  const LmOptions& options = fit.statistics.options;
  const std::size_t initial_count = warnings.size();
  for (const Warning& warning : sandwich.warnings)
    add_warning(warnings, warning.kind, {warning.message});
  add_zero_variance_warning(names, sandwich.coefficient_status, options, warnings);
  const std::string negative =
      list_coefficients(names, sandwich.coefficient_status, VarianceStatus::negative);
  if (!negative.empty()) {
    add_warning(warnings, WarningKind::negative_variance,
                {"Two-way clustering gives a negative variance, and so no standard error, for ",
                 negative, "; cluster by one column instead."});
  }
  const std::size_t df1 = to_size(f_test.df1);
  if (df1 == 0 || fit.covariance.is_perfect_fit || !is_missing(f_test.statistic)) return;
  const bool is_two_way = !options.second_cluster.empty();
  if (!options.cluster.empty() && !is_two_way && df1 > fit.df.inference) {
    add_warning(warnings, WarningKind::singular_covariance,
                {"The F statistic is undefined: the covariance of its ", df1,
                 " coefficients is singular, because ", fit.df.inference + 1,
                 " clusters can test at most ", fit.df.inference, " jointly."});
  } else if (warnings.size() > initial_count) {
    warnings.back().message += " The F statistic is undefined too.";
  } else {
    add_warning(
        warnings, WarningKind::singular_covariance,
        {"The F statistic is undefined: the robust covariance of its coefficients is singular",
         is_two_way ? " or indefinite" : "", ", so a combination of them has no standard error."});
  }
}

/// The combination of earlier columns that equals aliased column j, such as "0.4536 * wt".
template <Scalar Real>
MLR_COLD std::string format_dependency(const Solution<Real>& solution,
                                       std::span<const std::string> names, std::size_t j) {
  constexpr std::size_t max_terms = 8;
  std::string text;
  std::size_t term_count = 0;
  for (const auto& [k, factor] : find_linear_dependency(solution, j)) {
    if (++term_count > max_terms) return concat({text, " + ..."});
    const bool is_first = term_count == 1;
    const char* const sign = factor < 0 ? (is_first ? "-" : " - ") : (is_first ? "" : " + ");
    const std::string number = format_general(std::abs(factor), 6);
    if (k == solution.constant) {
      text += concat({sign, number});
    } else {
      text += number == "1" ? concat({sign, names[k]}) : concat({sign, number, " * ", names[k]});
    }
  }
  return term_count > 0 ? text : "0";
}

/// Explains each undefined number of `fit`. `f_test` is its overall test; that may be left empty if
/// it has none or if its covariance is classical.
template <Scalar T>
std::vector<Warning> list_warnings(const FitResult<T>& fit, bool is_response_constant,
                                   const BasicFTest<T>& f_test) {
  const Solution<Working<T>>& bread = fit.covariance.bread;
  const std::span<const std::string> names = fit.spec().coding().names;
  std::vector<Warning> warnings;
  for (std::size_t j = 0, rank = 0; j < bread.size; ++j) {
    if (!bread.columns[j].aliased()) {
      ++rank;
    } else if (rank == fit.df.observations) {
      add_warning(warnings, WarningKind::aliased,
                  {Quoted{names[j]}, " is not estimated: there are only ", rank,
                   " rows, and earlier columns use them up."});
    } else {
      add_warning(warnings, WarningKind::aliased,
                  {Quoted{names[j]}, " is not estimated: in every row it equals ",
                   format_dependency(bread, names, j), "."});
    }
  }
  if (fit.df.residual == 0) {
    add_warning(warnings, WarningKind::saturated,
                {"There are as many coefficients as rows, so errors and tests are undefined."});
  } else if (is_response_constant) {
    add_warning(warnings, WarningKind::constant_response,
                {"The response is constant, so R-squared and F are undefined."});
  } else if (fit.covariance.is_perfect_fit) {
    add_warning(warnings, WarningKind::perfect_fit,
                {"The fit is perfect to within rounding, so every standard error is zero."});
  }
  if (fit.covariance.sandwich()) add_variance_warnings(fit, f_test, warnings);
  return warnings;
}

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/model/impl/fit_warnings.ipp>
#endif
