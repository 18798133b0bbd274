#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <mlr/core/matrix.hpp>
#include <mlr/data/data_frame.hpp>
#include <mlr/selection/options.hpp>

namespace mlr {

enum class StepAction { start, drop, add };

/// One move of a stepwise search, and the model that it led to.
template <Scalar T>
struct BasicStep {
  StepAction action = StepAction::start;
  std::string term{};
  Index df = 0;            ///< The change in rank: 0 for a term that the others reproduce.
  T f_value = missing<T>;  ///< The term's partial F. NaN if the fit's errors are robust.
  /// Of that test, or under Criterion::coefficient_p_value of the coefficient that decided.
  T p_value = missing<T>;
  Index df_residual = 0;
  T rss = missing<T>;
  /// As R's step and drop1 print them, which differs from `aic()` and `bic()` by a constant.
  T aic = missing<T>;
  T bic = missing<T>;
  T adjusted_r_squared = missing<T>;

  /// The field that `criterion` selects by.
  T value(Criterion criterion) const {
    if (detail::is_p_value(criterion)) return p_value;
    if (criterion == Criterion::adjusted_r_squared) return adjusted_r_squared;
    return criterion == Criterion::aic ? aic : bic;
  }
};

/// The moves of a stepwise search, as a range. The model that it started from is not among them.
template <Scalar T>
struct BasicStepTrace {
  Direction direction = Direction::backward;
  Criterion criterion = Criterion::aic;
  double alpha = 0.05;
  std::string start_formula{};
  std::string final_formula{};
  Index nobs = 0;
  std::size_t dropped_as_missing = 0;
  BasicStep<T> start{};
  std::vector<BasicStep<T>> moves{};
  bool stopped_early = false;  ///< By the progress callback or by `max_steps`.
  /// The best move from the chosen model, which the criterion rejected, and the model that it would
  /// have led to. Absent if no term could move, the fit is perfect or the search stopped early.
  std::optional<BasicStep<T>> rejected{};
  ClusterAdjustment adjustment{};

  auto begin() const { return moves.begin(); }
  auto end() const { return moves.end(); }
  std::size_t size() const { return moves.size(); }
  bool empty() const { return moves.empty(); }
  const BasicStep<T>& operator[](std::size_t i) const { return moves.at(i); }
  /// These two throw FitError if the search made no move.
  const BasicStep<T>& front() const { return require_moves().front(); }
  const BasicStep<T>& back() const { return require_moves().back(); }

  /// The start, and then every move.
  std::vector<BasicStep<T>> path() const;

  /// One row for each entry of `path()`.
  BasicDataFrame<T> to_frame() const;

 private:
  const std::vector<BasicStep<T>>& require_moves() const;
};

using Step = BasicStep<double>;
using StepTrace = BasicStepTrace<double>;

}  // namespace mlr

#include <mlr/selection/stepwise/impl/trace.hpp>
