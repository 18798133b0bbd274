#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/limits.hpp>
#include <mlr/design/transforms/argument_matching.hpp>
#include <mlr/design/transforms/column_statistics.hpp>
#include <mlr/design/transforms/operand.hpp>
#include <mlr/design/transforms/transform.hpp>
#include <mlr/formula/deparse.hpp>
#include <mlr/formula/expression.hpp>
#include <mlr/formula/position.hpp>

namespace mlr::detail {

/// A function or an operator, with its compiled arguments and the rows that it may learn from.
template <Scalar T>
struct Call {
  using Real = Working<T>;

  /// Compiles a call. It returns `result`, or the value of an operand that it has modified.
  using Function = Transform<Real>& (*)(const Call&);

  std::string_view text;  ///< Positions in `source` refer to it.
  const Expression& source;
  const TrainingRows<T>& training;
  Transform<Real>& result;  ///< Initially a constant without values.
  bool is_nested = false;   ///< True if the result is an argument, rather than a whole variable.
  std::span<const Operand<T>> operands{};
  std::span<const std::string> parameters{};  ///< Of each operand. Empty for an operator.

  const std::string& name() const { return source.text; }

  /// Throws FormulaError.
  [[noreturn]] MLR_COLD void fail(std::string_view problem) const {
    throw_formula_error(text, source.position, problem);
  }

  /// Throws DataError: the formula is valid, but not for these data.
  [[noreturn]] MLR_COLD void fail_on_data(std::string_view problem) const {
    throw_error<DataError>({Quoted{deparse(source)}, " ", problem});
  }

  /// Fails if `count`, of the things that `noun` names, exceeds `max_basis_columns`.
  MLR_COLD void validate_basis_size(std::size_t count, const char* noun) const {
    if (count <= max_basis_columns) return;
    fail(concat({name(), "() has too many ", noun, ": ", count, " exceeds max_basis_columns (",
                 max_basis_columns, ")"}));
  }

  /// Null if the argument was not given.
  MLR_COLD const Operand<T>* find(const char* parameter) const {
    const std::size_t i = find_index(parameters, parameter);
    return i < parameters.size() ? &operands[i] : nullptr;
  }

  MLR_COLD const Operand<T>& operator[](const char* parameter) const {
    if (const Operand<T>* operand = find(parameter)) return *operand;
    fail(concat({name(), "() needs the argument ", Quoted{parameter}}));
  }

  /// `first` unless it is null, and then the operands of "...". There must be at least one in all.
  MLR_COLD std::vector<Operand<T>> list_variadic(const Operand<T>* first = nullptr) const {
    std::vector<Operand<T>> list;
    if (first != nullptr) list.push_back(*first);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (parameters[i] == variadic_parameter) list.push_back(operands[i]);
    }
    if (list.empty()) fail(concat({name(), "() needs an argument"}));
    return list;
  }

  MLR_COLD std::size_t get_integer(const char* parameter, std::size_t min_value,
                                   std::size_t max_value, std::size_t default_value) const {
    const Operand<T>* operand = find(parameter);
    return operand != nullptr ? operand->get_integer(min_value, max_value) : default_value;
  }

  MLR_COLD bool get_flag(const char* parameter, bool default_value) const {
    return get_integer(parameter, 0, 1, default_value ? 1 : 0) == 1;
  }

  /// Throws NeedsAllRows for a stream, whose rows can be read only once.
  MLR_COLD void require_all_rows(const char* fix) const {
    if (!training.is_stream()) return;
    throw_error<NeedsAllRows>({Quoted{deparse(source)},
                               " must learn from all rows, but these can be read only once; ",
                               fix});
  }

  MLR_COLD void require_all_values() const {
    if (!training.is_stream()) return;
    const char* fix = "write its value as a number";
    if (name() == "poly") fix = "add raw = TRUE";
    if (name() == "scale") fix = "give center and scale as numbers";
    if (name() == "bs" || name() == "ns") fix = "give knots and Boundary.knots";
    if (name() == "cut") fix = "list the breaks";
    require_all_rows(fix);
  }

  void require_all_levels() const {
    require_all_rows("list the levels, as in factor(x, levels = c(...))");
  }

  /// The summary of `x` over the training rows, of which at least one must have a value.
  MLR_COLD ValueSummary<Real> summarize(const Transform<Real>& x) const {
    require_all_values();
    const ValueSummary<Real> summary = summarize_values(training, x);
    if (summary.count == 0) fail_on_data("has no values to learn from: every row is missing");
    return summary;
  }

  /// Constant folding: evaluates `x` now if all its arguments are constants, recycling shorter
  /// vectors as R does. Otherwise each constant argument must be a single value.
  MLR_COLD Transform<Real>& fold(Transform<Real>& x) const {
    std::size_t length = 1;
    bool is_variable = false;
    for (const Transform<Real>& argument : x.arguments) {
      is_variable = is_variable || !argument.is_constant();
      if (argument.is_constant()) length = (std::max)(length, argument.constants.size());
    }
    if (is_variable && length > 1)
      fail("a column cannot be combined with several values; use %in%");
    if (is_variable || x.arguments.empty()) return x;

    std::vector<Real> values(length);
    const Transform<Real>* const root = &x;
    for (std::size_t i = 0; i < length; ++i) {
      // The evaluator reads the first value of a constant.
      const auto swap_with_first = [&] {
        for (Transform<Real>& argument : x.arguments)
          std::swap(argument.constants[0], argument.constants[i % argument.constants.size()]);
      };
      swap_with_first();
      Evaluator<T> evaluator(training.bindings, {&root, 1}, 1);
      evaluator.evaluate(0, {0, 1});
      values[i] = evaluator.values(0)[0];
      if (is_missing(values[i]) && !evaluator.is_absent(0, 0))
        fail(concat({Quoted{deparse(source)}, " is undefined"}));
      swap_with_first();
    }
    return x = {.kind = x.kind, .constants = std::move(values), .labels = std::move(x.labels)};
  }
};

}  // namespace mlr::detail
