#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include <mlr/solver/fit_status.hpp>
#include <mlr/solver/gram/column_map.hpp>
#include <mlr/solver/gram/shift.hpp>
#include <mlr/solver/gram/weight_totals.hpp>
#include <mlr/solver/kernels/simd.hpp>
#include <mlr/solver/numbers/buffer.hpp>
#include <mlr/solver/options.hpp>

namespace mlr::detail {

/// The results for one column of [X | y], after scaling.
template <Scalar Real>
struct SolvedColumn {
  Real scale;
  Real shift;
  Real sum_of_squares;   ///< Of the shifted column.
  Real pivot;            ///< D_j: its residual sum of squares on the earlier columns.
  Real inverse_pivot;    ///< 1 / D, or 0 if the column is aliased.
  Real constant_weight;  ///< What `inverse_factor_at(j, 0)` would be without the shifts.
  Real projection;       ///< The response's coefficient on that residual.
  Real estimate;         ///< For the unshifted columns. 0 if aliased.
  Real unit_variance;    ///< The estimate's variance when that of the errors is 1.

  bool aliased() const { return inverse_pivot == 0; }

  /// The fall in the residual sum of squares when this column is added to the earlier ones.
  Real sequential_sum_of_squares() const { return projection * pivot * projection; }

  /// The same when it is added to all the others.
  MLR_INLINE Real partial_sum_of_squares() const { return estimate * estimate / unit_variance; }
};

/// The results for the fit as a whole.
template <Scalar Real>
struct SolutionTotals {
  std::size_t size = 0;  ///< The number of coefficients; the response is the column after them.
  std::size_t rank = 0;
  WeightTotals<Real> weight_totals;
  Real weight_scale = 1;
  Arithmetic arithmetic = Arithmetic::twice;
  std::optional<std::size_t> constant;  ///< Which column is constant, if any.
  bool constant_response = false;       ///< The total sum of squares is zero to within rounding.
  Real rss = 0;                         ///< Exactly 0 if the fit is perfect to within rounding.
  Real ess = 0;                         ///< About the mean, if there is a constant.
  Real negligible_rss = 0;              ///< A residual sum of squares below this is only rounding.
  Real input_error_rss = 0;             ///< Its part from a computed response's inputs. Not saved.

  std::size_t residual_df() const { return weight_totals.rows - rank; }

  FitStatus get_status() const { return rank < size ? FitStatus::rank_deficient : FitStatus::ok; }

  /// Also sets `constant_response`, from `rss` and `negligible_rss`.
  MLR_INLINE void set_ess(Real value) {
    constant_response = rss == 0 && value <= negligible_rss;
    ess = constant_response ? 0 : value;
  }
};

template <Scalar Real>
struct AbsorbedFactor;

/// A least-squares solution. It holds neither X nor Q, only the factorization W G W' = D of the
/// Gram matrix G of [X | y], where W = L^-1 is unit lower triangular and D is diagonal.
///
/// Row j of W combines the columns into the residual of column j on the earlier ones, and D_j is
/// its sum of squares. So the last row is (-b, 1), the last pivot is the residual sum of squares,
/// the row of an aliased column is its linear dependency, and the other rows give (X'X)^-1 = W'
/// D^-1 W.
///
/// `Size` counts the response. With a fixed one, nothing is allocated.
template <Scalar Real, std::size_t Size = dynamic_size>
struct Solution : SolutionTotals<Real> {
  using SolutionTotals<Real>::size;

  Buffer<SolvedColumn<Real>, Size> columns;
  Buffer<Real, Size * round_up(Size, widest_vector)>
      inverse_factor;                     ///< W by rows, up to the diagonal.
  Buffer<Real, Size> residual_low_words;  ///< The low words of the last row of W.
  /// If set, a factor's dummies count as the earliest columns in W, and `inverse_factor` is not
  /// used. `projection` and `pivot` still give each term's sequential sum of squares, so they are
  /// then no longer coordinates along the rows of W.
  std::shared_ptr<const AbsorbedFactor<Real>> absorbed;

  std::size_t stride() const {
    return round_up(Size == dynamic_size ? size + 1 : Size, widest_vector);
  }
  const SolvedColumn<Real>& response() const { return columns[size]; }

  /// The columns outside which a row of W is zero.
  ColumnRange support(std::size_t row) const {
    if (!absorbed) return {0, row + 1};
    return absorbed->is_plain_indicator(row) ? ColumnRange{row, 1} : ColumnRange{0, size + 1};
  }

  Real inverse_factor_at(std::size_t row, std::size_t column) const {
    if (absorbed) return get_absorbed_entry(row, column);
    return column <= row ? inverse_factor[row * stride() + column] : 0;
  }

  Real unshifted_inverse_factor_at(std::size_t row, std::size_t column) const {
    return column == 0 && row > 0 && !absorbed_at_start() ? columns[row].constant_weight
                                                          : inverse_factor_at(row, column);
  }

  /// What turns the estimate of coefficient j, or its error, into the units of the data.
  Real coefficient_unit(std::size_t j) const { return columns[j].scale / response().scale; }

  /// The same for a weighted residual.
  Real residual_unit() const { return 1 / (response().scale * this->weight_scale); }

  /// Sets the `constant_weight` of a row of W from its entries in double-words.
  MLR_NOINLINE void update_constant_weight(std::size_t row, SplitPointer<const Real> weights) {
    const auto get_weight = [&](std::size_t k) {
      return DoubleWord<Real>(weights.hi[k], weights.lo[k]);
    };
    const auto get_shift = [&](std::size_t k) { return columns[k].shift; };
    columns[row].constant_weight = unshift_constant_weight(row + 1, get_weight, get_shift).hi;
  }

  /// Becomes a copy of a solution without an absorbed factor, whose storage may differ.
  template <std::size_t OtherSize>
  void assign(const Solution<Real, OtherSize>& other) {
    assert(!other.absorbed && !absorbed);
    static_cast<SolutionTotals<Real>&>(*this) = other;
    resize(other.size);
    std::copy_n(other.columns.data(), size + 1, columns.data());
    std::memcpy(inverse_factor.data(), other.inverse_factor.data(),
                (size + 1) * stride() * sizeof(Real));
    std::copy_n(other.residual_low_words.data(), size + 1, residual_low_words.data());
  }

  void use_arena(Arena& arena) { arena.attach(columns, inverse_factor, residual_low_words); }

  void resize(std::size_t coefficients) {
    size = coefficients;
    columns.resize(size + 1);
    inverse_factor.resize((size + 1) * stride());
    residual_low_words.resize(size + 1);
  }

  /// Becomes the solution of a failed fit: no rows, and nothing known about any coefficient.
  MLR_NOINLINE void clear(std::size_t coefficients) {
    static_cast<SolutionTotals<Real>&>(*this) = {};
    resize(coefficients);
    this->rss = this->ess = missing<Real>;
    SolvedColumn<Real> unknown{};
    unknown.scale = 1;
    std::fill_n(columns.data(), size + 1, unknown);
  }

 private:
  MLR_NOINLINE Real get_absorbed_entry(std::size_t row, std::size_t column) const {
    if (!support(row).holds(column)) return 0;
    if (row == column) return 1;
    if (absorbed->columns.holds(column)) {
      if (columns[column].aliased()) return 0;
      if (row == size) return -columns[column].estimate;
    }
    return absorbed->inverse_factor_at(row, column);
  }

  bool absorbed_at_start() const { return absorbed && absorbed->columns.first == 0; }
};

/// The part of a solution that stands for a factor of many levels, in memory proportional to them.
/// In a row of W, a level's weight is minus the level's mean of the row's other columns.
template <Scalar Real>
struct AbsorbedFactor {
  /// A dummy that is aliased although its level has rows.
  struct AliasedLevel {
    std::size_t level = 0;
    std::vector<Real> weights{};  ///< Of the other columns, in its row of W.
  };

  ColumnRange columns;      ///< The dummies' columns in the model.
  Solution<Real> within;    ///< Of the other columns, centred within the levels.
  std::vector<Real> means;  ///< For each dummy, its level's mean of each other column.
  std::vector<AliasedLevel> aliased_levels;

  /// Whether a row of W is just a dummy.
  bool is_plain_indicator(std::size_t row) const {
    return columns.holds(row) && find_dependency(row) == nullptr;
  }

  Real level_weight(const Real* weights, std::size_t level) const {
    return level_weight(weights, within.size + 1, level);
  }

  Real level_weight_in_row(std::size_t row, std::size_t level) const {
    return level_weight(within.inverse_factor.data() + row * within.stride(), row + 1, level);
  }

  /// An entry of W off the diagonal, in a row that is not a plain indicator.
  Real inverse_factor_at(std::size_t row, std::size_t column) const {
    const Real* const own = columns.holds(row) ? find_dependency(row) : nullptr;
    if (columns.holds(column)) {
      const std::size_t level = column - columns.first;
      return own != nullptr ? level_weight(own, level)
                            : level_weight_in_row(columns.index_outside(row), level);
    }
    const std::size_t other = columns.index_outside(column);
    if (own != nullptr) return own[other];
    const std::size_t within_row = columns.index_outside(row);
    return other <= within_row ? within.inverse_factor[within_row * within.stride() + other] : 0;
  }

 private:
  Real level_weight(const Real* weights, std::size_t count, std::size_t level) const {
    const Real* const level_means = means.data() + level * (within.size + 1);
    Real sum = 0;
    for (std::size_t k = 0; k < count; ++k) sum -= weights[k] * level_means[k];
    return sum;
  }

  const Real* find_dependency(std::size_t row) const {
    for (const AliasedLevel& dummy : aliased_levels) {
      if (columns.first + dummy.level == row) return dummy.weights.data();
    }
    return nullptr;
  }
};

}  // namespace mlr::detail
