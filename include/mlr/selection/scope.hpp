#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/design/design_spec.hpp>
#include <mlr/formula/terms.hpp>

namespace mlr::detail {

/// For each term of the full formula, whether a model has it.
using TermSet = std::vector<bool>;

inline std::vector<std::size_t> list_indices(const TermSet& set) {
  std::vector<std::size_t> indices;
  for (std::size_t t = 0; t < set.size(); ++t) {
    if (set[t]) indices.push_back(t);
  }
  return indices;
}

inline TermSet toggle_term(TermSet set, std::size_t term) {
  set[term] = !set[term];
  return set;
}

/// The terms that a search chooses among, under the principle of marginality: a model may have a
/// term only with every term of the full formula that it contains. The spec must outlive this.
class Scope {
 public:
  template <Scalar T>
  explicit Scope(const BasicDesignSpec<T>& spec)
      : terms_(&spec.terms()),
        lower_terms_(size()),
        higher_terms_(size()),
        columns_(size()),
        changes_coding_(size()) {
    for (std::size_t j = 0; j < spec.coding().size(); ++j) {
      if (const auto term = spec.coding().term_of[j]) columns_[*term].push_back(j);
    }

    std::vector<bool> is_factor;
    for (const auto& variable : spec.variables()) is_factor.push_back(variable.is_categorical());
    link_terms(is_factor);
  }

  std::size_t size() const { return terms_->terms.size(); }
  const std::string& label(std::size_t t) const { return terms_->terms[t].label; }

  /// The terms that contain this one. They all come after it.
  std::span<const std::size_t> higher_terms(std::size_t t) const { return higher_terms_[t]; }

  /// Its coefficients in the full model.
  std::span<const std::size_t> columns(std::size_t t) const { return columns_[t]; }

  /// Whether its own columns may differ from model to model, or moving it may change another's.
  bool changes_coding(std::size_t t) const { return changes_coding_[t]; }

  /// Whether adding or dropping term t respects marginality.
  bool can_toggle(const TermSet& model, std::size_t t) const {
    const auto is_in = [&](std::size_t other) { return model[other]; };
    return model[t] ? std::ranges::none_of(higher_terms_[t], is_in)
                    : std::ranges::all_of(lower_terms_[t], is_in);
  }

  /// The terms with these labels, and those that they contain. Throws FormulaError for an unknown
  /// one.
  TermSet find_terms(std::span<const std::string> labels) const;

 private:
  /// A factor keeps its contrasts in every model if the rest of its term is always there too.
  bool has_fixed_coding(std::size_t t, const std::vector<bool>& is_factor) const;

  /// Finds which terms contain which, and which change their coding.
  void link_terms(const std::vector<bool>& is_factor);

  const Terms* terms_;
  std::vector<std::vector<std::size_t>> lower_terms_;
  std::vector<std::vector<std::size_t>> higher_terms_;
  std::vector<std::vector<std::size_t>> columns_;
  std::vector<bool> changes_coding_;
};

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/selection/impl/scope.ipp>
#endif
