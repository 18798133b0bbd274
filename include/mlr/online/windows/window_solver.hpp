#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include <mlr/core/text.hpp>
#include <mlr/online/windows/expanding_sums.hpp>
#include <mlr/online/windows/moving_sums.hpp>
#include <mlr/online/windows/window_factorization.hpp>
#include <mlr/online/windows/window_options.hpp>
#include <mlr/solver/accuracy/escalation.hpp>
#include <mlr/solver/factorization/model_columns.hpp>
#include <mlr/solver/fit_status.hpp>

namespace mlr::detail {

template <Scalar Real>
void require_window_memory(const WindowShape& shape, std::size_t capacity) {
  constexpr double solver_matrices = 12;
  const auto stride = static_cast<double>(shape.stride());
  double bytes =
      (2 * static_cast<double>(capacity) * (stride + 2) + solver_matrices * stride * stride) *
      sizeof(Real);
  // The sizes of a layout could overflow for a window that is already too large.
  if (bytes <= max_window_bytes) {
    bytes += 3 * static_cast<double>(BlockLayout(shape, capacity).get_slot_count()) * stride *
             stride * sizeof(Real);
  }
  if (bytes <= max_window_bytes) return;
  throw_error<FitError>({"a window with ", shape.size - 1, " coefficients needs at least ",
                         format_general(bytes, 3), " bytes, which exceeds max_window_bytes (",
                         max_window_bytes, "); use fewer columns or a shorter window"});
}

/// The status of a window, from the solution that WindowSolver gave it.
template <Scalar Real>
MLR_INLINE FitStatus get_window_status(const SolutionTotals<Real>& solution) {
  if (is_missing(solution.rss)) {
    return solution.weight_totals.rows == 0 ? FitStatus::no_rows : FitStatus::inaccurate;
  }
  return solution.rank < solution.size ? FitStatus::rank_deficient : FitStatus::ok;
}

/// Takes rows one at a time and solves their window: in working precision if the estimated error
/// meets the tolerance, and otherwise in double-word precision. Only its constructor allocates.
template <Scalar Real, WindowOutput<Real> Output = KeepSolution>
class WindowSolver {
 public:
  /// The model has `coefficients` columns and no map. At most `max_rows` rows will be given.
  WindowSolver(std::size_t coefficients, ModelColumns<Real> model, const WindowOptions& options,
               std::size_t max_rows)
      : shape_{coefficients + 1, options.intercept, resolve_instruction_set(InstructionSet::best)},
        model_(std::move(model)),
        window_(to_size(options.window.value_or(0))),
        warm_up_(options.min_rows ? 0 : window_),
        min_rows_(to_size(options.min_rows.value_or(1))),
        unrolled_(select_unrolled_factorization<Real, Output>(shape_)) {
    const std::size_t capacity = (std::max)((std::min)(window_, max_rows), std::size_t{1});
    require_window_memory<Real>(shape_, capacity);
    if (options.window) {
      moving_.emplace(shape_, capacity);
    } else {
      expanding_.emplace(shape_, static_cast<Real>(options.decay));
    }
    row_.assign_zeros(shape_.stride());
    if (options.intercept) row_.set(0, 1);
    // Solving an empty window makes the factorisations allocate their memory.
    Solution<Real> solution;
    WindowSums<DoubleWord<Real>> zeros(shape_, 1);
    factorize_window(working_factorization_, zeros.sum(0, 0, 0).to_working(), model_, shape_.set,
                     solution, KeepSolution{});
    solve_double_word(zeros.sum(0, 0, 0), solution);
  }

  InstructionSet instruction_set() const { return shape_.set; }

  /// The storage for the next row's X and y. An intercept's 1 is already written.
  Real* row() { return moving_ ? moving_->rows.next_row() : row_.data().hi; }

  /// Advances the window by one row, which is left out if `weight` is zero.
  void advance(Real weight) {
    if (moving_) {
      if (time_ >= window_) moving_->rows.expire(time_ - window_);
      if (weight > 0) moving_->rows.add(weight, time_);
    } else {
      expanding_->apply_decay();
      if (weight > 0) expanding_->add(row(), weight);
    }
    ++time_;
  }

  void solve(Solution<Real>& solution, const Output& output = {}) {
    const std::size_t rows = moving_ ? moving_->rows.size() : expanding_->rows();
    if (time_ < warm_up_ || rows < min_rows_) {
      solution.clear(shape_.size - 1);
    } else if (!has_noisy_column_ &&
               solve_working(moving_ ? moving_->working.update_gram(moving_->rows)
                                     : expanding_->get_gram().to_working(),
                             solution, output)) {
      return;
    } else {
      solve_double_word(
          moving_ ? moving_->double_word.update_gram(moving_->rows) : expanding_->get_gram(),
          solution);
    }
    output(solution);
  }

 private:
  struct Moving {
    RowRing<Real> rows;
    MovingSums<Real> working;
    MovingSums<DoubleWord<Real>> double_word;

    Moving(const WindowShape& shape, std::size_t capacity)
        : rows(shape, capacity), working(shape, capacity), double_word(shape, capacity) {}
  };

  /// Returns whether the estimated error meets the tolerance.
  bool solve_working(const WindowGram<Real>& gram, Solution<Real>& solution, const Output& output) {
    if (unrolled_ != nullptr) return unrolled_(gram, model_, solution, output);
    return factorize_window(working_factorization_, gram, model_, shape_.set, solution, output);
  }

  void solve_double_word(const WindowGram<DoubleWord<Real>>& gram, Solution<Real>& solution) {
    gram_.assign(gram);
    solver_.solve(gram_, model_, shape_.set, solution);
    withhold_inaccurate_results(solution);
    solution.weight_totals.rows = (std::max)(gram.effective_rows, solution.rank);
  }

  WindowShape shape_;
  ModelColumns<Real> model_;
  std::size_t window_;
  std::size_t warm_up_;
  std::size_t min_rows_;
  UnrolledFactorization<Real, Output> unrolled_;
  /// A column that is mostly the rounding of its inputs looks well conditioned.
  bool has_noisy_column_ =
      model_.input_errors && 32 * model_.input_errors->max_explained_fraction > 1;
  std::size_t time_ = 0;
  NumberArray<Real> row_;
  std::optional<Moving> moving_;
  std::optional<ExpandingSums<Real>> expanding_;
  LdltFactorization<Real> working_factorization_;
  GramSolver<Real> solver_;
  GramMatrix<Real> gram_;
};

}  // namespace mlr::detail
