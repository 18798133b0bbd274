#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include <mlr/model/fit_warnings.hpp>

namespace mlr::detail {

MLR_COLD MLR_DECL void add_warning(std::vector<Warning>& warnings, WarningKind kind,
                                   std::initializer_list<TextPart> message) {
  warnings.push_back({kind, concat(message)});
}

MLR_COLD MLR_DECL std::string list_coefficients(std::span<const std::string> names,
                                                std::span<const VarianceStatus> statuses,
                                                VarianceStatus status) {
  constexpr std::size_t max_listed = 10;
  std::vector<std::size_t> indices;
  for (std::size_t j = 0; j < statuses.size(); ++j) {
    if (statuses[j] == status) indices.push_back(j);
  }
  return join_first_items(indices.size(), max_listed,
                          [&](std::size_t i) { return quote_text(names[indices[i]]); });
}

MLR_COLD MLR_DECL void add_zero_variance_warning(std::span<const std::string> names,
                                                 std::span<const VarianceStatus> statuses,
                                                 const LmOptions& options,
                                                 std::vector<Warning>& warnings) {
  const std::string zero = list_coefficients(names, statuses, VarianceStatus::zero);
  if (zero.empty()) return;
  add_warning(
      warnings, WarningKind::zero_variance,
      {"Standard errors and tests are undefined for ", zero,
       ": the estimated variance is zero to within rounding, because the residuals behind it ",
       options.cluster.empty()
           ? "are zero or cancel, as in a level with one row or with a constant response."
           : "cancel within every cluster, as when each cluster has a coefficient of its own."});
}

}  // namespace mlr::detail
