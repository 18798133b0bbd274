#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>

#include <mlr/core/config.hpp>
#include <mlr/core/text.hpp>
#include <mlr/formula/terms.hpp>

namespace mlr::detail {

/// Throws FormulaError with `problem`, followed by the text around the byte `position` and a caret
/// under it.
[[noreturn]] void throw_formula_error(std::string_view formula_text, std::size_t position,
                                      std::string_view problem);

/// The same for `concat(problem)`.
[[noreturn]] void throw_formula_error(std::string_view formula_text, std::size_t position,
                                      std::initializer_list<TextPart> problem);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/formula/impl/position.ipp>
#endif
