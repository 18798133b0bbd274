#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <mlr/formula/expression.hpp>

namespace mlr::detail {

/// The parameter that takes all remaining unnamed arguments.
inline constexpr std::string_view variadic_parameter = "...";

/// In these, `words` is a list with one space between its items.
std::vector<std::string> split_words(std::string_view words);
bool contains_word(std::string_view words, std::string_view word);

/// The parameter of each argument of `call`, matched as in R: by exact name, by unique prefix, and
/// then by position. `signature` lists at most 32 parameters, as words. Throws FormulaError, with a
/// position in `text`, for an unknown, repeated or excess argument.
std::vector<std::string> match_arguments(std::string_view text, const Expression& call,
                                         std::string_view signature);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/design/transforms/impl/argument_matching.ipp>
#endif
