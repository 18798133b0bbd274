#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/transforms/argument_matching.hpp>
#include <mlr/design/transforms/labels.hpp>
#include <mlr/design/transforms/transform.hpp>
#include <mlr/formula/column_finder.hpp>
#include <mlr/formula/deparse.hpp>
#include <mlr/formula/expression.hpp>
#include <mlr/formula/position.hpp>

namespace mlr::detail {

/// A view of a compiled expression and its source. Each `get_` function throws FormulaError, with
/// the source's position, unless the value is of the kind that it returns.
template <Scalar T>
struct Operand {
  using Real = Working<T>;

  std::string_view text{};  ///< Positions in `source` refer to it.
  const Expression* source = nullptr;
  Transform<Real>* value = nullptr;

  bool is_column_name() const { return source->kind == Expression::Kind::name; }

  MLR_COLD bool references_column() const {
    return has_node(*source, [](const Expression& node) {
      return node.kind == Expression::Kind::name && !is_constant_name(node.text);
    });
  }

  /// True if the formula or an ordered column lists its levels, so that no row can add one.
  MLR_COLD bool has_fixed_levels() const {
    if (is_column_name()) return value->ordered;
    if (source->kind != Expression::Kind::call) return false;
    if (!contains_word("factor ordered", source->text)) return source->text == "cut";
    const std::vector<std::string> parameters =
        match_arguments(text, *source, "x levels labels ordered");
    return find_index(parameters, "levels") < parameters.size();
  }

  [[noreturn]] MLR_COLD void fail(std::string_view problem) const {
    throw_formula_error(text, source->position, concat({Quoted{deparse(*source)}, " ", problem}));
  }

  /// One value for each row, or a constant vector.
  MLR_NOINLINE Transform<Real>& get_column() const {
    if (value->width > 1) fail("has several columns, so it must stand alone in a term");
    return *value;
  }

  /// As get_column(), but numeric or logical.
  MLR_COLD Transform<Real>& get_numeric() const {
    if (value->has_labels())
      fail("holds labels, but numbers are needed here; as.numeric() converts them");
    return get_column();
  }

  /// One value for each row.
  MLR_NOINLINE Transform<Real>& get_variable() const {
    if (value->is_constant()) fail("is a constant, but a column is needed here");
    return get_column();
  }

  MLR_COLD Transform<Real>& get_numeric_variable() const {
    get_numeric();
    return get_variable();
  }

  /// Constants, of which none is missing.
  MLR_COLD std::vector<Real>& get_numbers() const {
    if (!value->is_constant() || value->has_labels()) fail("must be constant numbers");
    for (const Real number : value->constants) {
      if (is_missing(number)) fail("must not be missing");
    }
    return value->constants;
  }

  MLR_COLD Real get_number() const {
    const std::vector<Real>& numbers = get_numbers();
    if (numbers.size() != 1 || !is_finite(numbers[0])) fail("must be one finite number");
    return numbers[0];
  }

  MLR_COLD std::size_t get_integer(std::size_t min_value, std::size_t max_value) const {
    const Real x = get_number();
    if (x != std::floor(x) || x < static_cast<Real>(min_value) || x > static_cast<Real>(max_value))
      fail(concat({"must be a whole number from ", min_value, " to ", max_value}));
    return static_cast<std::size_t>(x);
  }

  /// Constant strings. Numbers are formatted as labels.
  MLR_COLD std::vector<std::string> get_strings() const {
    if (!value->is_constant()) fail(R"(must be constant, such as c("a", "b"))");
    std::vector<std::string> strings(value->constants.size());
    for (std::size_t i = 0; i < strings.size(); ++i) {
      const Real x = value->constants[i];
      if (is_missing(x)) fail("must not be missing");
      if (value->kind == ValueKind::logical) {
        strings[i] = x == 0 ? "FALSE" : "TRUE";
      } else if (value->has_labels()) {
        strings[i] = value->labels[static_cast<std::size_t>(x)];
      } else {
        strings[i] = format_constant<T>(*value, i, value->time_unit);
      }
    }
    return strings;
  }

  MLR_COLD std::string get_string() const {
    if (value->constants.size() > 1) fail("must be one string");
    return get_strings().front();
  }

  /// The index of this string in `levels`.
  MLR_COLD std::size_t get_level_index(std::span<const std::string> levels) const {
    const std::string label = get_string();
    const std::size_t level = find_index(levels, label);
    if (level == levels.size()) fail(concat({"is not a level", suggest_name(label, levels)}));
    return level;
  }
};

}  // namespace mlr::detail
