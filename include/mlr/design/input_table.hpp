#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/data_frame.hpp>
#include <mlr/design/design_variable.hpp>
#include <mlr/design/fitted_column.hpp>
#include <mlr/design/transforms/transform.hpp>

namespace mlr::detail {

/// The columns that a design reads: by input number for transforms, and by name for its users.
template <Scalar T>
struct BoundColumns {
  std::vector<BasicColumn<T>> inputs{};
  BasicDataFrame<T> frame{};

  /// Replaces borrowed columns by copies.
  void copy_if_borrowed() {
    if (std::ranges::none_of(frame.columns(), &BasicColumn<T>::is_borrowed)) return;
    // An input that is borrowed is also in the frame, and shares the frame's copy.
    const std::vector<BasicColumn<T>>& originals = frame.columns();
    std::vector<BasicColumn<T>> copies = originals;
    for (std::size_t i = 0; i < copies.size(); ++i) {
      if (!originals[i].is_borrowed()) continue;
      copies[i] = originals[i].owned();
      const T* const memory = originals[i].values().data();
      for (BasicColumn<T>& input : inputs) {
        if (input.is_borrowed() && input.values().data() == memory) input = copies[i];
      }
    }
    BasicDataFrame<T> owned(frame.names(), std::move(copies));
    if (const auto names = frame.row_name_column()) owned.set_row_names(frame.names()[*names]);
    frame = std::move(owned);
  }
};

/// Selects a frame's columns by name, and numbers them in order of first use.
template <Scalar T>
class InputTable {
 public:
  using Real = Working<T>;

  /// `frame` must outlive this. `capacity` is the expected count of inputs.
  InputTable(const BasicDataFrame<T>& frame, std::size_t capacity)
      : frame_(frame), input_of_(frame.cols()) {
    columns_.reserve(capacity);
    inputs_.reserve(capacity);
  }

  const BasicDataFrame<T>& frame() const { return frame_; }
  const std::vector<BasicColumn<T>>& columns() const { return columns_; }
  const std::vector<DesignInput>& inputs() const { return inputs_; }

  /// Makes the default-constructed `result` read the frame's column `index`.
  MLR_NOINLINE void make_input(std::size_t index, Transform<Real>& result) {
    const BasicColumn<T>& column = frame_.columns()[index];
    const std::string& name = frame_.names()[index];
    if (!input_of_[index]) {
      require_usable(column, name);
      input_of_[index] = inputs_.size();
      inputs_.push_back({name, column.type(), column.time_unit()});
      columns_.push_back(column);
    }
    result.operation = Operation::input;
    append_text(result.name, name);
    result.input = *input_of_[index];
    result.time_unit = column.time_unit();
    if (column.is_numeric()) return;
    result.kind = column.type() == ColumnType::logical ? ValueKind::logical : ValueKind::label;
    result.labels = column.levels();
    result.ordered = column.is_ordered();
  }

  /// Binds the next input of a learned design, converted to its type. It stays empty unless
  /// `needed`. See `convert_to_input` for `design`. Throws DataError if the frame lacks the column.
  void bind(const DesignInput& input, bool needed, const LearnedDesign<T>* design = nullptr);

  /// The inputs, and a frame of those and of the row names.
  MLR_NOINLINE BoundColumns<T> release() &&;

 private:
  const BasicDataFrame<T>& frame_;
  std::vector<std::optional<std::size_t>> input_of_;  ///< By column of the frame.
  std::vector<BasicColumn<T>> columns_;
  std::vector<DesignInput> inputs_;
};

template <Scalar T>
void InputTable<T>::bind(const DesignInput& input, bool needed, const LearnedDesign<T>* design) {
  inputs_.push_back(input);
  if (!needed) return columns_.push_back({});
  const std::optional<std::size_t> index = frame_.find(input.name);
  if (!index) {
    throw_error<DataError>({"the model needs the column ", Quoted{input.name},
                            ", which these rows lack", suggest_name(input.name, frame_.names())});
  }
  input_of_[*index] = columns_.size();
  columns_.push_back(convert_to_input(frame_.columns()[*index], input, design));
}

template <Scalar T>
BoundColumns<T> InputTable<T>::release() && {
  const std::optional<std::size_t> row_names = frame_.row_name_column();
  std::vector<std::string> names;
  std::vector<BasicColumn<T>> used;
  names.reserve(columns_.size() + 1);
  used.reserve(columns_.size() + 1);
  for (std::size_t i = 0; i < frame_.cols(); ++i) {
    if (!input_of_[i] && i != row_names) continue;
    append_item(names, frame_.names()[i]);
    used.push_back(input_of_[i] ? columns_[*input_of_[i]] : frame_.columns()[i]);
  }
  BoundColumns<T> bound{std::move(columns_), {std::move(names), std::move(used)}};
  if (row_names) bound.frame.set_row_names(frame_.names()[*row_names]);
  return bound;
}

MLR_INSTANTIATE(DESIGN, class InputTable<double>);

}  // namespace mlr::detail
