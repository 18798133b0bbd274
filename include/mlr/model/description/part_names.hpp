#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <mlr/design/contrast_columns.hpp>
#include <mlr/design/design_spec.hpp>

namespace mlr::detail {

/// The name that each variable contributes to a coefficient: "wt" and "gb" of "wt:gb".
template <Scalar Real>
class PartNames {
 public:
  explicit PartNames(const std::vector<DesignVariable<Real>>& variables)
      : variables_(&variables), contrasts_(variables.size()) {}

  std::string operator()(const CoefficientPart<Real>& part) {
    const DesignVariable<Real>& variable = (*variables_)[part.variable];
    if (!variable.is_categorical()) return variable.column_name(part.column);
    if (!part.contrast) return variable.name + variable.levels()[part.column];
    return get_contrast_columns(part.variable)[part.column].name;
  }

  /// Of factor `v`, built on first use.
  const std::vector<NamedPart<Real>>& get_contrast_columns(std::size_t v) {
    if (contrasts_[v].empty()) contrasts_[v] = make_contrast_columns((*variables_)[v], v);
    return contrasts_[v];
  }

 private:
  const std::vector<DesignVariable<Real>>* variables_;
  std::vector<std::vector<NamedPart<Real>>> contrasts_;
};

}  // namespace mlr::detail
