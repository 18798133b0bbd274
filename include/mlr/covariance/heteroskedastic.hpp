#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <mlr/covariance/meat.hpp>
#include <mlr/covariance/score_function.hpp>
#include <mlr/solver/gram/accumulator.hpp>

namespace mlr::detail {

/// The heteroskedasticity-consistent meat. With h_i = w_i |z_i|^2 the leverage of row i,
///
///   M = sum_i (w_i e_i)^2 / (1 - h_i)^power z_i z_i'.
///
/// `power` is 0 for HC0 (White 1980, "A heteroskedasticity-consistent covariance matrix estimator
/// and a direct test for heteroskedasticity"), 1 for HC2 and 2 for HC3 (MacKinnon and White 1985,
/// "Some heteroskedasticity-consistent covariance matrix estimators with improved finite sample
/// properties"). M is a Gram matrix under new weights, so this presents the rows with those weights
/// to the solver's accumulator.
template <Scalar Real>
class ScoreWeightedRows final : public RowSource<Real> {
 public:
  ScoreWeightedRows(const RowSource<Real>& rows, const ScoreFunction<Real>& scores, int power)
      : rows_(rows), scores_(scores), power_(power), layout_(rows.layout()) {
    assert(power >= 0 && power <= 2);
    if (scores.whitens_rows()) layout_ = {.dense = scores.raw_size()};
    layout_.weighted = true;
  }

  std::size_t rows() const override { return rows_.rows(); }
  const TileLayout& layout() const override { return layout_; }
  std::unique_ptr<TileReader<Real>> make_reader() const override {
    return std::make_unique<Reader>(*this);
  }

  Meat<Real> compute_meat() && {
    const SolverOptions& options = scores_.options();
    GramMatrix<Real> gram;
    Scaling<Real> scaling = scores_.tile_scaling();
    scaling.weight_scale = 1;  // The new weights are in the solver's units already.
    if (scores_.whitens_rows()) scaling.set_identity(layout_.dense);
    Reader reader(*this);
    Accumulator<Real>().accumulate(*this, reader,
                                   {.scaling = &scaling,
                                    .set = options.instruction_set,
                                    .threads = options.threads,
                                    .exact_weighting = false},
                                   gram);
    return {scores_.whiten_products(gram), std::move(unit_leverages_)};
  }

 private:
  class Reader final : public TileReader<Real> {
   public:
    explicit Reader(const ScoreWeightedRows& source)
        : source_(&source), cursor_(source.rows_, source.scores_.options().instruction_set) {}

    Tile<Real> read(std::size_t first, std::size_t count) override {
      const ScoreFunction<Real>& scores = source_->scores_;
      cursor_.move_to(first, count);
      scores.write_residuals(cursor_, weights_.data());
      for (std::size_t i = 0; i < count; ++i) {
        weights_[i] *= scores.get_weight(cursor_, i);
        weights_[i] *= weights_[i];
      }
      std::array<Real, tile_rows> variances;
      const bool needs_whitened = source_->power_ > 0 || scores.whitens_rows();
      const Real* const whitened =
          needs_whitened ? scores.bread()(cursor_, variances.data()) : nullptr;
      if (source_->power_ > 0) adjust_for_leverage(whitened, variances.data());
      if (!scores.whitens_rows())
        return {count, cursor_.tile().columns, cursor_.tile().codes, weights_.data()};
      columns_.resize(scores.raw_size());
      for (std::size_t k = 0; k < scores.rank(); ++k) columns_[k] = whitened + k * tile_stride;
      return {count, columns_, {}, weights_.data()};
    }

   private:
    void adjust_for_leverage(const Real* whitened, const Real* variances) {
      const ScoreFunction<Real>& scores = source_->scores_;
      for (std::size_t i = 0; i < cursor_.rows(); ++i) {
        const Real complement = 1 - variances[i] * scores.get_weight(cursor_, i);
        if (complement > leverage_margin<Real>) {
          weights_[i] /= source_->power_ == 1 ? complement : complement * complement;
          continue;
        }
        weights_[i] = 0;
        UnitLeverage<Real> omitted{cursor_.first() + i};
        for (std::size_t k = 0; k < scores.rank(); ++k) {
          omitted.direction.push_back(whitened[k * tile_stride + i] / std::sqrt(variances[i]));
        }
        source_->insert_in_row_order(std::move(omitted));
      }
    }

    const ScoreWeightedRows* source_;
    TileCursor<Real> cursor_;
    std::array<Real, tile_rows> weights_{};
    std::vector<const Real*> columns_;  ///< Used only if the scores whiten rows.
  };

  /// The order must not depend on which thread finds a row.
  void insert_in_row_order(UnitLeverage<Real> omitted) const {
    const std::scoped_lock lock(mutex_);
    const auto next = std::ranges::find_if(
        unit_leverages_, [&](const auto& other) { return other.row > omitted.row; });
    unit_leverages_.insert(next, std::move(omitted));
  }

  const RowSource<Real>& rows_;
  const ScoreFunction<Real>& scores_;
  int power_;
  TileLayout layout_;
  mutable std::mutex mutex_;
  mutable std::vector<UnitLeverage<Real>> unit_leverages_;
};

}  // namespace mlr::detail
