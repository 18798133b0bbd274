#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/model/description/variable_lookup.hpp>

// A coefficient is a difference of the fitted mean along each of its term's numeric or contrasted
// variables, taken at the levels of its plain indicators. Another term cancels in that difference
// if it lacks one of those variables. Otherwise it must be zeroed, by setting its other numeric
// variables to zero and its other contrasted factors to their reference levels.
namespace mlr::detail {

/// Whether a coefficient is a difference along `part`, which is numeric or contrasted.
template <Scalar Real>
bool is_compared(const CoefficientPart<Real>& part) {
  return part.levels.empty() || part.contrast.has_value();
}

/// Under what conditions the coefficients of one term are differences of the mean.
struct TermConditions {
  std::set<std::size_t> zeroed{};      ///< Variables.
  bool holds_others_constant = false;  ///< The other variables may have any fixed values.
  bool isolated = true;                ///< False if some other term cannot be zeroed.
};

template <Scalar T>
class TermAnalyzer {
 public:
  using Real = Working<T>;
  using Parts = std::vector<CoefficientPart<Real>>;

  explicit TermAnalyzer(const BasicDesignSpec<T>& spec)
      : spec_(spec),
        terms_with_(spec.variables().size()),
        readers_(Access::learned(spec).inputs.size()) {
    const Coding<Real>& coding = spec.coding();
    for (std::size_t j = 0; j < coding.size(); ++j) {
      if (j > 0 && coding.term_of[j] == coding.term_of[j - 1]) continue;
      term_starts_.push_back(j);
      for (const CoefficientPart<Real>& part : coding.parts[j]) {
        terms_with_[part.variable].push_back(j);
      }
    }
    for (std::size_t v = 0; v < spec.variables().size(); ++v) {
      if (v == spec.terms().response) continue;
      for (const std::size_t input : list_inputs(spec.variables()[v])) readers_[input].push_back(v);
    }
  }

  /// The conditions of the term that coefficient `j` belongs to.
  TermConditions find_conditions(std::size_t j) const {
    const Coding<Real>& coding = spec_.coding();
    const Parts& parts = coding.parts[j];
    const auto compared = std::ranges::find_if(parts, is_compared<Real>);
    TermConditions conditions;
    std::set<std::size_t>& zeroed = conditions.zeroed;
    for (const std::size_t k :
         compared == parts.end() ? term_starts_ : terms_with_[compared->variable]) {
      if (coding.term_of[k] == coding.term_of[j] || cancels(coding.parts[k], parts)) continue;
      bool can_be_zeroed = false;
      for (const CoefficientPart<Real>& part : coding.parts[k]) {
        if (has_variable(parts, part.variable) || !is_compared(part)) continue;
        zeroed.insert(part.variable);
        can_be_zeroed = true;
      }
      conditions.isolated = conditions.isolated && can_be_zeroed;
    }
    const bool is_difference = compared != parts.end();
    if (!is_difference) zeroed.insert(spec_.terms().offsets.begin(), spec_.terms().offsets.end());
    const std::size_t predictors = terms_with_.size() - 1;
    conditions.holds_others_constant = is_difference && parts.size() + zeroed.size() < predictors;
    return conditions;
  }

  /// The other variables that read the input columns of `v`. Empty if `v` alone reads one of them,
  /// since it can then vary independently.
  std::vector<std::size_t> list_dependent_variables(std::size_t v) const {
    std::vector<std::size_t> others;
    for (const std::size_t input : list_inputs(spec_.variables()[v])) {
      if (readers_[input].size() == 1) return {};
      for (const std::size_t other : readers_[input]) {
        if (other != v && std::ranges::find(others, other) == others.end()) others.push_back(other);
      }
    }
    return others;
  }

  /// Whether `v` is a term by itself and in no other.
  bool is_only_main_effect(std::size_t v) const {
    return terms_with_[v].size() == 1 && spec_.coding().parts[terms_with_[v][0]].size() == 1;
  }

 private:
  static bool has_variable(const Parts& parts, std::size_t v) {
    return std::ranges::find(parts, v, &CoefficientPart<Real>::variable) != parts.end();
  }

  static bool cancels(const Parts& other, const Parts& parts) {
    return std::ranges::any_of(parts, [&](const CoefficientPart<Real>& part) {
      return is_compared(part) && !has_variable(other, part.variable);
    });
  }

  const BasicDesignSpec<T>& spec_;
  std::vector<std::size_t> term_starts_;              // The first coefficient of each term.
  std::vector<std::vector<std::size_t>> terms_with_;  // By variable, those of its terms.
  std::vector<std::vector<std::size_t>> readers_;     // By input column, its variables.
};

}  // namespace mlr::detail
