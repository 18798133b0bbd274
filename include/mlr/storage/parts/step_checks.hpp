#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <mlr/design/limits.hpp>
#include <mlr/design/transforms/row_kernels.hpp>
#include <mlr/design/transforms/scalar_functions.hpp>
#include <mlr/design/transforms/transform.hpp>
#include <mlr/formula/formula.hpp>
#include <mlr/storage/encoding/numbers.hpp>
#include <mlr/storage/encoding/writer.hpp>

// The evaluator trusts its transforms, and uses some of their results as indices. These checks
// prove that a loaded transform keeps it within bounds on any row.
namespace mlr::detail::storage {

/// A step has the code bound n if each of its finite results is an integer in [0, n). This value
/// stands for a step that has none.
inline constexpr double no_code_bound = 1e9;

template <Scalar Real>
bool is_integer_in(Real number, std::size_t lowest, std::size_t highest) {
  return is_finite(number) && number == std::floor(number) && number >= static_cast<Real>(lowest) &&
         number <= static_cast<Real>(highest);
}

template <Scalar Real>
double find_code_bound(const std::vector<Real>& values) {
  double bound = 0;
  for (const Real value : values) {
    if (!is_finite(value)) continue;
    if (!is_integer_in(value, 0, static_cast<std::size_t>(no_code_bound) - 1)) return no_code_bound;
    bound = (std::max)(bound, static_cast<double>(value) + 1);
  }
  return bound;
}

/// `bounds` has the code bound of each argument.
template <Scalar Real>
double infer_code_bound(const Transform<Real>& step, std::span<const double> bounds) {
  switch (step.operation) {
    case Operation::input:
      return step.kind == ValueKind::number ? no_code_bound
                                            : static_cast<double>(step.labels.size());
    case Operation::constant:
      return find_code_bound(step.constants);
    case Operation::recode:  // One with a name parses any label that its table lacks.
      return step.name.empty() ? find_code_bound(step.constants) : no_code_bound;
    case Operation::add:
    case Operation::multiply: {
      if ((std::max)(bounds[0], bounds[1]) >= no_code_bound) return no_code_bound;
      const double a = (std::max)(bounds[0] - 1, 0.0);
      const double b = (std::max)(bounds[1] - 1, 0.0);
      return (std::min)((step.operation == Operation::add ? a + b : a * b) + 1, no_code_bound);
    }
    case Operation::builtin:
      return find_scalar_function<Real>(step.name)->kind == ValueKind::logical ? 2 : no_code_bound;
    case Operation::choose:
      return (std::max)(bounds[1], bounds[2]);
    case Operation::position:
      return static_cast<double>(step.constants.size());
    case Operation::interval:
      return static_cast<double>(step.constants.size() - 1);
    default:
      return no_code_bound;
  }
}

template <Scalar T>
bool has_valid_arity(const Transform<Working<T>>& step, const BasicFormula<T>& formula) {
  const std::size_t arity = step.arguments.size();
  const auto has_arity = [&](const auto* function) {
    return function != nullptr && function->arity == arity;
  };
  switch (step.operation) {
    case Operation::input:
    case Operation::constant:
      return arity == 0;
    case Operation::add:
    case Operation::subtract:
    case Operation::multiply:
    case Operation::divide:
      return arity == 2;
    case Operation::builtin:
      return has_arity(find_scalar_function<Working<T>>(step.name));
    case Operation::user:
      return has_arity(formula.function(step.name));
    case Operation::choose:
      return arity == 3;
    case Operation::products:
      return arity >= 2 && arity <= max_basis_columns;
    default:
      return arity == 1;
  }
}

template <Scalar Real>
bool has_valid_pieces(const Transform<Real>& step) {
  const std::vector<Real>& constants = step.constants;
  constexpr std::size_t header = PiecewisePolynomial<Real>::header;
  if (constants.size() < header || !is_integer_in(constants[0], 1, constants.size() - header) ||
      !is_integer_in(constants[1], 1, max_spline_degree + 1)) {
    return false;
  }
  const PiecewisePolynomial<Real> pieces(constants);
  return is_ascending(pieces.origins) &&
         pieces.coefficients.size() == pieces.origins.size() * step.width * pieces.terms;
}

template <Scalar Real>
bool has_valid_constants(const Transform<Real>& step, std::span<const double> argument_bounds) {
  const std::vector<Real>& constants = step.constants;
  const std::size_t count = constants.size();
  const std::size_t arity = step.arguments.size();
  switch (step.operation) {
    case Operation::constant:
      return count == 1;
    case Operation::position:
      return is_ascending<Real>(constants);
    case Operation::interval:
      return count >= 2 && is_ascending<Real>(constants);
    case Operation::recode:
      return argument_bounds[0] < no_code_bound &&
             argument_bounds[0] + 2 <= static_cast<double>(count);
    case Operation::powers:
      return count == 1 && is_integer_in(constants[0], 1, max_basis_columns + 1 - step.width);
    case Operation::orthogonal:
      return count == 2 + 3 * step.width;
    case Operation::products:
      for (std::size_t i = 0; i < count; ++i) {
        if (!is_integer_in(constants[i], 0, step.arguments[i % arity].width)) return false;
      }
      return count == step.width * arity;
    case Operation::piecewise:
      return has_valid_pieces(step);
    default:
      return count == 0;
  }
}

/// Validates a step whose arguments are valid, and returns its code bound.
template <Scalar T>
double validate_step(const Field& saved, const Transform<Working<T>>& step,
                     std::span<const double> argument_bounds, const BasicFormula<T>& formula) {
  const Operation operation = step.operation;
  saved.require(has_valid_arity(step, formula),
                "names no known function, or has the wrong number of arguments");
  const bool is_basis = operation == Operation::powers || operation == Operation::orthogonal ||
                        operation == Operation::products || operation == Operation::piecewise;
  saved.require(step.width == 1 || (is_basis && step.labels.size() == step.width),
                "has the wrong number of columns or of labels");
  for (const auto& argument : step.arguments) {
    saved.require(argument.width == 1 || operation == Operation::products,
                  "has an argument of several columns");
  }
  saved.require(has_valid_constants(step, argument_bounds),
                "has constants that do not match its operation and arguments");
  saved.require(step.identifiers.empty() ||
                    (step.identifiers.size() == step.constants.size() &&
                     (operation == Operation::constant || operation == Operation::position)),
                "has identifiers that do not match its operation and constants");
  const double bound = infer_code_bound(step, argument_bounds);
  saved.require(!step.has_labels() ||
                    (bound < no_code_bound && bound <= static_cast<double>(step.labels.size())),
                "could give a level that is not among its labels");
  return bound;
}

}  // namespace mlr::detail::storage
