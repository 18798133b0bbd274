#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mlr/design/design_variable.hpp>
#include <mlr/storage/limits.hpp>
#include <mlr/storage/parts/step_checks.hpp>

// A transform in postfix order: each step takes its arguments from a stack of earlier results.
namespace mlr::detail::storage {

inline constexpr EnumNames<Operation, 16> operation_names = {{
    {Operation::input, "input"},
    {Operation::constant, "constant"},
    {Operation::add, "add"},
    {Operation::subtract, "subtract"},
    {Operation::multiply, "multiply"},
    {Operation::divide, "divide"},
    {Operation::builtin, "builtin"},
    {Operation::user, "user"},
    {Operation::choose, "choose"},
    {Operation::position, "position"},
    {Operation::interval, "interval"},
    {Operation::recode, "recode"},
    {Operation::powers, "powers"},
    {Operation::orthogonal, "orthogonal"},
    {Operation::products, "products"},
    {Operation::piecewise, "piecewise"},
}};

inline constexpr EnumNames<ValueKind, 3> value_kind_names = {
    {{ValueKind::number, "number"}, {ValueKind::logical, "logical"}, {ValueKind::label, "label"}}};

template <Scalar Real>
void write_step(Json& out, const Transform<Real>& step) {
  write_member(out, "operation", step.operation, operation_names);
  if (step.kind != ValueKind::number) write_member(out, "gives", step.kind, value_kind_names);
  if (!step.name.empty()) write_member(out, "name", step.name);
  if (!step.arguments.empty()) write_member(out, "arguments", step.arguments.size());
  if (!step.constants.empty()) write_member(out, "constants", step.constants);
  if (!step.identifiers.empty()) write_member(out, "identifiers", step.identifiers);
  if (step.width > 1) write_member(out, "columns", step.width);
  if (!step.labels.empty()) write_member(out, "labels", step.labels);
  if (step.ordered) write_member(out, "ordered", true);
}

/// Replaces the depths of a step's arguments, at the top of the stack, by its own, and returns it.
inline std::size_t push_step_depth(std::vector<std::size_t>& depths, std::size_t argument_count) {
  std::size_t depth = 1;
  for (; argument_count > 0; --argument_count, depths.pop_back())
    depth = (std::max)(depth, depths.back() + 1);
  depths.push_back(depth);
  return depth;
}

template <Scalar Real>
void write_steps(Json& out, const Transform<Real>& transform) {
  std::vector<std::size_t> depths;
  for_each_node(transform, [&](const Transform<Real>& step) {
    if (push_step_depth(depths, step.arguments.size()) > max_saved_step_depth) {
      throw_error<DataError>({"the step depth ", depths.back(),
                              " of a variable exceeds max_saved_step_depth (", max_saved_step_depth,
                              "); compute it as a column"});
    }
    write_step(add_item(out), step);
  });
}

template <Scalar T>
class StepReader {
 public:
  using Real = Working<T>;

  StepReader(const BasicFormula<T>& formula, const std::vector<DesignInput>& inputs)
      : formula_(formula), inputs_(inputs) {
    for (std::size_t i = 0; i < inputs.size(); ++i) input_by_name_[inputs[i].name] = i;
  }

  Transform<Real> read(const Field& steps) const {
    std::vector<Transform<Real>> results;
    std::vector<double> bounds;
    std::vector<std::size_t> depths;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const Field saved = steps.item(i);
      Transform<Real> step = read_step(saved);
      const auto arity = saved.find("arguments");
      const std::size_t first = results.size() - (arity ? arity->read_count(0, results.size()) : 0);
      for (std::size_t k = first; k < results.size(); ++k)
        step.arguments.push_back(std::move(results[k]));
      if (push_step_depth(depths, step.arguments.size()) > max_saved_step_depth) {
        saved.fail({"has depth ", depths.back(), ", which exceeds max_saved_step_depth (",
                    max_saved_step_depth, ")"});
      }
      const double bound = validate_step(saved, step, std::span(bounds).subspan(first), formula_);
      replace_from(first, results, std::move(step));
      replace_from(first, bounds, bound);
    }
    steps.require(results.size() == 1 && !results[0].is_constant(), "must give one variable");
    return std::move(results[0]);
  }

 private:
  template <class Value>
  static void replace_from(std::size_t first, std::vector<Value>& stack, Value value) {
    stack.resize(first);
    stack.push_back(std::move(value));
  }

  Transform<Real> read_step(const Field& saved) const {
    Transform<Real> step{.operation = saved["operation"].read_enum(operation_names)};
    if (const auto kind = saved.find("gives")) step.kind = kind->read_enum(value_kind_names);
    if (const auto name = saved.find("name")) step.name = name->read_text();
    if (const auto values = saved.find("constants")) step.constants = read_numbers<Real>(*values);
    if (const auto texts = saved.find("identifiers")) step.identifiers = texts->read_texts();
    if (const auto width = saved.find("columns"))
      step.width = width->read_count(1, max_basis_columns);
    if (const auto labels = saved.find("labels")) step.labels = labels->read_distinct_texts();
    if (const auto ordered = saved.find("ordered")) step.ordered = ordered->read_bool();
    if (step.operation != Operation::input) return step;
    const auto found = input_by_name_.find(step.name);
    saved.require(found != input_by_name_.end(), "reads a column that is not among the inputs");
    step.input = found->second;
    const ColumnType type = inputs_[step.input].type;
    const ValueKind kind = type == ColumnType::numeric ? ValueKind::number : ValueKind::label;
    saved.require(type == ColumnType::logical || step.kind == kind,
                  "reads a column as another type than it has");
    return step;
  }

  const BasicFormula<T>& formula_;
  const std::vector<DesignInput>& inputs_;
  std::map<std::string, std::size_t> input_by_name_;
};

}  // namespace mlr::detail::storage
