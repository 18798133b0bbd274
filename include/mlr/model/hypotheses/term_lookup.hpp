#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/formula/terms.hpp>

namespace mlr::detail {

/// The terms that contain term `t`, other than itself.
std::vector<std::size_t> find_containing_terms(const Terms& terms, std::size_t t);

/// The terms that are not yet `present`, but contain only terms that are.
std::vector<std::size_t> find_addable_terms(const Terms& terms,
                                            const std::vector<std::size_t>& present);

/// Finds the terms of one formula in another, whatever the order of their variables.
class TermIndex {
 public:
  explicit TermIndex(const Terms& terms);

  /// `term` is one of `others`.
  std::optional<std::size_t> find(const Terms& others, const Term& term) const;

 private:
  std::map<std::set<std::string>, std::size_t> indices_;  ///< By the names of the variables.
};

/// The index in `outer` of each term of `inner`, or nothing if one is absent.
std::optional<std::vector<std::size_t>> find_terms(const Terms& inner, const Terms& outer);

/// Whether two formulas have the same offsets, in any order.
bool have_same_offsets(const Terms& a, const Terms& b);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/model/hypotheses/impl/term_lookup.ipp>
#endif
