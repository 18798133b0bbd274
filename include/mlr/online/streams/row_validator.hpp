#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/data/integer_text.hpp>
#include <mlr/design/design_spec.hpp>
#include <mlr/design/transforms/evaluator.hpp>
#include <mlr/online/streams/cell.hpp>

namespace mlr::detail {

/// A fast, conservative check of one row. A row that passes can be buffered, because no later call
/// will fail on it. Any other row needs StreamAccumulator::validate_batch.
template <Scalar T>
class RowValidator {
 public:
  using Real = Working<T>;
  using Row = std::span<const BasicCell<T>>;

  /// For rows with the names of `header`.
  RowValidator(LearnedDesign<T> design, const BasicDataFrame<T>& header)
      : design_(std::move(design)) {
    std::size_t degree = design_.terms.offsets.size() + 1;
    for (const Term& term : design_.terms.terms) degree = (std::max)(degree, term.variables.size());
    max_magnitude_ = std::ldexp(
        Real{1}, (std::numeric_limits<Real>::max_exponent - 8) / static_cast<int>(degree));
    if (design_.subset) add_transform(Access::transform(*design_.subset), header);
    for (DesignVariable<Real>& variable : design_.variables)
      add_transform(Access::transform(variable), header);
    if (design_.weights) {
      add_transform(Access::transform(*design_.weights), header);
      if (design_.weights->is_plain()) weight_cell_ = plain_cells_.back();
    }
    for (const CellInput& input : inputs_) {
      columns_.push_back(Access::with_shared_spellings(
          BasicColumn<T>::borrowed({&input.value, 1}).with_time_unit(input.time_unit),
          input.spelling));
    }
    evaluator_.emplace(Bindings<T>{&design_.formula, &columns_}, computed_, 1);
  }

  RowValidator(const RowValidator&) = delete;
  RowValidator& operator=(const RowValidator&) = delete;

  bool is_valid(Row row) {
    if (has_padded_levels_) return false;
    const bool may_drop = design_.missing == MissingRows::drop;
    for (const std::size_t cell : plain_cells_) {
      if (!is_in_range(row[cell].number) && !(may_drop && is_missing(row[cell].number)))
        return false;
    }
    if (weight_cell_ && !is_missing(row[*weight_cell_].number) && row[*weight_cell_].number < 0)
      return false;
    for (CellInput& input : inputs_) input.read(row[input.cell]);
    for (std::size_t v = 0; v < computed_.size(); ++v) {
      evaluator_->evaluate(v, {0, 1});
      for (std::size_t column = 0; column < computed_[v]->width; ++column) {
        const Real value = evaluator_->values(v, column)[0];
        if (!is_in_range(value) && !(may_drop && evaluator_->is_absent(v, 0))) return false;
        if (v == 0 && design_.subset && is_finite(value) && value == 0) return true;
        if (design_.weights && computed_[v] == &Access::transform(*design_.weights) &&
            !is_missing(value) && value < 0)
          return false;
      }
    }
    return true;
  }

 private:
  /// One input node of a transform, and the cell that it reads. A label is read as its position, as
  /// a number.
  struct CellInput {
    std::size_t cell = 0;
    TimeUnit time_unit = TimeUnit::none;
    std::unordered_map<std::string_view, T> positions{};
    T value = 0;
    std::shared_ptr<CellSpellings> spelling = std::make_shared<CellSpellings>();

    void read(const BasicCell<T>& source) {
      value = source.number;
      spelling->clear();
      if (Access::exact_magnitude(source) != 0)
        spelling->add_integer(0, value < 0, Access::exact_magnitude(source));
      if (source.time_unit != TimeUnit::none)
        value = spelling->template round_time<T>(
            0, convert_time(Access::exact_time(source), source.time_unit, time_unit));
      if (source.type == ColumnType::numeric || is_missing(value)) return;
      const auto found = positions.find(source.label);
      value = found != positions.end() ? found->second : infinity<T>;
    }
  };

  /// Small enough that no term's product can overflow.
  bool is_in_range(Real value) const {
    return is_finite(value) && std::abs(value) < max_magnitude_;
  }

  void add_transform(Transform<Real>& transform, const BasicDataFrame<T>& header) {
    const bool is_subset = design_.subset && &transform == &Access::transform(*design_.subset);
    if (transform.operation == Operation::input && !is_subset) {
      return plain_cells_.push_back(header.position(transform.name));
    }
    for_each_node(transform, [&](Transform<Real>& node) { bind_input(node, header); });
    computed_.push_back(&transform);
  }

  void bind_input(Transform<Real>& transform, const BasicDataFrame<T>& header) {
    if (transform.operation == Operation::position)
      has_padded_levels_ |= std::ranges::any_of(transform.labels, has_leading_zeros);
    if (transform.operation != Operation::input) return;
    const TimeUnit unit = design_.inputs[transform.input].time_unit;
    transform.input = inputs_.size();
    inputs_.push_back({header.position(transform.name), unit});
    for (std::size_t i = 0; i < transform.labels.size(); ++i) {
      inputs_.back().positions.emplace(transform.labels[i], static_cast<T>(i));
    }
  }

  LearnedDesign<T> design_;
  Real max_magnitude_ = 0;
  bool has_padded_levels_ = false;  // Then a number may be a second spelling of a level.
  std::vector<std::size_t> plain_cells_;
  std::optional<std::size_t> weight_cell_;
  std::vector<const Transform<Real>*> computed_;  // The subset is first, if there is one.
  std::vector<CellInput> inputs_;
  std::vector<BasicColumn<T>> columns_;
  std::optional<Evaluator<T>> evaluator_;
};

}  // namespace mlr::detail
