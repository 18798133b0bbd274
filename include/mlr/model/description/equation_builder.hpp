#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/model/description/equation.hpp>
#include <mlr/model/description/part_names.hpp>
#include <mlr/model/description/phrases.hpp>
#include <mlr/model/description/variable_lookup.hpp>
#include <mlr/model/linear_dependency.hpp>

namespace mlr::detail {

/// Substitutes chosen factor levels into the fitted equation. Column j then equals w_j P_k, where
/// w_j is the product of the chosen factors' contrast values and P_k the product of the remaining
/// variables. The coefficient of P_k is the sum of w_j b_j over those columns.
template <Scalar T>
class EquationBuilder {
 public:
  using Real = Working<T>;

  EquationBuilder(const BasicDesignSpec<T>& spec, const Solution<Real>& solution)
      : spec_(spec),
        solution_(solution),
        part_names_(spec.variables()),
        chosen_(spec.variables().size()) {}

  BasicEquation<T> build(const std::vector<FactorLevel>& levels) && {
    BasicEquation<T> equation{.response = spec_.response_name()};
    for (const FactorLevel& level : levels) equation.levels.push_back(choose_level(level));
    for (std::size_t j = 0; j < solution_.size; ++j) add_column(j);
    for (std::size_t j = 0; j < solution_.size; ++j) {
      if (solution_.columns[j].aliased() && apply_dependency(j)) {
        equation.aliased.push_back(spec_.coding().names[j]);
      }
    }
    for (Product& product : products_) {
      if (!product.coefficient) continue;
      const auto coefficient = static_cast<T>(*product.coefficient);
      if (product.columns.empty()) {
        equation.intercept = coefficient;
      } else {
        equation.terms.push_back({std::move(product.columns), coefficient});
      }
    }
    for (const std::size_t v : spec_.terms().offsets) {
      equation.offsets.push_back(spec_.variables()[v].name);
    }
    return equation;
  }

 private:
  struct Product {
    std::vector<std::string> columns{};
    std::optional<Real> coefficient{};  ///< Empty until an estimate contributes.
  };

  /// At the chosen levels, a coefficient's column is `weight` times one of the products.
  struct ScaledProduct {
    std::size_t product = 0;
    Real weight = 1;
  };

  FactorLevel choose_level(const FactorLevel& choice) {
    const std::size_t v = find_factor(spec_, choice.factor);
    const std::vector<std::string>& labels = spec_.variables()[v].levels();
    const auto found = std::ranges::find(
        labels, match_spellings(Access::transform(spec_.variables()[v]), {choice.level}).front());
    if (found == labels.end()) {
      throw DataError(quote_text(choice.factor) + " has no level " + quote_text(choice.level) +
                      suggest_name(choice.level, labels));
    }
    if (chosen_[v]) throw FitError("a level of " + quote_text(choice.factor) + " is chosen twice");
    chosen_[v] = static_cast<std::size_t>(found - labels.begin());
    return {format_factor_name(spec_.terms().variables[v].expression), *found};
  }

  void add_column(std::size_t j) {
    Real weight = 1;
    std::vector<std::size_t> key;
    Product product;
    for (const CoefficientPart<Real>& part : spec_.coding().parts[j]) {
      if (const std::optional<std::size_t> level = chosen_[part.variable]) {
        const auto found = std::ranges::find(part.levels, *level, &LevelWeight<Real>::level);
        weight *= found == part.levels.end() ? 0 : found->weight;
        continue;
      }
      // A level's dummy is the same column whether or not it came from a contrast.
      const bool dummy = part.levels.size() == 1 && part.levels.front().weight == 1;
      key.insert(key.end(),
                 {part.variable, dummy ? 1U : 0U, dummy ? part.levels[0].level : part.column});
      const bool parenthesize = is_operation(spec_.terms().variables[part.variable].expression);
      product.columns.push_back(parenthesize ? '(' + part_names_(part) + ')' : part_names_(part));
    }
    const auto [entry, is_new] = product_indices_.emplace(std::move(key), products_.size());
    if (is_new) products_.push_back(std::move(product));
    columns_.push_back({entry->second, weight});
    if (weight == 0 || solution_.columns[j].aliased()) return;
    std::optional<Real>& sum = products_[entry->second].coefficient;
    sum = sum.value_or(0) + weight * solution_.columns[j].estimate * solution_.coefficient_unit(j);
  }

  /// Whether the dependency of aliased column `j` restricts the rows at the chosen levels. If it
  /// reduces to one product, that product is zero in every fitted row and its coefficient is NaN.
  bool apply_dependency(std::size_t j) {
    std::map<std::size_t, std::pair<Real, Real>> sums;  // By product: sum, absolute sum.
    std::vector<ColumnMultiple<Real>> dependency = find_linear_dependency(solution_, j);
    dependency.push_back({j, -1});
    for (const ColumnMultiple<Real>& entry : dependency) {
      const ScaledProduct& column = columns_[entry.column];
      auto& [sum, absolute_sum] = sums[column.product];
      sum += entry.factor * column.weight;
      absolute_sum += std::abs(entry.factor * column.weight);
    }
    std::erase_if(sums, [](const auto& entry) {
      return std::abs(entry.second.first) <= negligible_fraction<Real> * entry.second.second;
    });
    if (sums.size() == 1) {
      Product& product = products_[sums.begin()->first];
      if (product.coefficient || product.columns.empty()) product.coefficient = missing<Real>;
    }
    return !sums.empty();
  }

  const BasicDesignSpec<T>& spec_;
  const Solution<Real>& solution_;
  PartNames<Real> part_names_;
  std::vector<std::optional<std::size_t>> chosen_;  // The level of each variable.
  std::map<std::vector<std::size_t>, std::size_t> product_indices_;
  std::vector<Product> products_;
  std::vector<ScaledProduct> columns_;
};

/// The equation of a fit at `levels`. Throws FitError for an unknown or repeated factor, and
/// DataError for an unknown level.
template <Scalar T>
BasicEquation<T> build_equation(const BasicDesignSpec<T>& spec,
                                const Solution<Working<T>>& solution,
                                const std::vector<FactorLevel>& levels) {
  return EquationBuilder<T>(spec, solution).build(levels);
}

MLR_INSTANTIATE(DESCRIPTION,
                Equation build_equation(const BasicDesignSpec<double>&, const Solution<double>&,
                                        const std::vector<FactorLevel>&));

}  // namespace mlr::detail
