#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/data_frame.hpp>
#include <mlr/design/limits.hpp>
#include <mlr/design/option_expression.hpp>
#include <mlr/design/transforms/labels.hpp>
#include <mlr/formula/formula.hpp>
#include <mlr/formula/parser.hpp>
#include <mlr/formula/position.hpp>
#include <mlr/model/lm_options.hpp>

// What the columns of many batches would be if they were put together in one frame.
namespace mlr::detail {

class TooManyLevels : public DataError {
 public:
  using DataError::DataError;
};

struct ColumnSchema {
  std::string name{};
  bool in_design = true;    ///< Otherwise it only names clusters, and its levels are not kept.
  bool has_values = false;  ///< Until a cell is not missing, the column may still take any type.
  ColumnType type = ColumnType::numeric;
  std::vector<std::string> levels{};  ///< Before any value, its missing markers, such as N/A.
  bool ordered = false;
  std::string doubt{};
  TimeUnit time_unit = TimeUnit::none;  ///< That of the first values. Later ones are converted.
  double first_value = 0;               ///< Of a numeric column that `has_values`.
};

struct Schema {
  /// Every name of the first batch, which determines what a dot in the formula expands to.
  std::vector<std::string> header{};
  std::optional<std::size_t> row_name_column{};
  std::vector<ColumnSchema> columns{};  ///< Those in use.
  /// Whether levels were made from numbers without their spellings, as in a file of format version
  /// 1. Later rows must then be read alike, or one code would become two levels.
  bool ignores_spellings = false;
  /// Levels that such a file had merged, each with the name that they share. Sums cannot be split.
  std::map<std::string, std::string> merged_levels{};

  bool empty() const { return header.empty(); }
};

/// Merges what other rows show of a column into `column`. Throws DataError if their types or
/// ordered levels conflict, and TooManyLevels past `max_design_columns`.
void merge_column(ColumnSchema& column, const ColumnSchema& other);

/// The same for the schema of other rows under the same formula. Either may be empty.
void merge_schema(Schema& schema, const Schema& other);

/// Marks the columns that `expression`, a part of `text`, reads. Throws FormulaError for an unknown
/// one.
template <Scalar T>
void mark_columns(const Expression& expression, std::string_view text,
                  const BasicDataFrame<T>& frame, std::vector<bool>& marked) {
  // In C(g, sum), a name need not be a column's.
  const bool allows_other_names = text.empty() || has_node(expression, [](const Expression& node) {
                                    return node.kind == Expression::Kind::call && node.text == "C";
                                  });
  for_each_node(expression, [&](const Expression& node) {
    if (node.kind != Expression::Kind::name) return;
    if (const std::optional<std::size_t> position = find_named_column(frame, node.text)) {
      marked[*position] = true;
    } else if (!allows_other_names && !is_constant_name(node.text)) {
      throw_formula_error(text, node.position,
                          concat({"there is no column ", quote_text(node.text),
                                  suggest_name(node.text, frame.names())}));
    }
  });
}

/// The columns of `frame` that a fit will read, with no types or levels yet.
template <Scalar T>
Schema make_blank_schema(const BasicFormula<T>& formula, const LmOptions& options,
                         const BasicDataFrame<T>& frame) {
  Schema schema{frame.names(), frame.row_name_column()};
  std::vector<bool> in_design(frame.cols());
  for (const Variable& variable : formula.terms(schema.header, schema.row_name_column).variables) {
    mark_columns(variable.expression, formula.text(), frame, in_design);
  }
  if (!options.subset.empty())
    mark_columns(parse_expression(options.subset), options.subset, frame, in_design);
  std::vector<bool> is_key(frame.cols());
  const auto mark = [&](const OptionExpression& option, std::string_view text,
                        std::vector<bool>& if_column) {
    require_resolved(frame, option);
    if (option.column) if_column[*option.column] = true;
    if (option.expression) mark_columns(*option.expression, text, frame, in_design);
  };
  if (!options.weights.empty())
    mark(resolve_option(frame, options.weights), options.weights, in_design);
  for (const std::string& key : to_design_options(options).required) {
    for (const OptionExpression& part : split_key(frame, key)) mark(part, key, is_key);
  }
  for (std::size_t i = 0; i < frame.cols(); ++i) {
    if (in_design[i] || is_key[i]) schema.columns.push_back({frame.names()[i], in_design[i]});
  }
  return schema;
}

/// The distinct spellings of a column in which every cell is missing, sorted.
template <Scalar T>
std::vector<std::string> list_missing_markers(const BasicColumn<T>& column) {
  OrderedSet distinct;
  for (std::size_t row = 0; Access::spellings(column) != nullptr && row < column.size(); ++row) {
    if (!Access::spelling(column, row).empty()) distinct.insert(Access::spelling(column, row));
  }
  std::vector<std::string> markers = std::move(distinct).keys();
  sort_levels(markers, {});
  return markers;
}

/// Merges in the columns of another batch. Its `doubt` replaces the earlier one, since a file's
/// is cumulative.
template <Scalar T>
void update_schema(Schema& schema, const BasicDataFrame<T>& frame) {
  for (ColumnSchema& known : schema.columns) {
    const BasicColumn<T>& column = frame[known.name];
    ColumnSchema seen{.name = known.name,
                      .in_design = known.in_design,
                      .type = column.type(),
                      .ordered = column.is_ordered() && known.in_design,
                      .doubt = std::string(column.doubt()),
                      .time_unit = column.time_unit()};
    require_usable(column, known.name);
    for (std::size_t row = 0; row < column.size() && !seen.has_values; ++row) {
      seen.has_values = !column.is_missing(row);
      if (seen.has_values && column.is_numeric())
        seen.first_value = static_cast<double>(column.values()[row]);
    }
    if (!column.is_numeric() && known.in_design) seen.levels = column.levels();
    if (column.is_numeric() && known.in_design && !seen.has_values)
      seen.levels = list_missing_markers(column);
    known.doubt.clear();
    merge_column(known, seen);
  }
}

/// The columns in use, with their types and levels but no rows.
template <Scalar T>
BasicDataFrame<T> make_empty_frame(const Schema& schema) {
  std::vector<std::string> names;
  std::vector<BasicColumn<T>> columns;
  for (const ColumnSchema& known : schema.columns) {
    BasicColumn<T> column = BasicColumn<T>().with_time_unit(known.time_unit);
    if (known.type == ColumnType::logical) column = BasicColumn<T>::logical({});
    if (known.type == ColumnType::factor)
      column = BasicColumn<T>::factor({}, known.levels, known.ordered);
    names.push_back(known.name);
    columns.push_back(known.doubt.empty() ? column : column.with_doubt(known.doubt));
  }
  return {std::move(names), std::move(columns)};
}

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/online/streams/impl/schema.ipp>
#endif
