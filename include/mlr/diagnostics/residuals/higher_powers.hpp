#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/design/design_layout.hpp>
#include <mlr/formula/terms.hpp>

// For each numeric main effect, the next power that the formula lacks.
namespace mlr::detail {

/// A column to add to a model: the product of two of its dense columns.
struct HigherPower {
  std::size_t left_column = 0;
  std::size_t right_column = 0;
  std::string predictor{};  ///< Such as "x", also for I(x^2).
  std::string test_name{};
  std::string remedy{};  ///< The matching change to the formula, such as "add I(x^3)".
};

/// The expression inside any enclosing I() and parentheses.
const Expression& strip_identity(const Expression& expression);

/// One entry for each spline, polynomial and base of powers among the main effects.
std::vector<HigherPower> find_higher_powers(const Terms& terms, const DesignLayout& layout);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/diagnostics/residuals/impl/higher_powers.ipp>
#endif
