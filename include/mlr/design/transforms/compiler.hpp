#pragma once

#include <array>
#include <cstddef>
#include <forward_list>
#include <numbers>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/input_table.hpp>
#include <mlr/design/option_expression.hpp>
#include <mlr/design/transforms/argument_matching.hpp>
#include <mlr/design/transforms/call.hpp>
#include <mlr/design/transforms/factor_functions.hpp>
#include <mlr/design/transforms/operators.hpp>
#include <mlr/design/transforms/polynomial_functions.hpp>
#include <mlr/design/transforms/row_functions.hpp>
#include <mlr/design/transforms/spline_functions.hpp>
#include <mlr/design/transforms/time_functions.hpp>
#include <mlr/design/transforms/vector_functions.hpp>
#include <mlr/formula/expression.hpp>
#include <mlr/formula/position.hpp>

namespace mlr::detail {

template <Scalar T>
struct FormulaFunction {
  std::string_view name;
  std::string_view signature;  ///< As `match_arguments` takes it. Empty for an operator.
  typename Call<T>::Function compile = nullptr;
};

/// Every function except those in `math_functions`, and offset() and C(), which wrap whole
/// variables.
template <Scalar T>
inline constexpr auto formula_functions = std::to_array<FormulaFunction<T>>({
    {"I", "x", compile_identity<T>},
    {"log", "x base", compile_log<T>},
    {"round", "x digits", compile_round<T>},
    {"is.na", "x", compile_is_na<T>},
    {"as.numeric", "x", compile_as_numeric<T>},
    {"as.double", "x", compile_as_numeric<T>},
    {"as.integer", "x", compile_as_numeric<T>},
    {"as.logical", "x", compile_as_logical<T>},
    {"as.Date", "x tz", compile_as_time<T>},
    {"as.POSIXct", "x tz", compile_as_time<T>},
    {"ifelse", "test yes no", compile_ifelse<T>},
    {"pmin", "...", compile_row_extremum<T>},
    {"pmax", "...", compile_row_extremum<T>},
    {"c", "...", compile_concatenation<T>},
    {"seq", "from to by length.out", compile_seq<T>},
    {"mean", "x ... na.rm", compile_statistic<T>},
    {"sum", "x ... na.rm", compile_statistic<T>},
    {"min", "x ... na.rm", compile_statistic<T>},
    {"max", "x ... na.rm", compile_statistic<T>},
    {"range", "x ... na.rm", compile_statistic<T>},
    {"sd", "x ... na.rm", compile_statistic<T>},
    {"var", "x ... na.rm", compile_statistic<T>},
    {"median", "x na.rm", compile_quantile<T>},
    {"quantile", "x probs na.rm", compile_quantile<T>},
    {"scale", "x center scale", compile_scale<T>},
    {"poly", "x ... degree raw", compile_poly<T>},
    {"bs", "x df knots degree intercept Boundary.knots", compile_spline<T>},
    {"ns", "x df knots intercept Boundary.knots", compile_spline<T>},
    {"factor", "x levels labels ordered", compile_factor<T>},
    {"as.factor", "x", compile_factor<T>},
    {"ordered", "x levels labels", compile_factor<T>},
    {"as.ordered", "x", compile_factor<T>},
    {"relevel", "x ref", compile_relevel<T>},
    {"interaction", "... drop sep", compile_interaction<T>},
    {"cut", "x breaks labels include.lowest right dig.lab ordered_result", compile_cut<T>},
});

/// Compiles the expressions of one variable to transforms, and learns their constants.
template <Scalar T>
class Compiler {
 public:
  using Real = Working<T>;

  /// Positions in the expressions refer to `text`. The columns that they name are added to
  /// `inputs`.
  Compiler(std::string_view text, InputTable<T>& inputs, TrainingRows<T> training)
      : text_(text), inputs_(inputs), training_(training) {}

  std::string_view text() const { return text_; }
  bool is_provisional() const { return training_.is_provisional(); }

  /// Compiles `expression` into `result`, which must be default-constructed. See Call::is_nested.
  /// Throws FormulaError for an invalid expression, and DataError if the data do not suit it.
  MLR_NOINLINE Operand<T> compile(const Expression& expression, Transform<Real>& result,
                                  bool is_nested = false) const;

 private:
  using Kind = Expression::Kind;

  /// A call whose first `compiled_count` operands have been started, and the storage that it views.
  struct StackFrame {
    MLR_COLD StackFrame(const FormulaFunction<T>& callee, const Call<T>& site)
        : function(callee.compile),
          call(site),
          values(site.source.arguments.size()),
          operands(values.size()) {
      if (!callee.signature.empty())
        parameters = match_arguments(call.text, call.source, callee.signature);
      for (std::size_t i = 0; i < values.size(); ++i)
        operands[i] = {call.text, &call.source.arguments[i], &values[i]};
      call.operands = operands;
      call.parameters = parameters;
    }

    typename Call<T>::Function function;
    Call<T> call;
    std::vector<Transform<Real>> values;
    std::vector<Operand<T>> operands;
    std::vector<std::string> parameters;
    std::size_t compiled_count = 0;
  };

  static const Expression& remove_parentheses(const Expression& expression) {
    const Expression* inner = &expression;
    while (inner->kind == Kind::parentheses) inner = &inner->arguments.front();
    return *inner;
  }

  static bool is_leaf(const Expression& node) {
    return !is_operation(node) && node.kind != Kind::call;
  }

  /// With `allow_ambiguous`, a column whose type is in doubt is not an error.
  MLR_NOINLINE void compile_leaf(const Expression& leaf, Transform<Real>& result,
                                 bool allow_ambiguous) const {
    if (leaf.kind == Kind::name) {
      if (const std::optional<std::size_t> column = find_named_column(inputs_.frame(), leaf.text)) {
        if (!allow_ambiguous) require_unambiguous(inputs_.frame().columns()[*column], leaf.text);
        return inputs_.make_input(*column, result);
      }
    }
    compile_constant(leaf, result);
  }

  MLR_COLD void compile_constant(const Expression& leaf, Transform<Real>& result) const {
    if (leaf.kind == Kind::number) {
      append_constant<Real>(result, leaf.number, leaf.text);
    } else if (leaf.kind == Kind::text) {
      append_item(result.labels, leaf.text);
      encode_strings(result);
    } else if (leaf.kind != Kind::name) {
      set_constant<Real>(result, leaf.kind == Kind::logical ? leaf.number : missing<Real>,
                         ValueKind::logical);
    } else if (leaf.text == "pi") {
      set_constant(result, std::numbers::pi_v<Real>);
    } else if (leaf.text == "T" || leaf.text == "F") {
      set_constant(result, Real(leaf.text[0] == 'T'), ValueKind::logical);
    } else {
      throw_formula_error(text_, leaf.position,
                          concat({"there is no column ", Quoted{leaf.text},
                                  suggest_name(leaf.text, inputs_.frame().names())}));
    }
  }

  /// Compiles operands from left to right. The stack is explicit, because a long sum is too deep
  /// for recursion.
  MLR_COLD void compile_call(const Expression& root, Transform<Real>& result,
                             bool is_nested) const {
    std::forward_list<StackFrame> stack;
    stack.emplace_front(find_function(root), Call<T>{text_, root, training_, result, is_nested});
    while (!stack.empty()) {
      StackFrame& frame = stack.front();
      if (frame.compiled_count == frame.operands.size()) {
        apply_function(frame.function, frame.call);
        stack.pop_front();
        continue;
      }
      const Operand<T>& operand = frame.operands[frame.compiled_count++];
      const Expression& argument = remove_parentheses(*operand.source);
      if (is_leaf(argument)) {
        compile_leaf(argument, *operand.value, frame.function == compile_factor<T>);
      } else {
        stack.emplace_front(find_function(argument), Call<T>{text_, argument, training_,
                                                             *operand.value, /*is_nested=*/true});
      }
    }
  }

  static void apply_function(typename Call<T>::Function function, const Call<T>& call) {
    const TimeUnit unit =
        function == compile_user_function ? TimeUnit::none : align_time_units(call);
    Transform<Real>& value = call.fold(function(call));
    if (unit != TimeUnit::none) value.time_unit = unit;
    if (&value != &call.result) call.result = std::move(value);
  }

  MLR_COLD static Transform<Real>& compile_user_function(const Call<T>& call) {
    const std::size_t arity = call.training.bindings.formula->function(call.name())->arity;
    if (call.operands.size() != arity)
      call.fail(concat({call.name(), "() takes ", arity, arity == 1 ? " argument" : " arguments"}));
    call.result.operation = Operation::user;
    call.result.name = call.name();
    for (const Operand<T>& operand : call.operands)
      add_argument(call.result, operand.get_numeric());
    return call.result;
  }

  MLR_COLD FormulaFunction<T> find_function(const Expression& call) const {
    const std::string& name = call.text;
    if (call.kind != Kind::call) return {name, "", compile_operator<T>};
    if (training_.bindings.formula->function(name) != nullptr)
      return {name, "...", compile_user_function};
    for (const FormulaFunction<T>& function : formula_functions<T>) {
      if (function.name == name) return function;
    }
    for (const ScalarFunction<Real>& function : math_functions<Real>) {
      if (function.name == name) return {name, "x", compile_math_function<T>};
    }
    if (contains_word("offset C", name)) {
      throw_formula_error(text_, call.position,
                          concat({name, "() must be outermost, on the right side of the formula"}));
    }
    std::vector<std::string> names = training_.bindings.formula->function_names();
    for (const auto& function : formula_functions<T>) append_item(names, function.name);
    for (const auto& function : math_functions<Real>) append_item(names, function.name);
    for (const char* wrapper : {"offset", "C"}) append_item(names, wrapper);
    throw_formula_error(text_, call.position,
                        concat({"there is no function ", Quoted{name}, suggest_name(name, names)}));
  }

  std::string_view text_;
  InputTable<T>& inputs_;
  TrainingRows<T> training_;
};

template <Scalar T>
Operand<T> Compiler<T>::compile(const Expression& expression, Transform<Real>& result,
                                bool is_nested) const {
  const Expression& inner = remove_parentheses(expression);
  if (is_leaf(inner)) {
    compile_leaf(inner, result, /*allow_ambiguous=*/false);
  } else {
    compile_call(inner, result, is_nested);
  }
  return {text_, &expression, &result};
}

MLR_INSTANTIATE(TRANSFORMS, class Compiler<double>);

}  // namespace mlr::detail
