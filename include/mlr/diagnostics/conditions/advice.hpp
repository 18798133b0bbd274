#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/text.hpp>
#include <mlr/diagnostics/residuals/higher_powers.hpp>
#include <mlr/diagnostics/residuals/row_values.hpp>
#include <mlr/model/description/variable_lookup.hpp>

// What to try next. A remedy is offered only if the model lacks it and its rows allow it.
namespace mlr::detail {

/// "A, b, or c." from clauses that start with a lower-case verb. Empty ones are skipped.
std::string list_remedies(std::vector<std::string> remedies);

/// Whether an expression applies a function or a power, and is not just arithmetic such as y/n.
bool has_function_or_power(const Expression& expression);

/// A remedy that takes the logarithm or the square root of the response, or else an empty string.
template <Scalar T>
std::string suggest_response_transform(const BasicLinearModel<T>& model) {
  const Terms& terms = model.spec().terms();
  const Expression& response = strip_identity(terms.variables[terms.response.value()].expression);
  const bool is_time =
      std::ranges::any_of(Access::learned(model.spec()).inputs, [&](const auto& input) {
        return input.time_unit != TimeUnit::none && equal_ignoring_case(input.name, response.text);
      });
  // The origin of a time is arbitrary, and an offset is in the units of the response.
  if (has_function_or_power(response) || is_time || model.spec().has_offset()) return "";
  const Vector<T> values = model.response();
  const auto range = std::ranges::minmax(as_span(values));
  const auto is_interior = [&](T value) { return range.min < value && value < range.max; };
  // Any transform of two distinct values is linear.
  if (range.min < 0 || std::ranges::none_of(as_span(values), is_interior)) return "";
  return concat({"use ", range.min > 0 ? "log(" : "sqrt(", deparse(response), ") as the response"});
}

/// Whether no term reads every input column that the terms read.
template <Scalar T>
bool lacks_interaction(const BasicDesignSpec<T>& spec) {
  std::set<std::size_t> all_inputs;
  std::size_t max_input_count = 0;
  for (const Term& term : spec.terms().terms) {
    std::set<std::size_t> inputs;
    for (const std::size_t v : term.variables) {
      for (const std::size_t input : list_inputs(spec.variables()[v])) inputs.insert(input);
    }
    max_input_count = (std::max)(max_input_count, inputs.size());
    all_inputs.merge(inputs);
  }
  return max_input_count < all_inputs.size();
}

/// The number of terms that have only factors.
template <Scalar T>
std::size_t count_categorical_terms(const BasicDesignSpec<T>& spec) {
  const auto is_factor = [&](std::size_t v) { return spec.variables()[v].is_categorical(); };
  return to_size(std::ranges::count_if(spec.terms().terms, [&](const Term& term) {
    return std::ranges::all_of(term.variables, is_factor);
  }));
}

template <Scalar T>
bool has_only_factors(const BasicDesignSpec<T>& spec) {
  const std::size_t count = spec.terms().terms.size();
  return count > 0 && !spec.has_offset() && count_categorical_terms(spec) == count;
}

/// `power` is the one that explains the most, and `is_clear` says that its own test supports it.
template <Scalar T>
std::string advise_on_curvature(const BasicLinearModel<T>& model,
                                const std::optional<HigherPower>& power, bool is_clear) {
  const BasicDesignSpec<T>& spec = model.spec();
  // The indicators of a categorical term sum to a constant.
  const bool lacks_constant = !spec.has_intercept() && count_categorical_terms(spec) == 0;
  const std::string intercept = lacks_constant ? "add an intercept" : "";
  const std::string response = suggest_response_transform(model);
  if (power && is_clear) {
    const bool is_plain = std::ranges::any_of(spec.variables(), [&](const auto& variable) {
      return variable.is_plain() && variable.name == power->predictor;
    });
    const std::string predictor = is_plain ? "transform " + power->predictor : "";
    return concat({"The curve is clearest in ", power->predictor, ". ",
                   list_remedies({intercept, power->remedy, predictor, response})});
  }
  return list_remedies(
      {intercept, power ? power->remedy : "", lacks_interaction(spec) ? "add an interaction" : "",
       response,
       has_only_factors(spec) ? "look for a missing predictor" : "transform a predictor"});
}

template <Scalar T>
std::string advise_on_shape(const BasicLinearModel<T>& model, bool is_right_skewed) {
  return list_remedies({is_right_skewed ? suggest_response_transform(model) : "",
                        "look for outliers and for groups that the model leaves out"});
}

/// A concave transform of the response helps only if the spread rises with the fitted values.
template <Scalar T>
std::string advise_on_variance(const BasicLinearModel<T>& model, bool rises_with_fitted) {
  if (is_robust(model.options())) {
    return "The robust standard errors allow for this; prediction intervals do not.";
  }
  const std::string weights = model.spec().weights_name();
  return list_remedies({"use robust standard errors (Covariance::hc3)",
                        weights.empty() ? "add weights" : "revise the weights (" + weights + ')',
                        rises_with_fitted ? suggest_response_transform(model) : ""});
}

template <Scalar T>
std::string advise_on_dependence(const BasicLinearModel<T>& model) {
  const Vector<T> response = model.response();
  const std::span<const T> y = as_span(response);
  if (std::is_sorted(y.begin(), y.end()) || std::is_sorted(y.rbegin(), y.rend())) {
    return "The rows are sorted by the response, which alone can cause this. Check them in the "
           "order in which they were collected.";
  }
  if (model.options().covariance == Covariance::newey_west) {
    return "The Newey-West standard errors allow for this, up to their lag.";
  }
  if (!model.options().cluster.empty()) {
    return "The clustered standard errors allow for this within each cluster.";
  }
  return "Use Covariance::newey_west for rows in time order, or name a cluster column for rows in "
         "groups. If the rows are sorted by a predictor, look for a curve.";
}

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/diagnostics/conditions/impl/advice.ipp>
#endif
