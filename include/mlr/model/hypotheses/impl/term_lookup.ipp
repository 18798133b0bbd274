#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <mlr/model/hypotheses/term_lookup.hpp>

namespace mlr::detail {

MLR_DECL std::vector<std::size_t> find_containing_terms(const Terms& terms, std::size_t t) {
  std::vector<std::size_t> containing;
  for (std::size_t u = t + 1; u < terms.terms.size(); ++u) {
    if (contains(terms.terms[u], terms.terms[t])) containing.push_back(u);
  }
  return containing;
}

MLR_DECL std::vector<std::size_t> find_addable_terms(const Terms& terms,
                                                     const std::vector<std::size_t>& present) {
  std::vector<bool> is_present(terms.terms.size());
  for (const std::size_t t : present) is_present[t] = true;
  std::vector<bool> lacks_margin(terms.terms.size());
  std::vector<std::size_t> addable;
  for (std::size_t t = 0; t < terms.terms.size(); ++t) {
    if (is_present[t]) continue;
    if (!lacks_margin[t]) addable.push_back(t);
    for (const std::size_t u : find_containing_terms(terms, t)) lacks_margin[u] = true;
  }
  return addable;
}

inline std::set<std::string> collect_variable_names(const Terms& terms,
                                                    const std::vector<std::size_t>& variables) {
  std::set<std::string> names;
  for (const std::size_t v : variables) names.insert(terms.variables[v].name);
  return names;
}

MLR_DECL TermIndex::TermIndex(const Terms& terms) {
  for (std::size_t t = 0; t < terms.terms.size(); ++t)
    indices_[collect_variable_names(terms, terms.terms[t].variables)] = t;
}

MLR_DECL std::optional<std::size_t> TermIndex::find(const Terms& others, const Term& term) const {
  const auto found = indices_.find(collect_variable_names(others, term.variables));
  return found == indices_.end() ? std::nullopt : std::optional(found->second);
}

MLR_DECL std::optional<std::vector<std::size_t>> find_terms(const Terms& inner,
                                                            const Terms& outer) {
  const TermIndex outer_terms(outer);
  std::vector<std::size_t> indices;
  for (const Term& term : inner.terms) {
    const std::optional<std::size_t> index = outer_terms.find(inner, term);
    if (!index) return std::nullopt;
    indices.push_back(*index);
  }
  return indices;
}

MLR_DECL bool have_same_offsets(const Terms& a, const Terms& b) {
  return collect_variable_names(a, a.offsets) == collect_variable_names(b, b.offsets);
}

}  // namespace mlr::detail
