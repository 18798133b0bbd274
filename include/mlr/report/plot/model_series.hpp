#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/design/transforms/training_rows.hpp>
#include <mlr/diagnostics/influence.hpp>
#include <mlr/model/description/variable_lookup.hpp>
#include <mlr/model/linear_model.hpp>
#include <mlr/report/plot/drawing.hpp>

// The rows of a model as doubles.
namespace mlr::detail::plot {

/// A column or a variable on the right of a formula.
struct PredictorSeries : Series {
  std::vector<std::string> columns{};  ///< Those of the frame that it reads.
};

/// The values of `variable`, which has one column, in the rows of `model`.
template <Scalar T>
PredictorSeries evaluate_variable(const BasicLinearModel<T>& model,
                                  const DesignVariable<Working<T>>& variable) {
  const DesignRows<T>& design = Access::design_rows(model);
  const TrainingRows<T> rows{.bindings = design.bindings(), .rows = &design.kept()};
  PredictorSeries series{{.name = variable.name}, list_input_names(model.spec(), variable)};
  if (variable.is_categorical()) series.levels = variable.levels();
  series.time_unit = Access::transform(variable).time_unit;
  for_each_block(rows, Access::transform(variable), [&](std::span<const Working<T>> values) {
    series.values.insert(series.values.end(), values.begin(), values.end());
    return true;
  });
  return series;
}

/// A column of the frame. If the formula uses it only as a factor, so does the result.
template <Scalar T>
PredictorSeries evaluate_column(const BasicLinearModel<T>& model, std::string_view name) {
  const BasicDesignSpec<T>& spec = model.spec();
  const std::vector<std::string> names = spec.input_names();
  const BasicDataFrame<T>& data = Access::design_rows(model).data();
  const std::optional<std::size_t> position = data.find(name);
  if (!position || find_index(names, data.names()[*position]) == names.size()) {
    throw FitError("the model has no predictor " + quote_text(name) + suggest_name(name, names));
  }
  const std::string& exact = data.names()[*position];
  const BasicColumn<T>& source = data.columns()[*position];
  const DesignVariable<Working<T>>* factor = nullptr;
  bool as_number = false;
  for (std::size_t v = 0; v < spec.variables().size(); ++v) {
    const DesignVariable<Working<T>>& variable = spec.variables()[v];
    const std::vector<std::string> inputs = list_input_names(spec, variable);
    if (v == spec.terms().response || find_index(inputs, exact) == inputs.size()) continue;
    if (variable.is_categorical() && inputs.size() == 1) factor = &variable;
    as_number = as_number || !variable.is_categorical();
  }
  if (factor != nullptr && !(as_number && source.is_numeric()))
    return evaluate_variable(model, *factor);
  PredictorSeries series{{.name = exact, .time_unit = source.time_unit()}, {exact}};
  if (!source.is_numeric()) series.levels = source.levels();
  for (const std::size_t row : model.row_indices()) {
    const double value = source.is_numeric() ? static_cast<double>(get_cell_value(source, row))
                                             : static_cast<double>(source.codes()[row]);
    series.values.push_back(source.is_missing(row) ? missing<double> : value);
  }
  return series;
}

/// A variable on the right of the formula, such as `log(x)`, or else the column of this name.
template <Scalar T>
PredictorSeries evaluate_predictor(const BasicLinearModel<T>& model, std::string_view name) {
  for (std::size_t v = 0; v < model.spec().variables().size(); ++v) {
    const DesignVariable<Working<T>>& variable = model.spec().variables()[v];
    if (v == model.spec().terms().response || variable.name != name) continue;
    if (Access::transform(variable).width == 1) return evaluate_variable(model, variable);
  }
  return evaluate_column(model, name);
}

template <Scalar T>
std::vector<double> to_doubles(const Vector<T>& values) {
  return std::vector<double>(values.data(), values.data() + values.size());
}

/// The model must outlive the result.
template <Scalar T>
RowNamer get_row_namer(const BasicLinearModel<T>& model) {
  return [&model](std::size_t i) { return model.row_name(i); };
}

template <Scalar T>
bool is_exact_fit(const BasicLinearModel<T>& model) {
  return Access::solution(model).rss == 0;
}

/// Those of an exact fit are zero: magnified, their rounding errors would look like a pattern.
template <Scalar T>
Series get_residuals(const BasicLinearModel<T>& model, bool with_weights) {
  const bool weighted = with_weights && Access::layout(model.spec()).weighted;
  const std::string name = weighted ? "Weighted residuals" : "Residuals";
  if (is_exact_fit(model)) return {name, std::vector<double>(to_size(model.nobs()))};
  return {name, to_doubles(weighted ? model.weighted_residuals() : model.residuals())};
}

template <Scalar T>
const char* get_trend_subtitle(const BasicLinearModel<T>& model) {
  return is_exact_fit(model) ? "The fit is exact" : "Look for a curved trend or a changing spread";
}

template <Scalar T>
Scatter get_residuals_by_fitted(const BasicLinearModel<T>& model) {
  return {"Residuals vs fitted",
          get_trend_subtitle(model),
          {"Fitted values", to_doubles(model.fitted())},
          get_residuals(model, /*with_weights=*/false),
          get_row_namer(model)};
}

template <Scalar T>
InfluenceData get_influence_data(const BasicLinearModel<T>& model) {
  const BasicInfluence<T> measures = influence(model);
  InfluenceData data{.residuals = get_residuals_by_fitted(model),
                     .standardized = to_doubles(measures.standardized),
                     .leverage = to_doubles(measures.leverage),
                     .cooks_distance = to_doubles(measures.cooks_distance),
                     .rank = static_cast<double>(model.rank())};
  const Range leverages = find_range(data.leverage);
  if (leverages.half_span() > 1e-7 * leverages.high) return data;
  // In a balanced design the leverages differ only by rounding, which must not get a trend line.
  std::ranges::fill(data.leverage, leverages.high);
  for (const DesignVariable<Working<T>>& variable : model.spec().variables()) {
    if (variable.is_categorical()) data.factors.push_back(evaluate_variable(model, variable));
  }
  return data;
}

}  // namespace mlr::detail::plot
