#pragma once

#include <cstddef>
#include <span>

#include <mlr/core/scalar.hpp>
#include <mlr/solver/factorization/solution.hpp>
#include <mlr/solver/gram/column_map.hpp>
#include <mlr/solver/tuning.hpp>

namespace mlr::detail {

/// The size of a column over the fitted rows, after scaling.
template <Scalar Real>
struct ColumnSize {
  Real norm = 0;  ///< Unshifted.
  Real scale = 1;
  Real weight_scale = 1;
  std::size_t row_count = 0;
};

/// A column that the earlier ones nearly reproduce: the residual sum_k weights[k] x_k is small.
/// All values are scaled, and all spans end with that column.
template <Scalar Real>
struct NearDependency {
  std::span<const Real> weights;
  std::span<const SolvedColumn<Real>> columns;
  std::span<const Real> pivot_thresholds;  ///< As in RankRule.
  ColumnRange absorbed;                    ///< The model's columns that the spans leave out.
  ColumnSize<Real> size;                   ///< Of the last column.

  std::size_t last() const { return weights.size() - 1; }
  Real pivot() const { return columns.back().pivot; }
  bool is_below_threshold() const { return pivot() <= pivot_thresholds.back(); }
};

/// The precision of the inputs from which a model's columns are computed. The solver sees only the
/// columns, so it asks this about each small pivot.
template <Scalar Real>
class InputErrors {
 public:
  InputErrors() = default;
  InputErrors(const InputErrors&) = delete;
  InputErrors& operator=(const InputErrors&) = delete;
  virtual ~InputErrors() = default;

  /// True if errors in the inputs could account for the whole residual.
  virtual bool explain(const NearDependency<Real>& dependency) const = 0;

  /// The norm of the error that the inputs' rounding gives to a computed response.
  virtual Real estimate_response_error(const ColumnSize<Real>& response) const = 0;

  /// Above its threshold, the largest residual that they may explain, as a fraction of its column's
  /// norm.
  Real max_explained_fraction = 0;
};

}  // namespace mlr::detail
