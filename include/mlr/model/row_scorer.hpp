#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/data/integer_text.hpp>
#include <mlr/design/transforms/identifiers.hpp>
#include <mlr/design/transforms/labels.hpp>
#include <mlr/model/linear_fit.hpp>

namespace mlr::detail {

/// Scores single rows with the design's encoder, through a one-row frame that borrows `cells_`. The
/// design's text inputs are rewritten to read numeric codes. It points into itself, so cannot move.
template <Scalar T>
class RowScorer {
 public:
  using Real = Working<T>;

  RowScorer(std::shared_ptr<const BasicLinearFit<T>> fit, std::vector<std::string> names)
      : fit_(std::move(fit)),
        names_(std::move(names)),
        cells_(names_.size(), missing<T>),
        labels_(names_.size()),
        identifiers_(names_.size()),
        rows_(bind_rows()),
        cursor_(rows_, Access::statistics(*fit_).instruction_set()),
        fitted_(Access::result(*fit_).predictor.fitted),
        estimability_(Access::basis(*fit_), Access::statistics(*fit_).gram,
                      Access::statistics(*fit_).tile_scaling) {
    // A row of missing values sets up all the scratch space.
    cursor_.move_to(0, 1);
    estimability_.check(cursor_, [](std::size_t) {});
  }

  RowScorer(const RowScorer&) = delete;
  RowScorer& operator=(const RowScorer&) = delete;
  ~RowScorer() = default;

  const std::shared_ptr<const BasicLinearFit<T>>& fit() const { return fit_; }
  const std::vector<std::string>& names() const { return names_; }

  /// The index in a row of the design's `input`.
  std::size_t find_cell(std::size_t input) const {
    return frame_.position(Access::learned(fit_->spec()).inputs[input].name);
  }

  T find_code(std::string_view input, std::string_view label) const {
    const std::size_t index = frame_.position(input);
    const std::vector<std::string>& labels = labels_[index];
    if (labels.empty()) {
      if (const std::optional<T> number = find_number_code(index, label)) return *number;
      throw_error<DataError>(
          {"column ", Quoted{input}, " is not text, so pass its numbers as they are"});
    }
    if (const std::size_t code = find_index(labels, label); code < labels.size())
      return static_cast<T>(code);
    throw_error<DataError>({"column ", Quoted{input}, " has no level ", Quoted{label},
                            " that the model was fitted to", suggest_name(label, labels)});
  }

  T score(std::span<const T> row) {
    if (row.size() != cells_.size()) {
      throw_error<DataError>({"the predictor was bound to ", cells_.size(), " inputs, but ",
                              row.size(), " values were passed"});
    }
    for (std::size_t j = 0; j < row.size(); ++j) {
      cells_[j] = row[j];
      if (!labels_[j].empty() && !is_missing(row[j])) require_code(j);
      if (identifiers_[j].spelling) read_identifier(j);
    }
    cursor_.move_to(0, 1);
    bool known = cursor_.tile().missing_rows == nullptr;
    estimability_.check(cursor_, [&](std::size_t) { known = false; });
    T value = 0;
    write_fitted(fitted_, cursor_, &value);
    return known ? value : missing<T>;
  }

 private:
  /// The long integers that the model compares an input with. Their codes are the multiples of
  /// `identifier_code_step`, which no identifier of fewer than 32 digits reaches.
  struct Identifiers {
    Transform<Real> known{};                    ///< Sorted.
    std::shared_ptr<CellSpellings> spelling{};  ///< Of the cell. Null if none is known.
  };

  static constexpr T identifier_code_step = 0x1p103;

  DesignRows<T> bind_rows() {
    for (std::size_t j = 0; j < names_.size(); ++j)
      frame_.borrow(names_[j], std::span<const T>(&cells_[j], 1));
    if (names_.empty()) frame_.add("", {0});
    for (const std::string& name : fit_->spec().input_names()) {
      if (frame_.contains(name)) continue;
      throw DataError("the model reads the column " + quote_text(name) +
                      ", which is not among the inputs");
    }
    LearnedDesign<T> design = Access::learned(fit_->spec());
    for (std::size_t v = 0; v < design.variables.size(); ++v) {
      if (v != design.terms.response) collect_identifiers(Access::transform(design.variables[v]));
    }
    for (std::size_t j = 0; j < names_.size(); ++j) {
      if (!identifiers_[j].spelling) continue;
      sort_identifiers(identifiers_[j].known);
      frame_.set(names_[j],
                 Access::with_shared_spellings(frame_.columns()[j], identifiers_[j].spelling));
    }
    for (const bool recode : {false, true}) {
      for (std::size_t v = 0; v < design.variables.size(); ++v) {
        if (v == design.terms.response) continue;
        for_each_node(Access::transform(design.variables[v]),
                      [&](Transform<Real>& node) { visit_labels(node, recode); });
      }
    }
    for (DesignInput& input : design.inputs) input.type = ColumnType::numeric;
    return DesignRows<T>::apply(make_design_spec<T>(std::move(design)), frame_, RowUse::predict,
                                RowCheck::full, 1);
  }

  /// First collects the labels that each input's mentions know, then makes them read codes.
  void visit_labels(Transform<Real>& transform, bool recode) {
    if (transform.operation != Operation::input || transform.kind == ValueKind::number) return;
    std::vector<std::string>& labels = labels_[find_cell(transform.input)];
    if (!recode) {
      add_labels(labels, transform.labels);
      if (labels.empty()) labels.emplace_back();  // Or its codes would pass as numbers, unchecked.
      return;
    }
    const Transform<Real> original = transform;
    transform = {.operation = Operation::input, .name = original.name, .input = original.input};
    apply_recoding<Real>(transform,
                         find_label_indices<Real>(labels, original.labels, infinity<Real>),
                         infinity<Real>);
    transform.kind = original.kind;
    transform.labels = original.labels;
    transform.ordered = original.ordered;
  }

  void collect_identifiers(const Transform<Real>& root) {
    for_each_node(root, [&](const Transform<Real>& step) {
      const Transform<Real>* set = &step;
      for (const Transform<Real>& argument : step.arguments) {
        if (is_comparison(step.name) && argument.is_constant()) set = &argument;
      }
      if (set->identifiers.empty()) return;
      std::vector<const Transform<Real>*> inputs;
      collect_inputs(step, inputs);
      if (inputs.size() != 1) return;
      Identifiers& entry = identifiers_[find_cell(inputs[0]->input)];
      if (!entry.spelling) entry.spelling = std::make_shared<CellSpellings>();
      for (std::size_t i = 0; i < set->identifiers.size(); ++i) {
        if (set->identifiers[i].empty()) continue;
        append_constant(entry.known, set->constants[i], set->identifiers[i]);
        entry.spelling->clear();
        entry.spelling->add(0, set->identifiers[i]);  // Reserves capacity for the longest.
      }
    });
  }

  /// The number to pass for a date or an integer of input `j`, if `text` is one.
  std::optional<T> find_number_code(std::size_t j, std::string_view text) const {
    const BasicDataFrame<T>& bound = rows_.data();
    const TimeUnit unit = bound.contains(names_[j]) ? bound[names_[j]].time_unit() : TimeUnit::none;
    if (unit != TimeUnit::none) {
      const Real time = parse_time_label<Real>(text).in(unit);
      if (!is_missing(time) && opaque(static_cast<T>(time)) == time) return static_cast<T>(time);
      throw_error<DataError>(
          {"column ", Quoted{names_[j]}, " holds ", describe_time_unit(unit), ", but ",
           Quoted{text},
           is_missing(time) ? " is not one"
                            : " would be rounded as a float; use predict(), or a fit of doubles"});
    }
    const Transform<Real>& known = identifiers_[j].known;
    if (!is_integer_text(text)) return std::nullopt;
    const T value = parse_number_label<T>(text);
    if (known.constants.empty() || !exceeds_exact_integers<T>(value)) return value;
    const std::size_t index = find_identifier(known, round_to_common<T>(value), text);
    if (index < known.constants.size()) return static_cast<T>(index + 1) * identifier_code_step;
    throw_error<DataError>({"column ", Quoted{names_[j]}, " has no identifier ", Quoted{text},
                            " that the model was fitted to"});
  }

  /// Replaces the code in cell `j` by its identifier, and rejects a number that matches several.
  void read_identifier(std::size_t j) {
    const auto& [known, spelling] = identifiers_[j];
    spelling->clear();
    if (!is_finite(cells_[j])) return;
    const T code = cells_[j] / identifier_code_step;
    if (is_whole_between(code, 1, known.constants.size())) {
      const std::size_t index = static_cast<std::size_t>(code) - 1;
      cells_[j] = static_cast<T>(known.constants[index]);
      spelling->add(0, known.identifiers[index]);
    } else if (!std::same_as<T, long double> && find_ties<Real>(known, cells_[j]).size() > 1) {
      throw_error<DataError>({"several identifiers of ", Quoted{names_[j]}, " round to ",
                              format_number_label<T>(cells_[j]), "; pass the result of code()"});
    }
  }

  static bool is_whole_between(T value, std::size_t lowest, std::size_t highest) {
    return is_finite(value) && value >= static_cast<T>(lowest) &&
           value <= static_cast<T>(highest) &&
           static_cast<T>(static_cast<LevelCode>(value)) == value;
  }

  void require_code(std::size_t j) const {
    const T code = cells_[j];
    if (is_whole_between(code, 0, labels_[j].size() - 1)) return;
    throw DataError("the value " + format_general(code) + " is not a code of " +
                    quote_text(names_[j]) + "; get one from code()");
  }

  std::shared_ptr<const BasicLinearFit<T>> fit_;
  std::vector<std::string> names_;
  std::vector<T> cells_;
  std::vector<std::vector<std::string>> labels_;  ///< Of each input; empty for numbers.
  std::vector<Identifiers> identifiers_;          ///< Of each input.
  BasicDataFrame<T> frame_;
  DesignRows<T> rows_;
  TileCursor<Working<T>> cursor_;
  const LinearForm<Real>& fitted_;
  Estimability<Real> estimability_;
};

}  // namespace mlr::detail
