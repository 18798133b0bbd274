#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/column.hpp>
#include <mlr/design/contrast.hpp>
#include <mlr/design/transforms/transform.hpp>

namespace mlr {
namespace detail {

/// A column of the training frame, with the name and type that it had there.
struct DesignInput {
  std::string name{};
  ColumnType type = ColumnType::numeric;
  TimeUnit time_unit = TimeUnit::none;  ///< New rows are converted to it.
};

}  // namespace detail

/// A variable of a formula, such as `x`, `poly(x, 2)` or `factor(cyl)`, with what it learned from
/// data.
template <Scalar Real>
class DesignVariable {
 public:
  std::string name{};   ///< As the formula spells it.
  Contrast contrast{};  ///< Only a categorical variable uses it.

  bool is_categorical() const { return transform_.has_labels(); }

  /// True if it is a numeric column of the frame, unchanged.
  bool is_plain() const {
    return transform_.operation == detail::Operation::input && !is_categorical();
  }

  /// Of a categorical variable.
  const std::vector<std::string>& levels() const { return transform_.labels; }

  /// The number of its levels if it is categorical, and otherwise of its columns.
  std::size_t size() const { return is_categorical() ? levels().size() : transform_.width; }

  /// Of a numeric variable, for `column` < `size()`: "x", or "poly(x, 2)1".
  std::string column_name(std::size_t column) const {
    return transform_.width == 1 ? name : detail::concat({name, transform_.labels[column]});
  }

 private:
  friend struct detail::Access;

  detail::Transform<Real> transform_{};
};

}  // namespace mlr
