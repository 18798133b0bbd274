#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/design/design_input_errors.hpp>
#include <mlr/design/design_rows.hpp>
#include <mlr/design/design_spec.hpp>
#include <mlr/model/lm_options.hpp>
#include <mlr/solver/accuracy/escalation.hpp>
#include <mlr/solver/factorization/model_columns.hpp>
#include <mlr/solver/factorization/raw_basis.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>

namespace mlr::detail {

/// How the solver is to read a coding. `spec` and `coding` must outlive the result.
template <Scalar T>
ModelColumns<Working<T>> make_model_columns(const BasicDesignSpec<T>& spec,
                                            const Coding<Working<T>>& coding,
                                            const LmOptions& options) {
  ModelColumns<Working<T>> columns{.map = &Access::column_map(coding), .data_epsilon = epsilon<T>};
  if (spec.has_intercept()) columns.constant = 0;
  columns.tolerance = options.tolerance.value_or(default_rank_tolerance);
  columns.may_absorb = !is_robust(options);
  // Columns of the frame alone are their own inputs.
  if (!Access::learned(spec).sensitivity.empty() ||
      std::ranges::count(coding.straight, false) > (spec.has_intercept() ? 1 : 0)) {
    columns.input_errors =
        std::make_shared<const DesignInputErrors<T>>(spec, coding, options.tolerance);
  }
  return columns;
}

/// What a fit knows about its rows without keeping them. Any model of the same raw columns can be
/// solved from it. Once it is filled it is immutable, and copies of a fit share it.
template <Scalar T>
class SufficientStatistics {
 public:
  using Real = Working<T>;
  using Ranges = std::vector<InputRange<T>>;

  SufficientStatistics() = default;
  explicit SufficientStatistics(LmOptions fit_options) : options(std::move(fit_options)) {}

  std::shared_ptr<const BasicDesignSpec<T>> spec;
  LmOptions options;
  Scaling<Real> tile_scaling;
  GramMatrix<Real> gram;  ///< Of the raw columns that the solver read.
  std::size_t dropped_as_missing = 0;

  SolverOptions solver_options() const { return to_solver_options(options); }
  InstructionSet instruction_set() const { return solver_options().instruction_set; }

  /// The solution of another coding of `spec`, such as that of fewer terms, from `gram` or from
  /// `sums` that replace it. Its sums of squares are in the same units as the fit's own. Throws
  /// FitError unless it `has_min_digits`.
  Solution<Real> solve(const Coding<Real>& coding) const { return solve(coding, gram); }
  Solution<Real> solve(const Coding<Real>& coding, const GramMatrix<Real>& sums) const;

  /// Both arguments must outlive the result.
  RawBasis<Real> basis(const Coding<Real>& coding, const Solution<Real>& solution) const {
    return {&gram.scaling, gram.size(), &Access::column_map(coding), &solution};
  }

  /// The training range of each numeric input. It is thread-safe.
  const Ranges& ranges() const;

  void set_ranges(Ranges ranges) { range_cache_->ranges = std::move(ranges); }

  /// Defers the pass over `rows` to the first call of `ranges`, which then releases them.
  void defer_ranges(std::shared_ptr<const DesignRows<T>> rows) {
    range_cache_->rows = std::move(rows);
  }

 private:
  struct RangeCache {
    std::mutex mutex;
    std::shared_ptr<const DesignRows<T>> rows;
    Ranges ranges;
  };

  std::shared_ptr<RangeCache> range_cache_ = std::make_shared<RangeCache>();
};

template <Scalar T>
auto SufficientStatistics<T>::solve(const Coding<Real>& coding, const GramMatrix<Real>& sums) const
    -> Solution<Real> {
  Solution<Real> solution =
      solve_adaptive(sums, make_model_columns(*spec, coding, options), instruction_set());
  require_min_digits(sums, solution);
  return solution;
}

template <Scalar T>
auto SufficientStatistics<T>::ranges() const -> const Ranges& {
  RangeCache& cache = *range_cache_;
  const std::scoped_lock lock(cache.mutex);
  if (cache.rows) cache.ranges = cache.rows->compute_input_ranges(options.threads);
  cache.rows = nullptr;
  return cache.ranges;
}

MLR_INSTANTIATE(MODEL, class SufficientStatistics<double>);

}  // namespace mlr::detail
