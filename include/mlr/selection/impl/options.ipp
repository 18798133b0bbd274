#pragma once

#include <cstddef>
#include <string>

#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/inference/significance_level.hpp>
#include <mlr/selection/options.hpp>

namespace mlr::detail {

MLR_DECL std::string describe_clusters(const LmOptions& fit) {
  return fit.second_cluster.empty() ? fit.cluster
                                    : concat({fit.cluster, " and ", fit.second_cluster});
}

MLR_DECL void require_default_fit_options(const LmOptions& fit) {
  if (!fit.weights.empty() || !fit.subset.empty() || !fit.contrasts.empty() || fit.tolerance ||
      is_robust(fit) || !fit.second_cluster.empty() || fit.lag ||
      fit.missing != MissingRows::drop || fit.method != Method::automatic || fit.threads != 0 ||
      fit.instruction_set != InstructionSet::best) {
    throw FitError("the model is already fitted, so give the options in .fit to lm instead");
  }
}

MLR_DECL void validate_step_options(const StepOptions& options, const LmOptions& fit) {
  check_alpha(options.alpha);
  if (is_p_value(options.criterion) && is_robust(fit)) {
    throw FitError(
        "selection by p-value uses classical errors, but this fit asks for robust or clustered "
        "ones; select by Criterion::aic or Criterion::bic, or leave out the covariance and "
        "cluster");
  }
}

MLR_DECL void validate_subset_options(const SubsetOptions& options, std::size_t term_count) {
  if (is_p_value(options.criterion)) {
    throw FitError(
        "a p-value cannot rank models that are not nested; give best_subsets Criterion::aic, bic "
        "or adjusted_r_squared");
  }
  if (term_count > max_unbounded_subset_terms && !options.max_size && !options.progress) {
    throw_error<FitError>(
        {"a search of every subset of ", term_count, " terms exceeds max_unbounded_subset_terms (",
         max_unbounded_subset_terms, "); set max_size or a progress callback, or use step"});
  }
}

}  // namespace mlr::detail
