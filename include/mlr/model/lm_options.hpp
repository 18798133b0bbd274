#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <mlr/covariance/covariance.hpp>
#include <mlr/design/design_options.hpp>
#include <mlr/solver/options.hpp>

namespace mlr {

/// The options of `lm` and of the calls that fit as it does.
struct LmOptions {
  /// A column of precisions, or an expression such as "1/x^2". A row of weight zero counts as
  /// absent.
  std::string weights{};
  Covariance covariance = Covariance::classical;
  /// A column of group labels or numbers, or an expression such as "interaction(g, h)". Giving one
  /// asks for clustered errors, HC1 by default.
  std::string cluster{};
  Method method = Method::automatic;
  int threads = 0;  ///< 0 means every core that the process may use. Results do not depend on it.
  std::string second_cluster{};  ///< For two-way clustering.
  /// For Newey-West errors: in [0, n), and by default floor(4 (n / 100)^(2/9)).
  std::optional<int> lag{};
  std::string subset{};  ///< An expression such as "hp > 100", true for the rows to use.
  MissingRows missing = MissingRows::drop;
  /// By the variable's name in the formula, such as "g" or "factor(cyl)".
  std::vector<std::pair<std::string, Contrast>> contrasts{};
  std::optional<double> tolerance{};  ///< In [0, 1); see SolverOptions.
  InstructionSet instruction_set = InstructionSet::best;
};

namespace detail {

inline bool is_robust(const LmOptions& options) {
  return options.covariance != Covariance::classical || !options.cluster.empty();
}

/// Throws FitError if `options` conflict or are out of range.
void check_options(const LmOptions& options);

DesignOptions to_design_options(const LmOptions& options);

inline SolverOptions to_solver_options(const LmOptions& options) {
  return {options.method, options.threads, options.tolerance,
          resolve_instruction_set(options.instruction_set)};
}

}  // namespace detail
}  // namespace mlr

#if !defined(MLR_COMPILED)
#include <mlr/model/impl/lm_options.ipp>
#endif
