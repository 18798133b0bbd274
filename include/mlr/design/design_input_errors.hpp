#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/design/design_spec.hpp>
#include <mlr/design/sensitivity.hpp>
#include <mlr/solver/factorization/input_errors.hpp>

namespace mlr::detail {

/// Decides whether a small pivot is information or only error in the inputs.
///
/// The residual r = sum_k c_k x_k(u) of a near dependency is a function of the inputs u. An error
/// du changes it by dr = sum_k c_k dx_k, which the design's Sensitivity estimates. The column is
/// aliased if |r| <= |dr|, where du is
///   - the rounding of each input, as in `change + I(close - open)` or `sin(pi * t)`; or
///   - 1e-7 of each input's standard deviation, as in `log(lb) + log(kg)`, provided that |r| is
///     below 1e-7 of the column's own norm too. For a column of the frame that norm is centered,
///     which makes the bound its pivot threshold. A computed column may be constant but for the
///     errors of its inputs, as `I(fraction1 + fraction2)` is, so its norm is not centered.
/// Powers of one input move together, so their dx_k cancel as their x_k do, and they are kept.
template <Scalar T>
class DesignInputErrors : public InputErrors<Working<T>> {
 public:
  using Real = Working<T>;

  /// `spec` and `coding` must outlive this. If the user gives a `tolerance`, every column below
  /// its pivot threshold is aliased.
  DesignInputErrors(const BasicDesignSpec<T>& spec, const Coding<Real>& coding,
                    std::optional<double> tolerance);

  MLR_COLD bool explain(const NearDependency<Real>& dependency) const override;

  /// There is no margin, because a correctly rounded input has under a third of this error, and a
  /// false perfect fit would hide real errors.
  Real estimate_response_error(const ColumnSize<Real>& response) const override;

 private:
  using Entry = typename ColumnMap<Real>::Entry;

  /// Allows for the sampling error of a sketch.
  static constexpr Real margin = 4;
  /// A `max_explained_fraction` that includes every residual.
  static constexpr Real unbounded_fraction = 2;

  /// Norms over the sample, in the solver's scale.
  struct ResidualChange {
    Real column_norm = 0;
    Real to_spread = 0;
    Real to_rounding = 0;
  };

  const Sensitivity<Real>& sensitivity() const { return Access::learned(spec_).sensitivity; }

  /// The factor from a norm over the sample to one over the fitted rows. A group, a window or a
  /// cell may be unlike the sample, so it is the smaller of those by row count and by a column's
  /// norm.
  Real extrapolate(const ColumnSize<Real>& size, Real sampled_norm) const {
    const Real by_rows = size.weight_scale * std::sqrt(static_cast<Real>(size.row_count) /
                                                       static_cast<Real>(sensitivity().row_count));
    return sampled_norm > 0 ? (std::min)(by_rows, size.norm / sampled_norm) : by_rows;
  }

  static std::size_t get_model_column(const NearDependency<Real>& dependency, std::size_t k) {
    return k < dependency.absorbed.first ? k : k + dependency.absorbed.count;
  }

  /// Columns of the frame are independent inputs, so |dr|^2 = sum_k c_k^2 threshold_k. A file of
  /// format version 1 has no sample of its computed columns, and its solution kept them.
  bool explain_without_sample(const NearDependency<Real>& dependency) const {
    if (coding_.straight[get_model_column(dependency, dependency.last())]) return true;
    if (Access::learned(spec_).has_computed_columns()) return false;
    Real sum_of_squares = 0;
    for (std::size_t k = 0; k < dependency.last(); ++k) {
      if (!coding_.straight[get_model_column(dependency, k)]) continue;
      sum_of_squares +=
          dependency.weights[k] * dependency.weights[k] * dependency.pivot_thresholds[k];
    }
    return dependency.pivot() <= sum_of_squares;
  }

  /// For each term, its cell in a row whose factors have the levels of `cell` of term `last_term`,
  /// and otherwise their first levels.
  std::vector<std::size_t> find_cells(std::size_t last_term, std::size_t cell) const {
    const std::vector<Term>& terms = spec_.terms().terms;
    const auto& variables = spec_.variables();
    std::vector<std::size_t> levels(variables.size());
    for (const std::size_t v : terms[last_term].variables) {
      if (!variables[v].is_categorical()) continue;
      levels[v] = cell % variables[v].size();
      cell /= variables[v].size();
    }
    std::vector<std::size_t> cells(terms.size());
    for (std::size_t t = 0; t < terms.size(); ++t) {
      std::size_t stride = 1;
      for (const std::size_t v : terms[t].variables) {
        if (!variables[v].is_categorical()) continue;
        cells[t] += levels[v] * stride;
        stride *= variables[v].size();
      }
    }
    return cells;
  }

  /// The dependency's weight on each raw column.
  std::vector<Real> compute_raw_weights(const NearDependency<Real>& dependency) const {
    std::vector<Real> weights(Access::layout(spec_).raw_columns());
    for (std::size_t k = 0; k <= dependency.last(); ++k) {
      const Real weight = dependency.weights[k] * dependency.columns[k].scale;
      for (const Entry& entry : Access::column_map(coding_)[get_model_column(dependency, k)])
        weights[entry.source] += weight * entry.weight;
    }
    return weights;
  }

  /// The change of sum_k weights_k x_k over the raw columns, if all sampled rows were in `cells`.
  ProductSensitivity<Real> combine_products(const std::vector<Real>& weights,
                                            const std::vector<std::size_t>& cells) const {
    ProductSensitivity<Real> sum;
    auto product = sensitivity().products.begin();
    for (std::size_t t = 0; t < cells.size(); ++t) {
      const TermLayout& term = Access::design_layout(spec_).terms[t];
      for (std::size_t a = 0; a < term.products; ++a, ++product)
        sum.add_changes(weights[term.raw_column(a, cells[t])], *product);
    }
    return sum;
  }

  /// A sample would miss most cells of a factor, so all its rows are taken to lie in one cell of
  /// the last column's term: the one where the change is largest. That may be any cell, as when a
  /// copy is a copy only at the baseline level.
  ResidualChange compute_residual_change(const NearDependency<Real>& dependency) const {
    const std::size_t column = get_model_column(dependency, dependency.last());
    const std::size_t last_term = *coding_.term_of[column];
    const std::vector<TermLayout>& terms = Access::design_layout(spec_).terms;
    ResidualChange change;
    std::size_t first_product = 0;
    for (std::size_t t = 0; t < last_term; ++t) first_product += terms[t].products;
    for (const Entry& entry : Access::column_map(coding_)[column]) {
      const std::size_t product =
          (entry.source - terms[last_term].first_raw) / terms[last_term].cells;
      const Real norm =
          dependency.size.scale * sensitivity().products[first_product + product].norm;
      change.column_norm = (std::max)(change.column_norm, norm * std::abs(entry.weight));
    }
    const std::vector<Real> weights = compute_raw_weights(dependency);
    for (std::size_t cell = 0; cell < terms[last_term].cells; ++cell) {
      const ProductSensitivity<Real> sum = combine_products(weights, find_cells(last_term, cell));
      change.to_spread = (std::max)(change.to_spread, compute_norm<Real>(sum.to_spread));
      change.to_rounding = (std::max)(change.to_rounding, compute_norm<Real>(sum.to_rounding));
    }
    return change;
  }

  const BasicDesignSpec<T>& spec_;
  const Coding<Real>& coding_;
  bool is_threshold_final_;
  bool is_sampled_ = false;  ///< Some column is computed, and the sensitivity describes it.
};

template <Scalar T>
DesignInputErrors<T>::DesignInputErrors(const BasicDesignSpec<T>& spec, const Coding<Real>& coding,
                                        std::optional<double> tolerance)
    : spec_(spec), coding_(coding), is_threshold_final_(tolerance.has_value()) {
  is_sampled_ = !sensitivity().empty() && Access::learned(spec).has_computed_columns();
  if (is_sampled_ && !is_threshold_final_) this->max_explained_fraction = default_rank_tolerance;
  if (sensitivity().has_constant_product) this->max_explained_fraction = unbounded_fraction;
  // A dependency may multiply the noisiest column by a large factor.
  constexpr Real max_growth = 1024;
  for (const ProductSensitivity<Real>& product : sensitivity().products) {
    const Real bound = max_growth * margin * compute_norm<Real>(product.to_rounding);
    if (bound <= this->max_explained_fraction * product.norm) continue;
    this->max_explained_fraction = bound < product.norm ? bound / product.norm : unbounded_fraction;
  }
}

template <Scalar T>
bool DesignInputErrors<T>::explain(const NearDependency<Real>& dependency) const {
  const bool is_below_threshold = dependency.is_below_threshold();
  if (is_below_threshold && is_threshold_final_) return true;
  if (!is_sampled_) return is_below_threshold && explain_without_sample(dependency);
  const std::size_t column = get_model_column(dependency, dependency.last());
  if (!coding_.term_of[column]) return false;
  const ResidualChange change = compute_residual_change(dependency);
  const ColumnSize<Real>& size = dependency.size;
  const Real residual = std::sqrt(dependency.pivot());
  if (residual <= margin * change.to_rounding * extrapolate(size, change.column_norm)) return true;
  if (change.column_norm == 0) return is_below_threshold;
  const bool is_small = is_below_threshold || (!is_threshold_final_ && !coding_.straight[column] &&
                                               residual <= default_rank_tolerance * size.norm);
  return is_small && residual <= margin * default_rank_tolerance * change.to_spread *
                                     (size.norm / change.column_norm);
}

template <Scalar T>
auto DesignInputErrors<T>::estimate_response_error(const ColumnSize<Real>& response) const -> Real {
  if (sensitivity().empty()) return 0;
  const ProductSensitivity<Real>& sampled = sensitivity().products.back();
  return opaque(response.scale * compute_norm<Real>(sampled.to_rounding)) *
         extrapolate(response, response.scale * sampled.norm);
}

MLR_INSTANTIATE(DESIGN, class DesignInputErrors<double>);

}  // namespace mlr::detail
