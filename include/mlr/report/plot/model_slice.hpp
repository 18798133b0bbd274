#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/number_format.hpp>
#include <mlr/core/text.hpp>
#include <mlr/report/plot/model_series.hpp>

namespace mlr::detail::plot {

/// A model evaluated along one predictor and one factor, with its other columns held at typical
/// values.
template <Scalar T>
class ModelSlice {
 public:
  ModelSlice(const BasicLinearModel<T>& model, std::string_view predictor,
             const FitPlotOptions& options)
      : model_(model), frame_rows_(model.row_indices()), level_(options.level) {
    const auto& variables = model.spec().variables();
    const auto is_x = [&](const auto& v) { return v.is_categorical() && v.name == predictor; };
    x_ = std::ranges::any_of(variables, is_x) ? evaluate_predictor(model, predictor)
                                              : evaluate_column(model, predictor);
    for (const DesignVariable<Working<T>>& variable : variables) {
      if (options.by || !groups_.levels.empty() || !variable.is_categorical()) continue;
      PredictorSeries factor = evaluate_variable(model, variable);
      if (can_group(factor)) groups_ = std::move(factor);
    }
    if (options.by && !options.by->empty()) group_by(*options.by);
    for (const std::string& name : model.spec().input_names()) {
      if (!reads_column(x_, name) && !reads_column(groups_, name)) hold_constant(name);
    }
  }

  FitData evaluate_slice() const {
    const std::string response = model_.spec().response_name();
    FitData result{
        {response + " by " + x_.name, describe_bands(), x_, {response}, get_row_namer(model_)},
        groups_,
        predict_grid(),
        get_residuals(model_, /*with_weights=*/false).values};
    if (held_.cols() == 0) {
      result.y.values = to_doubles(model_.response());
      return result;
    }
    // Each row is moved to the held values, so that its distance from the line is its residual.
    result.y = {response + ", adjusted", to_doubles(model_.predict(make_frame(frame_rows_)))};
    for (std::size_t i = 0; i < frame_rows_.size(); ++i) result.y.values[i] += result.residuals[i];
    result.subtitle +=
        held_.cols() <= 2 ? "; at " + join(held_text_, ", ") : "; the rest at typical values";
    return result;
  }

 private:
  static bool reads_column(const PredictorSeries& series, const std::string& column) {
    return find_index(series.columns, column) < series.columns.size();
  }

  bool can_group(const PredictorSeries& factor) const {
    return !factor.levels.empty() && factor.levels.size() <= max_plotted_groups &&
           std::ranges::none_of(factor.columns,
                                [&](const auto& name) { return reads_column(x_, name); });
  }

  void group_by(const std::string& name) {
    groups_ = evaluate_predictor(model_, name);
    if (can_group(groups_) && std::ranges::none_of(groups_.values, is_missing<double>)) return;
    throw FitError("cannot draw a line for each level of " + quote_text(name) +
                   "; 'by' must be a factor of at most " + std::to_string(max_plotted_groups) +
                   " levels (max_plotted_groups) that is not made from " + quote_text(x_.name));
  }

  void hold_constant(const std::string& name) {
    const std::size_t row = frame_rows_[find_typical_row(evaluate_column(model_, name))];
    const BasicColumn<T> cell = Access::design_rows(model_).data()[name].take({&row, 1});
    held_.add(name, cell);
    held_text_.push_back(name + " = " +
                         (is_plain_number(cell, 0)
                              ? format_number(static_cast<double>(cell.values()[0]), 4)
                              : cell.text(0)));
  }

  /// These rows of the frame, with the held values in place of their own.
  BasicDataFrame<T> make_frame(const std::vector<std::size_t>& rows) const {
    BasicDataFrame<T> frame = held_.take(std::vector<std::size_t>(rows.size()));
    for (const PredictorSeries* series : {&x_, &groups_}) {
      for (const std::string& name : series->columns) {
        frame.add(name, Access::design_rows(model_).data()[name].take(rows));
      }
    }
    return frame;
  }

  /// The bands of several lines would overlap, and that of a weighted fit depends on the weight.
  bool shows_prediction_band() const {
    return x_.levels.empty() && groups_.levels.empty() && !Access::layout(model_.spec()).weighted;
  }

  std::string describe_bands() const {
    if (model_.df_residual() == 0) return "No degrees of freedom are left for bands";
    const char* const kind = x_.levels.empty() ? "confidence bands" : "confidence intervals";
    return concat({format_general(100 * level_, 6), "% ",
                   shows_prediction_band() ? "mean and prediction bands" : kind});
  }

  std::vector<FitPoint> predict_grid() const {
    std::vector<FitPoint> points = make_prediction_grid(x_, groups_);
    std::vector<std::size_t> rows = extract_field(points, &FitPoint::row);
    for (std::size_t& row : rows) row = frame_rows_[row];
    BasicDataFrame<T> frame = make_frame(rows);
    if (x_.levels.empty()) {
      const std::vector<double> x = extract_field(points, &FitPoint::x);
      std::vector<Working<T>> at(x.begin(), x.end());
      frame.set(x_.name, x_.time_unit == TimeUnit::none
                             ? make_column<T>(std::move(at))
                             : make_time_column<T>(std::move(at), x_.time_unit));
    }
    const auto fill = [&](Interval interval, Range FitPoint::* limits) {
      const BasicPrediction<T> band = model_.predict(frame, {interval, level_});
      Index i = 0;
      for (FitPoint& p : points) {
        p.fit = static_cast<double>(band.fit[i]);
        p.*limits = {static_cast<double>(band.lower[i]), static_cast<double>(band.upper[i])};
        ++i;
      }
    };
    fill(Interval::confidence, &FitPoint::mean);
    if (shows_prediction_band()) fill(Interval::prediction, &FitPoint::observation);
    return points;
  }

  const BasicLinearModel<T>& model_;
  std::vector<std::size_t> frame_rows_;
  double level_;
  PredictorSeries x_;
  PredictorSeries groups_;
  BasicDataFrame<T> held_;  ///< One row.
  std::vector<std::string> held_text_;
};

}  // namespace mlr::detail::plot
