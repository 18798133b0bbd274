#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/coding.hpp>
#include <mlr/design/contrast_columns.hpp>
#include <mlr/design/design_layout.hpp>
#include <mlr/design/design_variable.hpp>
#include <mlr/formula/terms.hpp>
#include <mlr/solver/gram/column_map.hpp>

namespace mlr::detail {

/// Computes a Coding by the marginality rule (Chambers and Hastie 1992, Statistical Models in S,
/// section 2.4): a factor in a term is coded by contrasts if earlier terms span the term without
/// that factor, and otherwise by an indicator for each level. A term's columns are the row-wise
/// Kronecker product of its variables' columns, in which the first variable varies fastest.
template <Scalar Real>
class TermCoder {
 public:
  using Columns = std::vector<NamedPart<Real>>;
  using ContrastFunction = Columns (*)(const DesignVariable<Real>&, std::size_t);

  TermCoder(const Terms& terms, const std::vector<DesignVariable<Real>>& variables,
            const DesignLayout& layout, ContrastFunction make_contrast)
      : terms_(terms), variables_(variables), layout_(layout), make_contrast_(make_contrast) {}

  /// `order` lists terms by ascending degree.
  MLR_NOINLINE Coding<Real> code(std::span<const std::size_t> order) && {
    coding_.names.reserve(order.size() + 1);
    coding_.term_of.reserve(order.size() + 1);
    coding_.parts.reserve(order.size() + 1);
    ColumnMap<Real>& map = Access::column_map(coding_);
    if (terms_.intercept) {
      add_coefficient("(Intercept)", std::nullopt, {});
      map.add(*layout_.tile.constant);
    }
    const bool has_interaction = !order.empty() && terms_.terms[order.back()].variables.size() > 1;
    TermsByVariable earlier(has_interaction ? variables_.size() : 0);
    for (const std::size_t t : order) {
      const std::vector<std::size_t>& crossed = terms_.terms[t].variables;
      if (crossed.size() == 1 && variables_[crossed[0]].is_plain()) {
        add_coefficient(variables_[crossed[0]].name, t, Parts(1));
        coding_.parts.back()[0].variable = crossed[0];
        coding_.straight.back() = true;
        map.add(layout_.terms[t].first_raw);
      } else {
        add_products(t, make_columns(terms_.terms[t], earlier));
      }
      if (!has_interaction) continue;
      for (const std::size_t v : crossed) earlier[v].push_back(t);
    }
    map.add(layout_.tile.response());
    return std::move(coding_);
  }

 private:
  using Entry = typename ColumnMap<Real>::Entry;
  using Parts = std::vector<CoefficientPart<Real>>;
  using TermsByVariable = std::vector<std::vector<std::size_t>>;

  /// True if one of the `earlier` terms spans `term` without `factor`. One that has a further
  /// numeric variable does not, although R assumes so: x:z does not span x.
  MLR_COLD bool is_margin_spanned(const Term& term, std::size_t factor,
                                  const TermsByVariable& earlier) const {
    const std::size_t other = term.variables[term.variables[0] == factor ? 1 : 0];
    for (const std::size_t t : earlier[other]) {
      std::size_t shared_count = 0;
      bool adds_numeric = false;
      for (const std::size_t v : terms_.terms[t].variables) {
        const bool is_shared = v != factor && std::ranges::binary_search(term.variables, v);
        if (is_shared) ++shared_count;
        if (!is_shared && !variables_[v].is_categorical()) adds_numeric = true;
      }
      if (shared_count == term.variables.size() - 1 && !adds_numeric) return true;
    }
    return false;
  }

  /// The columns of each variable of `term`.
  MLR_NOINLINE std::vector<Columns> make_columns(const Term& term, const TermsByVariable& earlier) {
    std::vector<Columns> columns;
    std::size_t term_weight_count = 1;
    for (const std::size_t v : term.variables) {
      // Without an intercept, the indicators of the first factor span it.
      const bool uses_contrast =
          variables_[v].is_categorical() && std::exchange(is_constant_spanned_, true) &&
          (term.variables.size() == 1 || is_margin_spanned(term, v, earlier));
      columns.push_back(
          (uses_contrast ? make_contrast_ : make_full_columns<Real>)(variables_[v], v));
      std::size_t weight_count = 0;
      for (const NamedPart<Real>& column : columns.back())
        weight_count += std::max<std::size_t>(column.part.levels.size(), 1);
      term_weight_count *= weight_count;
    }
    validate_contrast_weights(weight_count_ += term_weight_count, term.label);
    return columns;
  }

  MLR_NOINLINE void add_coefficient(std::string_view name, std::optional<std::size_t> term,
                                    Parts parts) {
    append_item(coding_.names, name);
    coding_.term_of.push_back(term);
    coding_.parts.push_back(std::move(parts));
    coding_.straight.push_back(false);
  }

  /// Adds a coefficient for each product of one column of each variable of term `t`.
  MLR_NOINLINE void add_products(std::size_t t, std::span<const Columns> columns) {
    std::size_t count = 1;
    for (const Columns& choices : columns) count *= choices.size();
    for (std::size_t j = 0; j < count; ++j) {
      Parts parts(columns.size());
      std::string name;
      for (std::size_t k = 0, digits = j; k < columns.size(); digits /= columns[k++].size()) {
        const NamedPart<Real>& column = columns[k][digits % columns[k].size()];
        if (k > 0) append_text(name, ":");
        append_text(name, column.name);
        parts[k] = column.part;
      }
      add_kronecker_product(layout_.terms[t], parts);
      add_coefficient(name, t, std::move(parts));
    }
  }

  /// Adds the Kronecker product of the factors' weights, at one product of the numeric columns.
  void add_kronecker_product(const TermLayout& layout, const Parts& parts) {
    std::vector<Entry> entries(1);
    std::size_t product = 0;
    std::size_t product_stride = 1;
    std::size_t cell_stride = 1;
    for (const CoefficientPart<Real>& part : parts) {
      const std::size_t size = variables_[part.variable].size();
      if (part.levels.empty()) {
        product += part.column * std::exchange(product_stride, product_stride * size);
        continue;
      }
      const std::size_t count = entries.size();
      entries.resize(count * part.levels.size());
      for (std::size_t i = part.levels.size(); i-- > 0;) {
        const auto [level, weight] = part.levels[i];
        for (std::size_t e = 0; e < count; ++e)
          entries[i * count + e] = {entries[e].source + level * cell_stride,
                                    entries[e].weight * weight};
      }
      cell_stride *= size;
    }
    for (Entry& entry : entries) entry.source = layout.raw_column(product, entry.source);
    Access::column_map(coding_).add(entries);
  }

  const Terms& terms_;
  const std::vector<DesignVariable<Real>>& variables_;
  const DesignLayout& layout_;
  ContrastFunction make_contrast_;
  Coding<Real> coding_;
  std::size_t weight_count_ = 0;
  bool is_constant_spanned_ = terms_.intercept;
};

}  // namespace mlr::detail
