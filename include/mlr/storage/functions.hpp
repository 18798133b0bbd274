#pragma once

#include <string>
#include <utility>

#include <mlr/formula/formula.hpp>

namespace mlr {

/// Your own functions, for a saved formula that calls them. A file holds only their names.
template <Scalar T>
class BasicFunctions {
 public:
  BasicFunctions() = default;

  /// Those that were defined for a formula. Implicit, so that the formula itself can be passed.
  BasicFunctions(BasicFormula<T> formula) : holder_(std::move(formula)) {}

  /// Defines `name`, and throws, as BasicFormula::define does.
  template <RowFunction<T> Callable>
  BasicFunctions& define(std::string name, Callable callable) {
    holder_.define(std::move(name), std::move(callable));
    return *this;
  }

  /// The formula `text`, with these functions. Throws FormulaError if it cannot be parsed.
  BasicFormula<T> formula(const std::string& text) const { return holder_.with_text(text); }

 private:
  BasicFormula<T> holder_ = "~ 1";
};

using Functions = BasicFunctions<double>;

}  // namespace mlr
