#pragma once

#include <cassert>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/data/keys.hpp>
#include <mlr/data/make_column.hpp>
#include <mlr/design/design_variable.hpp>
#include <mlr/design/option_expression.hpp>
#include <mlr/design/row_set.hpp>
#include <mlr/design/transforms/compiler.hpp>
#include <mlr/design/variable_reader.hpp>

namespace mlr::detail {

/// The values of `variable` in `rows`, as a column of the whole frame that is missing elsewhere.
/// An infinite or undefined value is an error that names its row.
template <Scalar T>
MLR_NOINLINE BasicColumn<T> compute_column(Bindings<T> bindings,
                                           const DesignVariable<Working<T>>& variable,
                                           const RowSet& rows) {
  using Real = Working<T>;
  std::vector<Real> values(rows.frame_rows(), missing<Real>);
  const DesignVariable<Real>* const pointer = &variable;
  VariableReader<T> reader(bindings, {&pointer, 1}, rows.size());
  RowIndices indices;
  RowFlags is_absent;
  for (std::size_t segment = 0; segment < rows.segment_count(); ++segment) {
    const RowBlock block = rows.get_segment(segment, indices);
    if (block.count == 0) continue;
    reader.read(block);
    reader.find_missing(is_absent, /*include_numeric=*/true);
    const std::span<const Real> results = reader.values(0);
    for (std::size_t i = 0; i < block.count; ++i) values[block[i]] = results[i];
  }
  const Transform<Real>& transform = Access::transform(variable);
  if (transform.time_unit != TimeUnit::none)
    return make_time_column<T>(std::move(values), transform.time_unit);
  if (transform.kind == ValueKind::number) return make_column<T>(std::move(values));
  std::vector<LevelCode> codes = convert_to_codes<Real>(values);
  if (transform.kind == ValueKind::logical) return BasicColumn<T>::logical(std::move(codes));
  return BasicColumn<T>::factor(std::move(codes), transform.labels, transform.ordered);
}

/// As `compute_column`, for a cluster or group key, whose values must not be rounded.
template <Scalar T>
MLR_NOINLINE BasicColumn<T> compute_key_column(Bindings<T> bindings,
                                               const DesignVariable<Working<T>>& key,
                                               const RowSet& rows) {
  using Real = Working<T>;
  const Transform<Real>& transform = Access::transform(key);
  if (transform.kind != ValueKind::number || transform.time_unit != TimeUnit::none)
    return compute_column(bindings, key, rows);
  if (transform.operation == Operation::input && (*bindings.columns)[transform.input].is_numeric())
    return (*bindings.columns)[transform.input].with_time_unit(TimeUnit::none);
  // Arithmetic is at least in double, but it starts from identifiers that were rounded to T.
  bool has_rounded_input = false;
  for_each_node(transform, [&](const Transform<Real>& node) {
    if (node.operation != Operation::input) return;
    has_rounded_input |= ExactOperand<T>{&(*bindings.columns)[node.input]}.is_exact();
  });
  const auto require_exact = has_rounded_input && !transform.name.starts_with('%')
                                 ? require_exact_key<T, T>
                                 : require_exact_key<double, T>;
  BasicColumn<T> column = compute_column(bindings, key, rows);
  for (const T value : column.values()) require_exact(value, key.name);
  return column;
}

/// The column of `part` of the key `key`, which is an expression over all rows of `data`. It may
/// call the functions of `formula`.
template <Scalar T>
BasicColumn<T> compute_key_part(const BasicFormula<T>& formula, const BasicDataFrame<T>& data,
                                std::string_view key, const OptionExpression& part) {
  const RowSet rows(data.rows());
  InputTable<T> inputs(data, 1);
  const Bindings<T> bindings{&formula, &inputs.columns()};
  assert(part.expression);
  DesignVariable<Working<T>> variable;
  variable.name = part.text;
  Compiler<T>(key, inputs, {bindings, &rows, &rows, part.text})
      .compile(*part.expression, Access::transform(variable))
      .get_variable();
  return compute_key_column(bindings, variable, rows);
}

MLR_INSTANTIATE(DESIGN, Column compute_column(Bindings<double>, const DesignVariable<double>&,
                                              const RowSet&));
MLR_INSTANTIATE(DESIGN, Column compute_key_column(Bindings<double>, const DesignVariable<double>&,
                                                  const RowSet&));
MLR_INSTANTIATE(TRANSFORMS, Column compute_key_part(const Formula&, const DataFrame&,
                                                    std::string_view, const OptionExpression&));

}  // namespace mlr::detail
