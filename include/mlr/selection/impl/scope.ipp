#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/make_column.hpp>
#include <mlr/formula/deparse.hpp>
#include <mlr/formula/expansion.hpp>
#include <mlr/formula/parser.hpp>
#include <mlr/model/hypotheses/term_lookup.hpp>
#include <mlr/selection/scope.hpp>

namespace mlr::detail {

/// The term of `terms` with the variables that `term` has in `others`, in whatever order.
inline std::size_t find_matching_term(const Terms& terms, const Terms& others, const Term& term) {
  if (const auto found = TermIndex(terms).find(others, term)) return *found;
  throw_error<FormulaError>({"the formula has no term ", Quoted{term.label},
                             suggest_name(term.label, extract_field(terms.terms, &Term::label))});
}

MLR_DECL TermSet Scope::find_terms(std::span<const std::string> labels) const {
  TermSet set(size());
  const auto include = [&](std::size_t t) {
    set[t] = true;
    for (const std::size_t lower : lower_terms_[t]) set[lower] = true;
  };
  for (const std::string& text : labels) {
    std::size_t t = 0;
    const std::string as_column = deparse_name(text);
    while (t < size() && label(t) != text && label(t) != as_column) ++t;
    if (t < size()) {
      include(t);
      continue;
    }
    const Terms parsed = expand_terms(parse_formula("~" + text), {});
    for (const Term& term : parsed.terms) include(find_matching_term(*terms_, parsed, term));
  }
  return set;
}

MLR_DECL bool Scope::has_fixed_coding(std::size_t t, const std::vector<bool>& is_factor) const {
  const std::vector<std::size_t>& variables = terms_->terms[t].variables;
  return std::ranges::all_of(variables, [&](std::size_t v) {
    const auto is_margin = [&](std::size_t u) {
      const std::vector<std::size_t>& margin = terms_->terms[u].variables;
      return margin.size() + 1 == variables.size() && !std::ranges::binary_search(margin, v);
    };
    return !is_factor[v] ||
           (terms_->intercept &&
            (variables.size() == 1 || std::ranges::any_of(lower_terms_[t], is_margin)));
  });
}

MLR_DECL void Scope::link_terms(const std::vector<bool>& is_factor) {
  for (std::size_t t = 0; t < size(); ++t) {
    higher_terms_[t] = find_containing_terms(*terms_, t);
    for (const std::size_t higher : higher_terms_[t]) lower_terms_[higher].push_back(t);
  }

  std::vector<bool> involved(is_factor.size());
  for (std::size_t t = 0; t < size(); ++t) {
    if (has_fixed_coding(t, is_factor)) continue;
    for (const std::size_t v : terms_->terms[t].variables) involved[v] = true;
  }
  for (std::size_t t = 0; t < size(); ++t) {
    changes_coding_[t] =
        std::ranges::any_of(terms_->terms[t].variables, [&](std::size_t v) { return involved[v]; });
  }
}

}  // namespace mlr::detail
