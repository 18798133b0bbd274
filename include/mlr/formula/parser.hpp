#pragma once

#include <string_view>

#include <mlr/core/config.hpp>
#include <mlr/formula/expression.hpp>

namespace mlr::detail {

/// These throw FormulaError, with the position, for a syntax error or if `text` exceeds a limit of
/// formula/limits.hpp.
Expression parse_expression(std::string_view text);
ParsedFormula parse_formula(std::string_view text);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/formula/impl/parser.ipp>
#endif
