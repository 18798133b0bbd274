#pragma once

#include <string>
#include <string_view>

#include <mlr/core/config.hpp>
#include <mlr/formula/expression.hpp>

namespace mlr::detail {

/// The text of `old` after a change such as ". ~ . - x", expanded and simplified. Throws
/// FormulaError if the change or its result is invalid.
std::string apply_update(const ParsedFormula& old, std::string_view change_text);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/formula/impl/update.ipp>
#endif
