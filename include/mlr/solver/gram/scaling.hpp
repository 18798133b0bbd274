#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include <mlr/core/scalar.hpp>
#include <mlr/solver/numbers/buffer.hpp>
#include <mlr/solver/options.hpp>
#include <mlr/solver/rows/tile.hpp>

namespace mlr::detail {

/// The transformation of the data that the solver works on. Column j of a row becomes
///
///     z_j = (x_j * scales[j] - shifts[j]) * sqrt(weight) * weight_scale.
///
/// Scales are powers of two, which keep squares in range and are exact. Shifts keep large means
/// from cancelling (see shift.hpp); they are zero unless column 0 is all ones and is in the model.
template <Scalar Real>
struct Scaling {
  Buffer<Real> scales;
  Buffer<Real> shifts;
  Real weight_scale = 1;

  void use_arena(Arena& arena) { arena.attach(scales, shifts); }

  void resize(std::size_t columns) {
    scales.resize(columns);
    shifts.resize(columns);
  }

  /// Becomes the scaling that leaves `columns` columns and the weights as they are.
  void set_identity(std::size_t columns) {
    scales.resize(columns);
    std::fill_n(scales.data(), columns, Real{1});
    shifts.assign_zeros(columns);
    weight_scale = 1;
  }

  /// Copies the scaling of the weights and of the first `columns` columns.
  void copy_leading(const Scaling& other, std::size_t columns) {
    std::copy_n(other.scales.data(), columns, scales.data());
    std::copy_n(other.shifts.data(), columns, shifts.data());
    weight_scale = other.weight_scale;
  }
};

/// A power of two that brings `magnitude` near 1. It is 1 for all ordinary magnitudes.
template <Scalar Real>
Real choose_scale(Real magnitude) {
  constexpr int largest_exponent = std::numeric_limits<Real>::max_exponent - 4;
  if (magnitude == 0 ||
      (magnitude > 1 / max_unscaled_magnitude<Real> && magnitude < max_unscaled_magnitude<Real>))
    return 1;
  return std::ldexp(Real{1},
                    -std::clamp(std::ilogb(magnitude), -largest_exponent, largest_exponent));
}

enum class Shifting {
  none,
  exact,              ///< Only where the subtraction is exact, by Sterbenz's lemma.
  exact_in_all_rows,  ///< The same without a margin for unseen rows. It needs complete statistics.
  any,
};

/// The shifts that lose nothing of the accuracy of `arithmetic`.
constexpr Shifting get_shifting(Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::quad_word) return Shifting::exact_in_all_rows;
  return arithmetic == Arithmetic::twice ? Shifting::exact : Shifting::any;
}

/// The range and mean of each of a source's tile columns, over a sample or over all rows.
template <Scalar Real>
class ColumnStatistics {
 public:
  void use_arena(Arena& arena) { arena.attach(extents_); }

  /// Reads every row, or a few evenly spaced blocks of rows. Returns false if it meets a number
  /// that is not finite.
  MLR_NOINLINE bool collect(const RowSource<Real>& source, TileReader<Real>& reader,
                            bool every_row) {
    const std::size_t rows = source.rows();
    const std::size_t blocks = std::clamp(rows / tile_rows, min_sample_blocks, max_sample_blocks);
    columns_ = source.layout().dense + source.layout().indicator_blocks.size();
    is_complete_ = every_row || rows <= blocks * sample_block_rows;
    extents_.resize(columns_);
    std::fill_n(extents_.data(), columns_, Extent{});
    weights_ = {};
    const std::size_t length = is_complete_ ? tile_rows : sample_block_rows;
    const std::size_t step = is_complete_ ? tile_rows : (rows - length) / (blocks - 1);
    const Real fraction = 1 / static_cast<Real>(is_complete_ ? rows : blocks * length);
    for (std::size_t first = 0; first + (is_complete_ ? 1 : length) <= rows; first += step) {
      const Tile<Real> tile = reader.read(first, (std::min)(length, rows - first));
      for (std::size_t j = 0; j < columns_; ++j) {
        if (!extents_[j].add(tile.columns[j], tile.rows, fraction)) return false;
      }
      if (!weights_.add(tile.weights, tile.rows, fraction)) return false;
    }
    return true;
  }

  bool is_complete() const { return is_complete_; }
  bool has_negative_weight() const { return weights_.minimum < 0; }

  /// Chooses a scale and a shift for each tile column. Only dense columns after the first are
  /// shifted.
  void choose_scaling(const TileLayout& layout, Shifting shifting, Scaling<Real>& scaling) const {
    scaling.resize(columns_);
    scaling.weight_scale = choose_scale(std::sqrt(weights_.magnitude()));
    for (std::size_t j = 0; j < columns_; ++j) {
      scaling.scales[j] = choose_scale(extents_[j].magnitude());
      const bool shifted = shifting != Shifting::none && j > 0 && j < layout.dense;
      scaling.shifts[j] = shifted ? extents_[j].choose_shift(scaling.scales[j], shifting) : 0;
    }
  }

 private:
  struct Extent {
    Real minimum = (std::numeric_limits<Real>::max)();
    Real maximum = std::numeric_limits<Real>::lowest();
    Real mean = 0;

    bool add(const Real* values, std::size_t count, Real fraction) {
      if (values == nullptr) {
        minimum = maximum = mean = 1;
        return true;
      }
      // Two accumulators, to hide the latency of each step.
      Extent even = *this;
      Extent odd{minimum, maximum, 0};
      for (std::size_t i = 0; i + 1 < count; i += 2) {
        even.add(values[i], fraction);
        odd.add(values[i + 1], fraction);
      }
      if (count % 2 == 1) even.add(values[count - 1], fraction);
      *this = {(std::min)(even.minimum, odd.minimum), (std::max)(even.maximum, odd.maximum),
               even.mean + odd.mean};
      return is_finite(mean);
    }

    void add(Real value, Real fraction) {
      minimum = (std::min)(minimum, value);
      maximum = (std::max)(maximum, value);
      mean += opaque(value * fraction);
    }

    Real magnitude() const { return (std::max)(std::abs(minimum), std::abs(maximum)); }

    Real choose_shift(Real scale, Shifting shifting) const {
      const Real centre = std::clamp(mean, minimum, maximum) * scale;
      const Real spread = opaque(maximum * scale) - opaque(minimum * scale);
      Real ratio =
          shifting == Shifting::exact ? min_sampled_exact_shift_ratio : min_exact_shift_ratio;
      if (shifting == Shifting::any) ratio = min_shift_ratio;
      if (std::abs(centre) <= ratio * spread) return 0;
      // Rounded to about a sixteenth of the spread, so that whole numbers stay exact.
      const Real coarse = spread / (16 * epsilon<Real>);
      return opaque(centre + coarse) - coarse;
    }
  };

  Buffer<Extent> extents_;
  Extent weights_;
  std::size_t columns_ = 0;
  bool is_complete_ = false;
};

}  // namespace mlr::detail
