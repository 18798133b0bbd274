#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/core/tree.hpp>
#include <mlr/data/time_unit.hpp>

namespace mlr::detail {

/// Every value is stored as a number, with NaN for missing. A logical one is 0 or 1. A label is its
/// index in the labels, or infinity if it is not among them.
enum class ValueKind { number, logical, label };

/// What a transform computes for a row, and what its `constants` are.
enum class Operation {
  input,     ///< The column `name`, which is input number `input`.
  constant,  ///< The value. While a formula is being compiled there may be several.
  add,
  subtract,
  multiply,
  divide,
  builtin,     ///< The function `name` of scalar_functions.hpp.
  user,        ///< The formula's own function `name`.
  choose,      ///< The second argument where the first is true, else the third.
  position,    ///< The argument's index among the sorted constants, as a label.
  interval,    ///< The interval that holds the argument, closed on the left: ascending breaks.
  recode,      ///< A value for each of the argument's labels, for any other, and for missing.
  powers,      ///< Consecutive powers of the argument: the lowest exponent.
  orthogonal,  ///< A centre, a scale, then three recurrence coefficients for each column.
  products,    ///< For each column, which column of each argument is a factor (from 1; 0 for none).
  piecewise,   ///< Polynomial pieces, laid out as `PiecewisePolynomial` describes.
};

/// An expression tree with the constants that it learned from the training rows. Each row's
/// result depends on that row alone.
template <Scalar Real>
struct Transform {
  Operation operation = Operation::constant;
  ValueKind kind = ValueKind::number;
  std::string name{};
  std::size_t input = 0;
  Subtrees<Transform> arguments{};
  std::vector<Real> constants{};
  std::size_t width = 1;              ///< The columns of the result.
  std::vector<std::string> labels{};  ///< The levels, or else the suffixes of the columns' names.
  bool ordered = false;
  TimeUnit time_unit = TimeUnit::none;  ///< Only compilation needs it, so it is not saved.
  /// Of a `constant` or a `position`: none, or for each of the constants its exact text, which is
  /// empty below `exact_integer_limit`.
  std::vector<std::string> identifiers{};

  bool is_constant() const { return operation == Operation::constant; }
  bool has_labels() const { return kind == ValueKind::label; }

  std::string_view get_identifier(std::size_t index) const {
    return identifiers.empty() ? std::string_view() : identifiers[index];
  }

  /// The binding stops compiling if a member is added.
  Transform copy_without_arguments() const {
    const auto& [a, b, c, d, omitted, e, f, g, h, i, j] = *this;
    return {a, b, c, d, {}, e, f, g, h, i, j};
  }
};

/// "1", "2", ... up to `count`, each after `prefix`.
MLR_COLD inline std::vector<std::string> make_numbered_labels(std::size_t count,
                                                              std::string_view prefix = "") {
  std::vector<std::string> labels(count);
  for (std::size_t i = 0; i < count; ++i) labels[i] = concat({prefix, i + 1});
  return labels;
}

// The compiler builds trees in place: each function below replaces its first parameter and returns
// it. Passing transforms by value would cost a move and a destructor at every call site.

template <Scalar Real>
MLR_COLD Transform<Real>& set_constant(Transform<Real>& x, Real value,
                                       ValueKind kind = ValueKind::number) {
  return x = {.kind = kind, .constants = {value}};
}

/// x = operation(x).
template <Scalar Real>
MLR_COLD Transform<Real>& apply_operation(Transform<Real>& x, Operation operation) {
  Transform<Real> parent{.operation = operation};
  parent.arguments.push_back(std::move(x));
  return x = std::move(parent);
}

/// Moves `argument` to the end of the arguments of `x`.
template <Scalar Real>
MLR_COLD Transform<Real>& add_argument(Transform<Real>& x, Transform<Real>& argument) {
  x.arguments.push_back(std::move(argument));
  return x;
}

template <Scalar Real>
MLR_COLD Transform<Real>& add_argument(Transform<Real>& x, std::type_identity_t<Real> constant) {
  Transform<Real> argument;
  return add_argument(x, set_constant(argument, constant));
}

/// x = operation(x, right), where `right` is a number or a transform, which is moved from.
template <Scalar Real, class Right>
  requires std::same_as<Right, Transform<Real>&> || std::convertible_to<Right, Real>
Transform<Real>& apply_operation(Transform<Real>& x, Operation operation, Right&& right) {
  return add_argument(apply_operation(x, operation), right);
}

/// x = operation(x), whose result has `width` columns with the labels "1", "2", ...
template <Scalar Real>
MLR_COLD Transform<Real>& apply_basis(Transform<Real>& x, Operation operation,
                                      std::vector<Real>&& constants, std::size_t width) {
  apply_operation(x, operation).constants.swap(constants);
  x.width = width;
  x.labels = make_numbered_labels(width);
  return x;
}

/// Appends every `input` node of `transform`, so a column appears once for each reference to it.
template <Scalar Real>
MLR_NOINLINE void collect_inputs(const Transform<Real>& transform,
                                 std::vector<const Transform<Real>*>& inputs) {
  for_each_node(transform, [&](const Transform<Real>& node) {
    if (node.operation == Operation::input) inputs.push_back(&node);
  });
}

MLR_INSTANTIATE(TRANSFORMS, void collect_inputs(const Transform<double>&,
                                                std::vector<const Transform<double>*>&));

}  // namespace mlr::detail
