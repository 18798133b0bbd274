#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/ordered_set.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/integer_text.hpp>
#include <mlr/data/keys.hpp>
#include <mlr/data/make_column.hpp>
#include <mlr/design/learned_design.hpp>
#include <mlr/design/transforms/label_values.hpp>
#include <mlr/design/transforms/labels.hpp>

// New rows need not be read as the training rows were. Dates may have become timestamps, a few
// labels may all look like numbers, and a column that is all missing has no type of its own.
namespace mlr::detail {

/// Recovers the labels of a text input from a column that was parsed as numbers, times or booleans.
template <Scalar T>
class LabelRecovery {
 public:
  using Real = Working<T>;

  /// `design` may be null, and otherwise has the input `input`, for which `column` is given.
  MLR_COLD LabelRecovery(const LearnedDesign<T>* design, const DesignInput& input,
                         const BasicColumn<T>& column)
      : name_(input.name), column_(column), is_text_(input.type == ColumnType::factor) {
    if (design == nullptr || !is_text_) return;
    std::vector<const Transform<Real>*> nodes;
    for (const DesignVariable<Real>* variable : design->list_variables(/*for_fit=*/true)) {
      const Transform<Real>& transform = Access::transform(*variable);
      collect_inputs(transform, nodes);
      if (transform.operation == Operation::input && transform.name == name_) is_closed_ = true;
    }
    for (const Transform<Real>* node : nodes) {
      if (node->name != name_) continue;
      for (const std::string& label : node->labels) {
        if (known_.add(label)) add_parsed_values(known_.size() - 1);
      }
    }
    std::ranges::sort(parsed_labels_);
  }

  /// The label of a row, or nothing if it is missing.
  std::optional<std::string> find_label(std::size_t row) const {
    const std::string_view spelling = Access::spelling(column_, row);
    if (column_.is_missing(row)) {
      // A marker such as N/A is a label among text, unless it could only be an unseen level.
      const bool is_label =
          is_text_ && !spelling.empty() && (!is_closed_ || known_.find(spelling) != missing_code);
      return is_label ? std::optional(std::string(spelling)) : std::nullopt;
    }
    if (!spelling.empty() && column_.time_unit() == TimeUnit::none) return std::string(spelling);
    const Real value = column_.is_numeric() ? get_cell_value(column_, row)
                                            : static_cast<Real>(column_.codes()[row]);
    const auto matches = std::ranges::equal_range(parsed_labels_, value, {}, &ParsedLabel::first);
    if (matches.empty()) return describe_cell(column_, row);
    if (matches.size() == 1) return std::string(known_[matches[0].second]);
    throw_error<DataError>({"column ", Quoted{name_}, " has ", column_.text(row), " in row ",
                            row + 1, ", which may be the level ", Quoted{known_[matches[0].second]},
                            " or ", Quoted{known_[matches[1].second]},
                            "; pass it as text, or declare it a factor in CsvOptions::types"});
  }

 private:
  using ParsedLabel = std::pair<Real, std::size_t>;  ///< A value, and the index of its label.

  void add_parsed_values(std::size_t index) {
    const std::string_view label = csv::trim_blanks(known_[index]);
    const auto add = [&](Real value) {
      if (!is_missing(value)) parsed_labels_.emplace_back(value, index);
    };
    if (!column_.is_numeric()) {
      if (equal_ignoring_case(label, "false")) add(0);
      if (equal_ignoring_case(label, "true")) add(1);
    } else if (column_.time_unit() == TimeUnit::none) {
      if (!has_leading_zeros(label)) add(parse_number_label<T>(label));
    } else if (const std::optional<csv::DateText> date = csv::parse_date(label)) {
      for (const std::optional<int>& days : {date->day_first, date->month_first}) {
        if (days) add(make_parsed_time<Real>(*date, *days).in(column_.time_unit()));
        if (date->day_first == date->month_first) break;
      }
    }
  }

  std::string_view name_;
  const BasicColumn<T>& column_;
  bool is_text_;
  bool is_closed_ = false;  ///< Whether a label that is not known is an error.
  LabelSet known_;
  std::vector<ParsedLabel> parsed_labels_;
};

/// A numeric or logical `column` as labels of `input`.
template <Scalar T>
MLR_NOINLINE BasicColumn<T> convert_to_labels(const BasicColumn<T>& column,
                                              const DesignInput& input,
                                              const LearnedDesign<T>* design) {
  const LabelRecovery<T> recovery(design, input, column);
  OrderedSet levels;
  std::vector<LevelCode> codes(column.size(), missing_code);
  for (std::size_t row = 0; row < codes.size(); ++row) {
    if (const std::optional<std::string> label = recovery.find_label(row))
      codes[row] = static_cast<LevelCode>(levels.insert(*label));
  }
  return BasicColumn<T>::factor(std::move(codes), std::move(levels).keys());
}

/// A `column` of another unit, or of labels, as the numbers of `input`. Labels must be dates.
template <Scalar T>
MLR_NOINLINE BasicColumn<T> convert_to_numbers(const BasicColumn<T>& column,
                                               const DesignInput& input) {
  using Real = Working<T>;
  const TimeUnit unit = input.time_unit;
  if (column.is_numeric() && (unit == TimeUnit::none || column.time_unit() == TimeUnit::none))
    return column.with_time_unit(unit);
  std::vector<Real> values(column.size(), missing<Real>);
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (column.is_missing(row)) continue;
    if (column.is_numeric()) {
      values[row] = convert_time(get_cell_value(column, row), column.time_unit(), unit);
      continue;
    }
    if (unit != TimeUnit::none) values[row] = parse_time_label<Real>(column.label(row)).in(unit);
    if (!is_missing(values[row])) continue;
    const std::string problem =
        column.doubt().empty() ? concat({"row ", row + 1, " holds ", Quoted{column.label(row)}})
                               : concat({"it is in doubt:  ", column.doubt()});
    throw_error<DataError>({"column ", Quoted{input.name}, " must hold ", describe_time_unit(unit),
                            ", as when the model was fitted, but ", problem});
  }
  return make_time_column<T>(std::move(values), unit);
}

/// `column` with the type and the time unit of `input`. Labels are matched with those that `design`
/// knows, if it is not null.
template <Scalar T>
BasicColumn<T> convert_to_input(const BasicColumn<T>& column, const DesignInput& input,
                                const LearnedDesign<T>* design) {
  require_usable(column, input.name);
  if (column.type() == input.type && column.time_unit() == input.time_unit) return column;
  if (input.type == ColumnType::numeric) return convert_to_numbers(column, input);
  return column.type() == ColumnType::factor ? column : convert_to_labels(column, input, design);
}

MLR_INSTANTIATE(DESIGN, Column convert_to_input(const Column&, const DesignInput&,
                                                const LearnedDesign<double>*));

}  // namespace mlr::detail
