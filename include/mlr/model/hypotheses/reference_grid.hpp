#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/design/transforms/evaluator.hpp>
#include <mlr/design/transforms/training_rows.hpp>
#include <mlr/model/description/variable_lookup.hpp>
#include <mlr/model/hypotheses/fit_with_rows.hpp>

namespace mlr::detail {

/// The average row of X at each level of one factor, with covariates held at fixed values and
/// equal weight on the levels of every other factor. The grid itself is never built.
template <Scalar T>
class ReferenceGrid {
 public:
  using Real = Working<T>;
  using Settings = std::vector<std::pair<std::string, double>>;

  ReferenceGrid(FitWithRows<T> model, std::string_view factor, const Settings& at)
      : model_(model),
        spec_(model.fit->spec()),
        factor_(find_factor(spec_, factor)),
        values_(spec_.variables().size()) {
    const std::vector<BasicColumn<T>> point = make_reference_point(at);
    for (std::size_t v = 0; v < values_.size(); ++v) {
      if (is_covariate(v)) values_[v] = evaluate(spec_.variables()[v], point);
    }
  }

  const DesignVariable<Real>& factor() const { return spec_.variables()[factor_]; }

  Real offset() const {
    Real sum = 0;
    for (const std::size_t v : spec_.terms().offsets) sum += values_[v][0];
    return sum;
  }

  std::vector<Real> make_row(std::size_t level) const {
    std::vector<Real> entries;
    for (const std::vector<CoefficientPart<Real>>& parts : spec_.coding().parts) {
      Real product = 1;
      for (const CoefficientPart<Real>& part : parts) product *= average_part(part, level);
      entries.push_back(product);
    }
    return entries;
  }

 private:
  bool is_covariate(std::size_t v) const {
    return v != spec_.terms().response && !spec_.variables()[v].is_categorical();
  }

  /// A column of one row for each input that a covariate reads.
  std::vector<BasicColumn<T>> make_reference_point(const Settings& at) const {
    const std::vector<DesignInput>& inputs = Access::learned(spec_).inputs;
    std::vector<bool> in_factor(inputs.size());
    std::vector<bool> in_covariate(inputs.size());
    for (std::size_t v = 0; v < values_.size(); ++v) {
      if (v == spec_.terms().response) continue;
      for (const std::size_t input : list_inputs(spec_.variables()[v])) {
        (is_covariate(v) ? in_covariate : in_factor)[input] = true;
      }
    }
    std::vector<BasicColumn<T>> point(inputs.size());
    std::vector<std::string> names;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (!in_covariate[i]) continue;
      if (in_factor[i] || inputs[i].type != ColumnType::numeric) {
        throw FitError("the column " + quote_text(inputs[i].name) +
                       " is used both as a factor and as a number, so it has no one reference "
                       "value; use predict() on rows of your choice");
      }
      const auto given = std::ranges::find(at, inputs[i].name, &Settings::value_type::first);
      const Real value = given != at.end() ? static_cast<Real>(given->second) : compute_mean(i);
      point[i] = inputs[i].time_unit == TimeUnit::none
                     ? BasicColumn<T>::numeric({static_cast<T>(value)})
                     : make_time_column<T>({value}, inputs[i].time_unit);
      names.push_back(inputs[i].name);
    }
    for (const auto& [name, value] : at) {
      if (std::ranges::count(at, name, &Settings::value_type::first) > 1) {
        throw FitError("the option `at` has several values of " + quote_text(name) +
                       "; give one, and call again for each other");
      }
      if (std::ranges::find(names, name) != names.end()) continue;
      throw FitError("the model has no covariate " + quote_text(name) + suggest_name(name, names));
    }
    return point;
  }

  /// Unweighted, over the fitted rows.
  Real compute_mean(std::size_t input) const {
    const std::vector<Term>& terms = spec_.terms().terms;
    const GramMatrix<Real>& gram = Access::statistics(*model_.fit).gram;
    for (std::size_t t = 0; t < terms.size() && !Access::layout(spec_).weighted; ++t) {
      const DesignVariable<Real>& variable = spec_.variables()[terms[t].variables[0]];
      if (terms[t].variables.size() > 1 || !variable.is_plain()) continue;
      if (Access::transform(variable).input != input) continue;
      const std::size_t raw = Access::design_layout(spec_).terms[t].first_raw;
      return (gram(0, raw) / gram(0, 0) + gram.shift(raw)).hi / gram.scale(raw);
    }
    const std::string& name = Access::learned(spec_).inputs[input].name;
    if (model_.rows == nullptr) {
      throw FitError("this fit keeps no rows, so the mean of " + quote_text(name) +
                     " is not known; give a value in the option `at`");
    }
    const std::vector<BasicColumn<T>> column{model_.rows->data()[name]};
    const TrainingRows<T> kept{{&spec_.formula(), &column}, &model_.rows->kept()};
    return summarize_values(kept, {.operation = Operation::input}).mean;
  }

  std::vector<Real> evaluate(const DesignVariable<Real>& variable,
                             const std::vector<BasicColumn<T>>& point) const {
    const Transform<Real>* const transform = &Access::transform(variable);
    Evaluator<T> evaluator({&spec_.formula(), &point}, {&transform, 1}, 1);
    evaluator.evaluate(0, {.count = 1});
    std::vector<Real> values(variable.size());
    for (std::size_t c = 0; c < values.size(); ++c) values[c] = evaluator.values(0, c)[0];
    if (std::ranges::all_of(values, is_finite<Real>)) return values;
    throw DataError(quote_text(variable.name) +
                    " is undefined at the reference values; choose others in the option `at`");
  }

  Real average_part(const CoefficientPart<Real>& part, std::size_t level) const {
    if (is_covariate(part.variable)) return values_[part.variable][part.column];
    const bool fixed = part.variable == factor_;
    Real sum = 0;
    for (const LevelWeight<Real>& entry : part.levels) {
      if (!fixed || entry.level == level) sum += entry.weight;
    }
    return fixed ? sum : sum / static_cast<Real>(spec_.variables()[part.variable].size());
  }

  FitWithRows<T> model_;
  const BasicDesignSpec<T>& spec_;
  std::size_t factor_;
  std::vector<std::vector<Real>> values_;  // Of each covariate's columns.
};

}  // namespace mlr::detail
