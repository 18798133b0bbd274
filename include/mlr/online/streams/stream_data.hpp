#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/online/streams/row_sums.hpp>

namespace mlr::detail {

/// What a stream has learned about its columns.
template <Scalar T>
struct StreamColumns {
  Schema schema{};
  FoundLevels<Working<T>> found_levels{};
};

/// All that a stream keeps of its rows.
template <Scalar T>
struct StreamData : StreamColumns<T> {
  RowSums<T> sums{};
};

/// A provisional design tolerates what only later rows can settle, such as an absent baseline.
enum class DesignStage { provisional, final };

/// The design of a stream's earlier rows and of `rows`, whose levels it adds to `columns`.
template <Scalar T>
OpenDesign<T> learn_stream_design(const BasicFormula<T>& formula, const LmOptions& options,
                                  StreamColumns<T>& columns, OneBatch<T> rows, DesignStage stage) {
  BatchTraining<T> training(rows, options.threads);
  training.earlier = &columns.found_levels;
  training.provisional = stage == DesignStage::provisional;
  return learn_open_design(formula, options, columns.schema, training);
}

/// The same without new rows.
template <Scalar T>
OpenDesign<T> restore_stream_design(const BasicFormula<T>& formula, const LmOptions& options,
                                    StreamColumns<T> columns, DesignStage stage) {
  return learn_stream_design(formula, options, columns, OneBatch<T>(), stage);
}

/// Whether the column `name` is within an expression, whose value may depend on its time unit.
template <Scalar T>
bool is_transformed(const BasicFormula<T>& formula, const LmOptions& options, const Schema& schema,
                    const std::string& name) {
  std::vector<Expression> expressions;
  for (const Variable& variable : formula.terms(schema.header, schema.row_name_column).variables)
    expressions.push_back(variable.expression);
  for (const std::string* text : {&options.subset, &options.weights}) {
    if (const auto expression = try_parse_expression(*text)) expressions.push_back(*expression);
  }
  const auto is_column = [&](const Expression& node) {
    return node.kind == Expression::Kind::name && equal_ignoring_case(node.text, name);
  };
  return std::ranges::any_of(expressions, [&](const Expression& expression) {
    return !is_column(expression) && has_node(expression, is_column);
  });
}

/// Whether some levels are long integers, or have leading zeros.
template <Scalar Real>
bool has_spelled_levels(const FoundLevels<Real>& found) {
  return std::ranges::any_of(found.labels, [&](const auto& entry) {
    return found.numbers.contains(entry.first) && !entry.second.empty();
  });
}

/// Throws DataError if two streams of one formula read a column differently: in other time units,
/// or with and without the spellings of its levels. Rows can be converted, but their sums cannot.
template <Scalar T>
void require_same_encoding(const BasicFormula<T>& formula, const LmOptions& options,
                           const StreamColumns<T>& a, const StreamColumns<T>& b) {
  if ((a.schema.ignores_spellings && has_spelled_levels(b.found_levels)) ||
      (b.schema.ignores_spellings && has_spelled_levels(a.found_levels)) ||
      (!a.schema.empty() && !b.schema.empty() &&
       a.schema.merged_levels != b.schema.merged_levels)) {
    throw DataError(
        "a stream from a file of format version 1 has its levels without leading zeros and with "
        "long integers rounded, but the other has them exactly; add the rows instead of merging");
  }
  for (const ColumnSchema& ours : a.schema.columns) {
    const auto theirs = std::ranges::find(b.schema.columns, ours.name, &ColumnSchema::name);
    if (theirs == b.schema.columns.end() || !ours.has_values || !theirs->has_values ||
        ours.time_unit == theirs->time_unit)
      continue;
    const bool is_one_plain =
        ours.time_unit == TimeUnit::none || theirs->time_unit == TimeUnit::none;
    if (is_one_plain && !is_transformed(formula, options, a.schema, ours.name)) continue;
    throw_error<DataError>(
        {"column ", Quoted{ours.name}, " holds ", describe_time_unit(ours.time_unit),
         " in one stream and ", describe_time_unit(theirs->time_unit),
         " in the other; give it one type with CsvOptions::types or with_time_unit()"});
  }
}

MLR_INSTANTIATE(STREAMS,
                OpenDesign<double> restore_stream_design(const BasicFormula<double>&,
                                                         const LmOptions&, StreamColumns<double>,
                                                         DesignStage));

}  // namespace mlr::detail
