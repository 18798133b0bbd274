#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/indices.hpp>
#include <mlr/formula/expression.hpp>

namespace mlr {

/// A column, or an expression of columns such as `log(x)`.
struct Variable {
  Expression expression{};
  std::string name{};  ///< The expression, deparsed.
};

/// One variable, or the interaction of several.
struct Term {
  std::vector<std::size_t> variables{};  ///< Ascending indices into `Terms::variables`.
  std::string label{};
};

/// A formula after expansion.
struct Terms {
  std::vector<Variable> variables{};  ///< Those in use, in order of first appearance.
  std::optional<std::size_t> response{};
  std::vector<std::size_t> offsets{};  ///< The variables that are offset() calls.
  std::vector<Term> terms{};           ///< By degree, and then in order of appearance.
  bool intercept = true;
};

namespace detail {

/// The columns against which a formula is expanded.
struct FormulaColumns {
  std::span<const std::string> names{};
  std::optional<std::size_t> row_names{};
};

inline std::vector<std::size_t> list_term_indices(const Terms& terms) {
  return make_indices(terms.terms.size());
}

}  // namespace detail

/// Whether every variable of `inner` is in `outer`. A term contains itself.
bool contains(const Term& outer, const Term& inner);

/// The text of the formula that has the response, offsets and intercept of `terms`, but only the
/// terms with the indices `kept`, in that order. Throws std::out_of_range for an index that
/// `terms.terms` lacks.
std::string formula_text(const Terms& terms, std::span<const std::size_t> kept);

}  // namespace mlr

#if !defined(MLR_COMPILED)
#include <mlr/formula/impl/terms.ipp>
#endif
