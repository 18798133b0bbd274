#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/design_spec.hpp>

namespace mlr::detail {

/// The distinct input columns that a variable reads.
template <Scalar Real>
std::vector<std::size_t> list_inputs(const DesignVariable<Real>& variable) {
  std::vector<const Transform<Real>*> mentions;
  collect_inputs(Access::transform(variable), mentions);
  std::vector<std::size_t> inputs;
  for (const Transform<Real>* mention : mentions) {
    if (std::ranges::find(inputs, mention->input) == inputs.end()) inputs.push_back(mention->input);
  }
  return inputs;
}

/// The names of those columns.
template <Scalar T>
std::vector<std::string> list_input_names(const BasicDesignSpec<T>& spec,
                                          const DesignVariable<Working<T>>& variable) {
  std::vector<std::string> names;
  for (const std::size_t i : list_inputs(variable))
    names.push_back(Access::learned(spec).inputs[i].name);
  return names;
}

/// The index of the factor whose name in the formula, or whose only input column, is `name`.
/// Throws FitError if there is none or several.
template <Scalar T>
std::size_t find_factor(const BasicDesignSpec<T>& spec, std::string_view name) {
  std::vector<std::string> factors;
  std::vector<std::size_t> by_column;
  for (std::size_t v = 0; v < spec.variables().size(); ++v) {
    const DesignVariable<Working<T>>& variable = spec.variables()[v];
    if (!variable.is_categorical()) continue;
    if (variable.name == name) return v;
    factors.push_back(variable.name);
    const std::vector<std::string> inputs = list_input_names(spec, variable);
    if (inputs.size() == 1 && inputs[0] == name) by_column.push_back(v);
  }
  if (by_column.size() == 1) return by_column.front();
  if (by_column.empty()) {
    throw FitError("the model has no factor " + quote_text(name) + suggest_name(name, factors));
  }
  throw FitError("several factors are made from " + quote_text(name) + "; name one, such as " +
                 quote_text(spec.variables()[by_column.front()].name));
}

}  // namespace mlr::detail
