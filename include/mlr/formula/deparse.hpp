#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <mlr/core/config.hpp>
#include <mlr/formula/expression.hpp>

namespace mlr {
namespace detail {

/// `name` as a formula must spell it: in backticks unless it is a syntactic name of R.
std::string deparse_name(std::string_view name);

/// `prefix` and then `formula` as R prints it. A line that exceeds `cutoff` bytes is broken after
/// the next comma or spaced operator.
std::string deparse_formula(const ParsedFormula& formula, std::string_view prefix = "",
                            std::size_t cutoff = std::string::npos);

}  // namespace detail

/// The expression as R prints it in the names of coefficients.
std::string deparse(const Expression& expression);

}  // namespace mlr

#if !defined(MLR_COMPILED)
#include <mlr/formula/impl/deparse.ipp>
#endif
