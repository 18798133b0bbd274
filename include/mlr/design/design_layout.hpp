#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/ordered_set.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/design_variable.hpp>
#include <mlr/design/limits.hpp>
#include <mlr/formula/term_key.hpp>
#include <mlr/formula/terms.hpp>
#include <mlr/solver/rows/tile.hpp>

// Which raw columns of a tile belong to which term.
namespace mlr::detail {

/// Up to this many cells, multiplying indicators out is faster than adding by level code.
inline constexpr std::size_t dense_level_limit = 3;

/// A term's raw columns: for each product of its numeric columns, one for each cell of its crossed
/// factors. In both, the first variable varies fastest.
struct TermLayout {
  std::size_t products = 1;
  std::size_t cells = 1;
  std::size_t first_raw = 0;
  std::size_t first_column = 0;           ///< Among the tile's columns.
  std::optional<std::size_t> grouping{};  ///< Nothing if the term is dense.

  std::size_t raw_column(std::size_t product, std::size_t cell) const {
    return first_raw + product * cells + cell;
  }
};

struct DesignLayout {
  TileLayout tile{};
  std::vector<TermLayout> terms{};
  std::vector<std::size_t> groupings{};  ///< For each, a term that has exactly its factors.
};

/// Throws FitError if `count`, of the columns up to and including `term`, exceeds `limit`.
inline void validate_column_count(std::string_view term, std::size_t count, std::size_t limit,
                                  const char* limit_name) {
  if (count <= limit) return;
  throw_error<FitError>({"with the term ", Quoted{term}, " the design has at least ", count,
                         " columns, which exceeds ", limit_name, " (", limit,
                         "); leave out identifiers, or cross fewer variables"});
}

/// The `products` and `cells` of `term`.
template <Scalar Real>
MLR_NOINLINE TermLayout measure_term(const Term& term,
                                     const std::vector<DesignVariable<Real>>& variables) {
  TermLayout layout;
  for (const std::size_t v : term.variables) {
    std::size_t& count = variables[v].is_categorical() ? layout.cells : layout.products;
    // Capped, so that the product cannot overflow before it is validated.
    count = (std::min)(count * variables[v].size(), max_design_columns + 1);
  }
  return layout;
}

/// Completes `layout` for the terms that are not dense.
template <Scalar Real>
MLR_COLD void add_indicator_blocks(const Terms& terms,
                                   const std::vector<DesignVariable<Real>>& variables,
                                   DesignLayout& layout) {
  std::size_t raw_column = layout.tile.dense;
  std::vector<IndicatorBlock>& blocks = layout.tile.indicator_blocks;
  OrderedSet groupings;
  for (std::size_t t = 0; t < layout.terms.size(); ++t) {
    TermLayout& term = layout.terms[t];
    if (term.cells <= dense_level_limit) continue;
    TermKey factors;
    for (const std::size_t v : terms.terms[t].variables) {
      if (variables[v].is_categorical()) append_variable(factors, v);
    }
    const bool has_values = get_degree(factors) < terms.terms[t].variables.size();
    const std::size_t grouping = groupings.insert(factors);
    if (grouping == layout.groupings.size()) layout.groupings.push_back(t);
    term.grouping = grouping;
    term.first_column = layout.tile.dense + blocks.size();
    term.first_raw = std::exchange(raw_column, raw_column + term.products * term.cells);
    for (std::size_t j = 0; j < term.products; ++j)
      blocks.push_back({grouping, term.cells, has_values});
  }
}

/// The constant and the dense terms come first, then the response, and then an indicator block for
/// each product of each other term. Throws FitError above `max_design_columns` or
/// `max_numeric_columns`.
template <Scalar Real>
MLR_NOINLINE DesignLayout compute_layout(const Terms& terms,
                                         const std::vector<DesignVariable<Real>>& variables,
                                         bool weighted) {
  DesignLayout layout{.tile = {.dense = 1, .constant = 0, .weighted = weighted},
                      .terms = std::vector<TermLayout>(terms.terms.size())};
  std::size_t column_count = 0;
  std::size_t block_count = 0;
  for (std::size_t t = 0; t < terms.terms.size(); ++t) {
    TermLayout& term = layout.terms[t] = measure_term(terms.terms[t], variables);
    column_count += term.products * term.cells;
    if (term.cells <= dense_level_limit) {
      term.first_raw = term.first_column = layout.tile.dense;
      layout.tile.dense += term.products * term.cells;
    } else {
      block_count += term.products;
    }
    const std::string& label = terms.terms[t].label;
    validate_column_count(label, column_count, max_design_columns, "max_design_columns");
    validate_column_count(label, layout.tile.dense - 1 + block_count, max_numeric_columns,
                          "max_numeric_columns");
  }
  ++layout.tile.dense;
  if (block_count > 0) add_indicator_blocks(terms, variables, layout);
  return layout;
}

MLR_INSTANTIATE(DESIGN,
                DesignLayout compute_layout(const Terms&,
                                            const std::vector<DesignVariable<double>>&, bool));

}  // namespace mlr::detail
