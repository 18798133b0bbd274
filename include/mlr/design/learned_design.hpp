#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/design/design_options.hpp>
#include <mlr/design/design_variable.hpp>
#include <mlr/design/sensitivity.hpp>
#include <mlr/formula/formula.hpp>
#include <mlr/formula/terms.hpp>

namespace mlr::detail {

/// Everything that a design learned. The rest of a specification is derived from it.
template <Scalar T>
struct LearnedDesign {
  using Real = Working<T>;

  BasicFormula<T> formula;
  Terms terms{};
  std::vector<DesignInput> inputs{};
  std::vector<DesignVariable<Real>> variables{};  ///< One for each of `terms.variables`.
  std::optional<DesignVariable<Real>> weights{};
  std::optional<DesignVariable<Real>> subset{};
  std::vector<DesignVariable<Real>> required{};
  MissingRows missing = MissingRows::drop;
  Sensitivity<Real> sensitivity{};

  /// True if some term is a transform of a numeric column, or has one in an interaction.
  bool has_computed_columns() const {
    for (const Term& term : terms.terms) {
      for (const std::size_t v : term.variables) {
        if (variables[v].is_categorical()) continue;
        if (!variables[v].is_plain() || term.variables.size() > 1) return true;
      }
    }
    return false;
  }

  /// The formula's variables, with null for the response unless `for_fit`. With `for_fit`, they are
  /// followed by the weights, the subset and the required variables, where those exist.
  MLR_NOINLINE std::vector<const DesignVariable<Real>*> list_variables(bool for_fit) const {
    std::vector<const DesignVariable<Real>*> list;
    list.reserve(variables.size() + 2 + required.size());
    for (const DesignVariable<Real>& variable : variables) list.push_back(&variable);
    if (for_fit) {
      if (weights) list.push_back(&*weights);
      if (subset) list.push_back(&*subset);
      for (const DesignVariable<Real>& variable : required) list.push_back(&variable);
    } else if (terms.response) {
      list[*terms.response] = nullptr;
    }
    return list;
  }

  /// For each input, whether those variables use it. The argument of a learned mean() is not used.
  std::vector<bool> find_used_inputs(bool for_fit) const;
};

template <Scalar T>
std::vector<bool> LearnedDesign<T>::find_used_inputs(bool for_fit) const {
  std::vector<const Transform<Real>*> nodes;
  for (const DesignVariable<Real>* variable : list_variables(for_fit)) {
    if (variable != nullptr) collect_inputs(Access::transform(*variable), nodes);
  }
  std::vector<bool> is_used(inputs.size());
  for (const Transform<Real>* node : nodes) is_used[node->input] = true;
  return is_used;
}

MLR_INSTANTIATE(DESIGN, struct LearnedDesign<double>);

}  // namespace mlr::detail
