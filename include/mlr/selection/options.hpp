#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/model/lm_options.hpp>

namespace mlr {

enum class Direction { backward, forward, both };

enum class Criterion {
  aic,
  bic,
  adjusted_r_squared,
  p_value,  ///< Of the partial F test of a whole term.
  /// A term leaves by the largest p-value of its coefficients, and enters by the smallest.
  coefficient_p_value,
};

/// The progress of a search.
struct Progress {
  std::size_t done = 0;  ///< Steps taken, branches searched or folds fitted.
  double fraction = 0;   ///< Of the largest possible work. A search may end well below 1.
};

/// Called on the caller's thread. Return false to cancel.
using ProgressCallback = std::function<bool(const Progress&)>;

/// How the criteria of a result allow for clusters.
struct ClusterAdjustment {
  std::string clusters{};  ///< Such as "firm" or "firm and year". Empty for classical criteria.
  /// Combinations of coefficients that one cluster alone determines, such as its own dummy. They
  /// have no cluster-level variance, and are penalised as if rows were independent.
  std::size_t leverage_one_count = 0;
};

struct StepOptions {
  Direction direction = Direction::backward;
  Criterion criterion = Criterion::aic;
  double alpha = 0.05;  ///< In (0, 1). For the two criteria that are p-values.
  /// Terms that are in every model, along with the terms that they contain.
  std::vector<std::string> forced{};
  LmOptions fit{};
  ProgressCallback progress{};
  /// The terms of the first model. By default they are none going forward, and otherwise all.
  std::optional<std::vector<std::string>> start{};
  std::optional<std::size_t> max_steps{};
};

/// The limit on the terms of `best_subsets` if neither `max_size` nor a progress callback can end
/// the search, whose time can double with every few terms.
inline constexpr std::size_t max_unbounded_subset_terms = 64;

struct SubsetOptions {
  Criterion criterion = Criterion::aic;  ///< Chooses among the sizes. It cannot be a p-value.
  /// The largest number of coefficients in a model, not counting the intercept.
  std::optional<std::size_t> max_size{};
  std::vector<std::string> forced{};  ///< As in StepOptions.
  LmOptions fit{};
  ProgressCallback progress{};
};

struct CrossValidationOptions {
  std::size_t folds = 10;  ///< At least 2. A model with fewer clusters has one fold for each.
  std::uint64_t seed = 1;
  LmOptions fit{};
  ProgressCallback progress{};
  /// The fold of each row of the frame, counting from 0. It overrides `folds` and `seed`.
  std::vector<std::size_t> assignment{};
};

namespace detail {

inline bool is_p_value(Criterion criterion) {
  return criterion == Criterion::p_value || criterion == Criterion::coefficient_p_value;
}

std::string describe_clusters(const LmOptions& fit);

/// A search that starts from a fitted model cannot change how it was fitted.
void require_default_fit_options(const LmOptions& fit);

void validate_step_options(const StepOptions& options, const LmOptions& fit);

/// `term_count` is the number of terms that are not forced.
void validate_subset_options(const SubsetOptions& options, std::size_t term_count);

}  // namespace detail
}  // namespace mlr

#if !defined(MLR_COMPILED)
#include <mlr/selection/impl/options.ipp>
#endif
