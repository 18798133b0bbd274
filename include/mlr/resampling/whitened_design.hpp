#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/result_limit.hpp>
#include <mlr/covariance/row_variance.hpp>
#include <mlr/model/linear_model.hpp>
#include <mlr/model/root_weight.hpp>

namespace mlr::detail {

/// The factor Q of W^(1/2) X = Q R, and the weighted residuals, in the solver's scaling. The fit to
/// other errors e has the effects Q'e and the coefficients R^-1 Q'e, so replicates that keep the
/// design need no factorisation.
template <Scalar Real>
class WhitenedDesign {
 public:
  /// `coding` is the model's own, or has the same columns in another order.
  template <Scalar T>
  WhitenedDesign(const BasicLinearModel<T>& model, const Coding<Real>& coding, int threads)
      : options_(Access::statistics(model).solver_options()), residuals_(to_size(model.nobs())) {
    const SufficientStatistics<T>& statistics = Access::statistics(model);
    options_.threads = threads;
    require_result_cells(residuals_.size(), coding.size());
    ModelColumns<Real> columns = make_model_columns(model.spec(), coding, statistics.options);
    columns.may_absorb = false;
    solution_ = solve_adaptive(statistics.gram, columns, statistics.instruction_set());
    stride_ = round_up(solution_.rank, widest_vector);
    basis_.assign_zeros(residuals_.size() * stride_);
    const RawBasis<Real> basis = statistics.basis(coding, solution_);
    const RowVariance<Real> whiten(basis, statistics.tile_scaling, nullptr,
                                   statistics.instruction_set());
    LinearForm<Real> residual = basis.residuals();
    residual.unit = solution_.rss > 0 ? 1 : 0;
    const auto store_tile = [&](TileCursor<Real>& cursor) {
      std::array<Real, tile_rows> variances;
      cursor.apply(residual, residuals_.data() + cursor.first());
      const Real* const whitened = whiten(cursor, variances.data());
      for (std::size_t i = 0, row = cursor.first(); i < cursor.rows(); ++i, ++row) {
        const Real factor = get_root_weight(cursor.tile().weights, i, solution_.weight_scale);
        residuals_[row] *= factor;
        for (std::size_t k = 0; k < solution_.rank; ++k)
          basis_.set(row * stride_ + k, whitened[k * tile_stride + i] * factor);
      }
    };
    const auto& rows = Access::design_rows(model);
    visit_tiles<Real>(rows, options_, whiten.cost(rows.layout()), store_tile);
  }

  const Solution<Real>& solution() const { return solution_; }
  const std::vector<Real>& residuals() const { return residuals_; }
  Real operator()(std::size_t row, std::size_t column) const {
    return basis_[row * stride_ + column];
  }

  /// For each replicate, `draw(replicate, e)` writes an error for each row, and `consume(replicate,
  /// t)` receives t = Q'e. Both are called from several threads.
  void project(std::size_t replicates, FunctionRef<void(std::size_t, Real*)> draw,
               FunctionRef<void(std::size_t, const Real*)> consume) const {
    constexpr std::size_t batch_size = 4;  // Replicates for each pass over Q.
    const std::size_t rows = residuals_.size();
    const std::size_t batch_count = (replicates + batch_size - 1) / batch_size;
    const std::size_t workers =
        (std::min)(batch_count, Chunks(rows * replicates, stride_).workers(options_.threads));
    std::vector<std::vector<Real>> scratch(workers);
    parallel_for(batch_count, workers, [&](std::size_t task, std::size_t worker) {
      scratch[worker].resize(batch_size * (stride_ + rows));
      Real* const effects = scratch[worker].data();
      Real* const errors = effects + batch_size * stride_;
      const std::size_t count = (std::min)(batch_size, replicates - task * batch_size);
      for (std::size_t k = 0; k < count; ++k) draw(task * batch_size + k, errors + k * rows);
      std::fill(effects, errors, Real{0});
      for (std::size_t first = 0; first < rows; first += tile_rows) {
        dispatch(options_.instruction_set, CombineKernel<Real>{{effects},
                                                               count,
                                                               basis_.data() + first * stride_,
                                                               (std::min)(tile_rows, rows - first),
                                                               stride_,
                                                               stride_,
                                                               {errors + first},
                                                               rows});
      }
      for (std::size_t k = 0; k < count; ++k) consume(task * batch_size + k, effects + k * stride_);
    });
  }

 private:
  SolverOptions options_;
  Solution<Real> solution_;
  std::size_t stride_ = 0;
  NumberArray<Real> basis_;  ///< Q, row by row.
  std::vector<Real> residuals_;
};

}  // namespace mlr::detail
