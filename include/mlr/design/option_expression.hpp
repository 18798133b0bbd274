#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/data_frame.hpp>
#include <mlr/formula/column_finder.hpp>
#include <mlr/formula/deparse.hpp>
#include <mlr/formula/parser.hpp>

// Weights, clusters and groups, each of which is the name of a column or else an expression.
namespace mlr::detail {

/// Nothing if `text` is not an expression, such as a name with spaces. `*reason` then has the
/// error.
std::optional<Expression> try_parse_expression(std::string_view text,
                                               std::string* reason = nullptr);

/// The column that a name in an expression refers to.
template <Scalar T>
std::optional<std::size_t> find_named_column(const BasicDataFrame<T>& frame,
                                             std::string_view name) {
  if (!is_constant_name(name)) return frame.find(name);
  return find_index(frame.names(), name) < frame.cols() ? frame.find(name) : std::nullopt;
}

/// Throws DataError if the type of `column`, which is used as the variable or key `name`, is in
/// doubt.
template <Scalar T>
void require_unambiguous(const BasicColumn<T>& column, std::string_view name) {
  require_usable(column, name);
  if (column.doubt().empty()) return;
  throw_error<DataError>({"column ", Quoted{name}, " cannot be used as it is: ", column.doubt(),
                          ". If it holds categories, write factor(", deparse_name(name), ")"});
}

/// A column of a frame, an expression, or neither.
struct OptionExpression {
  std::string text{};
  std::optional<std::size_t> column{};
  std::optional<Expression> expression{};
  bool is_declared_factor = false;  ///< True within factor(), which allows an ambiguous type.
};

/// A column of `frame` if one has the name `text`, and otherwise an expression if `text` parses.
template <Scalar T>
MLR_COLD OptionExpression resolve_option(const BasicDataFrame<T>& frame, const std::string& text) {
  if (const std::optional<std::size_t> column = frame.find(text)) return {text, column};
  std::optional<Expression> expression = try_parse_expression(text);
  if (!expression || expression->kind != Expression::Kind::name)
    return {.text = text, .expression = std::move(expression)};
  return {expression->text, frame.find(expression->text)};
}

/// Throws DataError if `option` is neither a column nor an expression.
template <Scalar T>
MLR_COLD void require_resolved(const BasicDataFrame<T>& frame, const OptionExpression& option) {
  if (option.column || option.expression) return;
  std::string reason;
  try_parse_expression(option.text, &reason);
  throw_error<DataError>({"there is no column ", Quoted{option.text},
                          suggest_name(option.text, frame.names()),
                          reason.empty() ? "" : "\nAs an expression: ", reason});
}

/// As `split_key`, but a name is left unresolved. Positions in `key` refer to `text`.
std::vector<OptionExpression> split_key_expression(const Expression& key, std::string_view text);

/// The parts of a key: rows share it if they agree in every part. Only equality matters, so
/// interaction() and factor() are unwrapped, and need neither labels nor a limit on levels.
template <Scalar T>
MLR_COLD std::vector<OptionExpression> split_key(const BasicDataFrame<T>& frame,
                                                 const std::string& text) {
  const OptionExpression key = resolve_option(frame, text);
  if (!key.expression) return {key};
  std::vector<OptionExpression> parts = split_key_expression(*key.expression, text);
  for (OptionExpression& part : parts) {
    if (!part.expression) part.column = find_named_column(frame, part.text);
  }
  return parts;
}

/// Column `index` of `frame`, validated as `part` of a key.
template <Scalar T>
const BasicColumn<T>& get_key_column(const BasicDataFrame<T>& frame, const OptionExpression& part,
                                     std::size_t index) {
  const BasicColumn<T>& column = frame.columns()[index];
  require_usable(column, part.text);
  if (!part.is_declared_factor) require_unambiguous(column, part.text);
  return column;
}

MLR_INSTANTIATE(DESIGN, OptionExpression resolve_option(const DataFrame&, const std::string&));
MLR_INSTANTIATE(DESIGN,
                std::vector<OptionExpression> split_key(const DataFrame&, const std::string&));

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/design/impl/option_expression.ipp>
#endif
