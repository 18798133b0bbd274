#pragma once

#include <mlr/core/config.hpp>
#include <mlr/formula/expression.hpp>
#include <mlr/formula/terms.hpp>

namespace mlr::detail {

/// The variables and terms of `formula`. If `columns` is empty, names are not matched to columns.
/// Throws FormulaError for an invalid term, or if the expansion exceeds a limit.
Terms expand_terms(const ParsedFormula& formula, FormulaColumns columns);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/formula/impl/expansion.ipp>
#endif
