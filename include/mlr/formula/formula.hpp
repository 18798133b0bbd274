#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/error.hpp>
#include <mlr/core/moved_from.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/formula/expression.hpp>
#include <mlr/formula/limits.hpp>
#include <mlr/formula/terms.hpp>
#include <mlr/formula/user_function.hpp>

namespace mlr {

/// A model formula in R's notation, such as "mpg ~ wt * factor(cyl)". Copies are cheap.
/// The constructors throw FormulaError, with the position, for a syntax error or if the text
/// exceeds a limit of formula/limits.hpp.
template <Scalar T>
class BasicFormula {
 public:
  // Implicit, so that text can be passed wherever a formula is taken.
  BasicFormula(std::string_view text);
  BasicFormula(const char* text) : BasicFormula(std::string_view(text)) {}
  BasicFormula(const std::string& text) : BasicFormula(std::string_view(text)) {}

  /// The sum of the columns `predictors`. Names are taken literally, whatever they contain.
  BasicFormula(std::string_view response, const std::vector<std::string>& predictors);

  // Without this, {"a", "b"} could be read as a pair of iterators.
  BasicFormula(std::string_view response, std::initializer_list<std::string> predictors)
      : BasicFormula(response, std::vector<std::string>(predictors)) {}

  BasicFormula(const BasicFormula&);
  BasicFormula(BasicFormula&&) noexcept = default;
  BasicFormula& operator=(const BasicFormula&);
  BasicFormula& operator=(BasicFormula&&) noexcept;
  ~BasicFormula();

  /// The formula as it was given. Positions refer to it.
  const std::string& text() const { return parsed().text; }

  /// The formula as R prints it.
  std::string to_string() const;

  bool has_response() const { return parsed().response.has_value(); }

  /// Expands the formula for a frame with these columns. A dot leaves out the column with the
  /// index `row_name_column`. Throws FormulaError for an invalid term, or if the expansion exceeds
  /// a limit.
  Terms terms(std::span<const std::string> column_names,
              std::optional<std::size_t> row_name_column = std::nullopt) const;

  /// A changed formula. In `change`, a dot stands for what was on that side: ". ~ . - x".
  /// Throws FormulaError if `change` is invalid, or removes a name that the formula lacks.
  [[nodiscard]] BasicFormula update(std::string_view change) const;

  /// Another formula, with the functions that are defined for this one.
  [[nodiscard]] BasicFormula with_text(std::string_view text) const;

  /// Lets this formula call `name`, in place of any earlier function of that name.
  template <RowFunction<T> Callable>
  BasicFormula& define(std::string name, Callable callable) {
    add_function(detail::make_user_function<T>(
        std::move(name), std::move(callable),
        std::make_index_sequence<detail::find_arity<Callable, T>()>()));
    return *this;
  }

  /// The function defined under this name, or null.
  const UserFunction<T>* function(std::string_view name) const;

  std::vector<std::string> function_names() const;

  friend std::ostream& operator<<(std::ostream& out, const BasicFormula& formula) {
    return out << formula.to_string();
  }

 private:
  void add_function(UserFunction<T> function);

  const detail::ParsedFormula& parsed() const {
    move_guard_.check("formula");
    return *parsed_;
  }

  detail::MoveGuard<FormulaError> move_guard_;
  std::shared_ptr<const detail::ParsedFormula> parsed_;
  std::vector<std::shared_ptr<const UserFunction<T>>> functions_;
};

using Formula = BasicFormula<double>;

}  // namespace mlr

#include <mlr/formula/impl/formula.hpp>
