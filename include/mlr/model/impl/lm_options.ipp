#pragma once

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/model/lm_options.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL void check_options(const LmOptions& options) {
  const bool newey_west = options.covariance == Covariance::newey_west;
  if (options.cluster.empty() && !options.second_cluster.empty()) {
    throw FitError("second_cluster is set, but cluster is not; name the first cluster column too");
  }
  if (newey_west && !options.cluster.empty()) {
    throw FitError("Newey-West errors cannot also be clustered; choose one of the two");
  }
  if (options.lag && (!newey_west || *options.lag < 0)) {
    throw FitError("a lag must be 0 or more, and needs covariance = Covariance::newey_west");
  }
  if (const auto tolerance = options.tolerance;
      tolerance && (is_missing(*tolerance) || *tolerance < 0 || *tolerance >= 1)) {
    throw FitError("the tolerance must be at least 0 and below 1, such as 1e-7");
  }
}

MLR_NOINLINE MLR_DECL DesignOptions to_design_options(const LmOptions& options) {
  DesignOptions design{options.weights, options.subset, options.missing, options.contrasts};
  if (!options.cluster.empty()) design.required.push_back(options.cluster);
  if (!options.second_cluster.empty()) design.required.push_back(options.second_cluster);
  return design;
}

}  // namespace mlr::detail
