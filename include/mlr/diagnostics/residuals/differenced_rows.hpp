#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/covariance/score_products.hpp>
#include <mlr/model/linear_model.hpp>
#include <mlr/model/root_weight.hpp>
#include <mlr/solver/gram/accumulator.hpp>

namespace mlr::detail {

/// The differences z_(i + ahead) - z_(i - 1) of a fit's weighted rows z, in the solver's scaling.
/// Indices are clamped to the first and last row. An indicator block appears once for each of the
/// two rows, so factors are still accumulated by their codes.
template <Scalar T>
class DifferencedRows final : public RowSource<Working<T>>, public TileReader<Working<T>> {
 public:
  using Real = Working<T>;

  /// `ahead` is 0 or 1. The model must outlive this.
  DifferencedRows(const BasicLinearModel<T>& model, std::size_t ahead)
      : model_(model),
        ahead_(ahead),
        layout_{Access::layout(model.spec()).dense},
        cursor_(Access::design_rows(model), Access::statistics(model).instruction_set()) {
    assert(ahead <= 1);
    const std::vector<IndicatorBlock>& blocks = Access::layout(model.spec()).indicator_blocks;
    values_.resize((layout_.dense + 2 * blocks.size()) * tile_stride);
    levels_.resize(2 * blocks.size() * tile_rows);
    for (std::size_t i = 0; i < values_.size(); i += tile_stride) columns_.push_back(&values_[i]);
    for (std::size_t b = 0; b < 2 * blocks.size(); ++b) {
      layout_.indicator_blocks.push_back({b, blocks[b % blocks.size()].levels, true});
      codes_.push_back(&levels_[b * tile_rows]);
    }
  }

  std::size_t rows() const override { return Access::design_rows(model_).rows(); }
  const TileLayout& layout() const override { return layout_; }
  std::unique_ptr<TileReader<Real>> make_reader() const override {
    return std::make_unique<DifferencedRows>(model_, ahead_);
  }

  Tile<Real> read(std::size_t first, std::size_t count) override {
    std::fill(values_.begin(), values_.end(), Real{0});
    const std::size_t last = rows() - 1;
    const std::size_t inner_count = (std::min)(count, last + 1 - first - ahead_);
    add(0, first + ahead_, 0, inner_count);
    add(0, last, inner_count, count - inner_count);
    const std::size_t repeated = first == 0 ? 1 : 0;
    add(1, 0, 0, repeated);
    add(1, first + repeated - 1, repeated, count - repeated);
    return {count, columns_, codes_};
  }

  /// (D Q)'(D Q), where D is this difference and Q is an orthonormal basis of the weighted X.
  Matrix<Real> compute_whitened_gram() {
    const SolverOptions options = Access::statistics(model_).solver_options();
    Scaling<Real> scaling;

    scaling.resize(columns_.size());
    std::fill_n(scaling.scales.data(), columns_.size(), Real{1});
    std::fill_n(scaling.shifts.data(), columns_.size(), Real{0});
    GramMatrix<Real> gram;

    Accumulator<Real>().accumulate(
        *this, *this,
        {.scaling = &scaling, .set = options.instruction_set, .threads = options.threads}, gram);
    const std::size_t raw = Access::layout(model_.spec()).raw_columns();
    const std::size_t second_copy_offset = raw - layout_.dense;
    const auto products = [&](std::size_t i, std::size_t j) {
      const auto sum_copies = [&](std::size_t row) {
        return j < layout_.dense ? gram(row, j) : gram(row, j) + gram(row, j + second_copy_offset);
      };
      return i < layout_.dense ? sum_copies(i) : sum_copies(i) + sum_copies(i + second_copy_offset);
    };
    return whiten(products, raw, Access::basis(model_).whitening(), Access::solution(model_).rank,
                  options.instruction_set);
  }

 private:
  /// Adds (side 0) or subtracts (side 1) `count` rows of the fit from `first`, at `offset` in the
  /// tile.
  void add(std::size_t side, std::size_t first, std::size_t offset, std::size_t count) {
    if (count == 0) return;
    cursor_.move_to(first, count);
    const Scaling<Real>& scaling = Access::statistics(model_).tile_scaling;
    const PackedTile<Real>& tile = cursor_.pack(scaling);
    const Real* const weights = cursor_.tile().weights;
    std::array<Real, tile_rows> factors;
    for (std::size_t i = 0; i < count; ++i) {
      const Real factor = get_root_weight(weights, i, scaling.weight_scale);
      factors[i] = side == 0 ? factor : -factor;
    }
    const auto add_column = [&](const Real* values, std::size_t column) {
      Real* const out = &values_[column * tile_stride + offset];
      for (std::size_t i = 0; i < count; ++i) out[i] += factors[i] * values[i];
    };
    const TileLayout& layout = tile.layout();
    for (std::size_t j = 0; j < layout.dense; ++j) add_column(tile.column(j), j);
    for (std::size_t s = 0; s < layout.indicator_blocks.size(); ++s) {
      const std::size_t block = side * layout.indicator_blocks.size() + s;
      add_column(tile.block_values(s), layout.dense + block);
      std::copy_n(tile.block_codes(s), count, &levels_[block * tile_rows + offset]);
    }
  }

  const BasicLinearModel<T>& model_;
  std::size_t ahead_;
  TileLayout layout_;
  TileCursor<Real> cursor_;
  std::vector<Real> values_;
  std::vector<std::int32_t> levels_;
  std::vector<const Real*> columns_;
  std::vector<const std::int32_t*> codes_;
};

}  // namespace mlr::detail
