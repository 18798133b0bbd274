#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/formula/position.hpp>
#include <mlr/formula/terms.hpp>

namespace mlr::detail {

MLR_COLD MLR_DECL void throw_formula_error(std::string_view formula_text, std::size_t position,
                                           std::string_view problem) {
  constexpr std::size_t context_bytes = 60;
  position = (std::min)(position, formula_text.size());
  std::size_t first = position - (std::min)(position, context_bytes);
  std::size_t last = (std::min)(formula_text.size(), position + context_bytes);
  while (first < position && is_continuation(formula_text[first])) ++first;
  while (last > position && last < formula_text.size() && is_continuation(formula_text[last]))
    --last;

  const std::string_view prefix = first > 0 ? "  ..." : "  ";
  const std::size_t indent =
      prefix.size() + count_characters(formula_text.substr(first, position - first));
  std::string excerpt = concat(
      {prefix, formula_text.substr(first, last - first), last < formula_text.size() ? "..." : ""});
  // A line break or a tab would misalign the caret.
  for (char& c : excerpt) c = static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  throw_error<FormulaError>({problem, "\nat position ",
                             count_characters(formula_text.substr(0, position)) + 1, ":\n", excerpt,
                             "\n", std::string(indent, ' '), "^"});
}

MLR_COLD MLR_DECL void throw_formula_error(std::string_view formula_text, std::size_t position,
                                           std::initializer_list<TextPart> problem) {
  throw_formula_error(formula_text, position, concat(problem));
}

}  // namespace mlr::detail
