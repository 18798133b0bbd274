#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/transforms/labels.hpp>

namespace mlr::detail {

MLR_DECL const std::vector<std::string>& add_labels(std::vector<std::string>& labels,
                                                    std::span<const std::string> additions) {
  const std::vector<double> indices = find_label_indices<double>(additions, labels, -1);
  for (std::size_t i = 0; i < additions.size(); ++i) {
    if (indices[i] < 0) append_item(labels, additions[i]);
  }
  return labels;
}

MLR_DECL std::vector<std::string> intersect_labels(std::span<const std::string> labels,
                                                   std::span<const std::string> others) {
  const std::vector<double> indices = find_label_indices<double>(labels, others, -1);
  std::vector<std::string> common;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (indices[i] >= 0) append_item(common, labels[i]);
  }
  return common;
}

}  // namespace mlr::detail
