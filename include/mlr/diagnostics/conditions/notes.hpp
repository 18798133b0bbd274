#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/diagnostics/collinearity.hpp>
#include <mlr/diagnostics/conditions/advice.hpp>
#include <mlr/diagnostics/conditions/conditions.hpp>
#include <mlr/diagnostics/conditions/verdicts.hpp>
#include <mlr/model/description/variable_lookup.hpp>

// Notes on influential rows and collinear terms, which do not depend on the verdicts.
namespace mlr::detail {

/// Leaving out such a row moves the coefficients by nearly a standard error each.
inline constexpr double min_cooks_distance = 0.5;
inline constexpr double min_inflation = 10;

/// The first few items, and a count of the rest.
inline std::string abbreviate_list(std::span<const std::string> items) {
  constexpr std::size_t max_items = 5;
  if (items.size() <= max_items) return join(items, ", ");
  return concat({join(items.first(max_items), ", "), " and ", items.size() - max_items, " more"});
}

template <Scalar T, Scalar Real>
void add_vertical_lines_note(const Vector<Real>& fitted, int threads, BasicConditions<T>& result) {
  constexpr std::size_t max_visible_lines = 30;
  constexpr Real min_gap = 1e-9;
  const Vector<Real> sorted = sort_sample(fitted, threads);
  result.vertical_lines = 1;
  for (Index i = 1; i < sorted.size(); ++i) {
    if (sorted[i] - sorted[i - 1] > min_gap) ++result.vertical_lines;
  }
  if (result.vertical_lines == 1 || result.vertical_lines > max_visible_lines) return;
  result.notes.push_back(
      concat({"The residual plot shows ", result.vertical_lines,
              " vertical lines, because a model with only factors fits one value to "
              "each group. That is expected: compare the lines' spreads."}));
}

template <Scalar T>
void add_row_notes(const BasicInfluence<T>& rows, BasicConditions<T>& result) {
  std::vector<std::string> items;
  for (const Index i :
       find_indices_beyond(rows.cooks_distance, static_cast<T>(min_cooks_distance))) {
    const std::string name = rows.row_name(to_size(i));
    result.influential.push_back({rows.row_indices[to_size(i)], name, rows.cooks_distance[i],
                                  rows.leverage[i], rows.studentized[i]});
    items.push_back(concat(
        {"row ", name, " (Cook's distance ", format_significant(rows.cooks_distance[i], 3), ")"}));
  }
  if (!items.empty()) {
    result.notes.push_back(concat({"Influential: ", abbreviate_list(items),
                                   ". Check for errors, and compare the fit without ",
                                   items.size() == 1 ? "it." : "them."}));
  }
  items.clear();
  for (const Index i : find_indices_beyond(rows.leverage, T{1})) {
    items.push_back("row " + rows.row_name(to_size(i)));
  }
  if (items.empty() || std::ssize(items) == result.nobs) return;
  result.notes.push_back(
      concat({"Leverage 1: ", abbreviate_list(items),
              ". Such a row is fitted exactly whatever its response, as the only row "
              "of a level is, so nothing checks it."}));
}

/// For each term, whether it reads a column that another term reads too, as x and I(x^2) do.
template <Scalar T>
std::vector<bool> find_terms_sharing_inputs(const BasicDesignSpec<T>& spec,
                                            const BasicInflation<T>& inflation) {
  const std::vector<Term>& terms = spec.terms().terms;
  std::vector<bool> shares_input(terms.size());
  std::vector<std::size_t> first_term(Access::learned(spec).inputs.size(), terms.size());
  for (std::size_t t = 0; t < terms.size(); ++t) {
    if (inflation[t].df == 0) continue;
    for (const std::size_t v : terms[t].variables) {
      for (const std::size_t input : list_inputs(spec.variables()[v])) {
        std::size_t& first = first_term[input];
        first = (std::min)(first, t);
        if (first != t) shares_input[first] = shares_input[t] = true;
      }
    }
  }
  return shares_input;
}

template <Scalar T>
void add_term_notes(const BasicLinearFit<T>& fit, BasicConditions<T>& result) {
  const BasicInflation<T> inflation = vif(fit);
  const std::vector<bool> shares_input = find_terms_sharing_inputs(fit.spec(), inflation);
  std::vector<std::string> inflated;
  std::vector<std::string> aliased;
  bool all_share = true;
  for (std::size_t t = 0; t < inflation.size(); ++t) {
    const BasicTermInflation<T>& entry = inflation[t];
    if (entry.df == 0) {
      aliased.push_back(entry.term);
    } else if (const T inflation_per_column = entry.adjusted * entry.adjusted;
               inflation_per_column >= min_inflation) {
      inflated.push_back(concat({entry.term, " (VIF ", format_significant(inflation_per_column, 3),
                                 entry.df > 1 ? " a column)" : ")"}));
      all_share = all_share && shares_input[t];
    } else {
      continue;
    }
    result.collinear.push_back(entry.term);
  }
  if (!aliased.empty()) {
    result.notes.push_back(concat(
        {"Left out, because earlier terms reproduce them: ", abbreviate_list(aliased), "."}));
  }
  if (inflated.empty()) return;
  result.notes.push_back(concat(
      {"Collinear: ", abbreviate_list(inflated), ". ",
       all_share
           ? "Powers and interactions overlap by construction, which is harmless. If centring "
             "the variables does not lower it, they are collinear themselves."
           : "Their separate effects are imprecise, though predictions are not harmed. Drop "
             "or combine some if you need those effects."}));
}

}  // namespace mlr::detail
