#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/number_format.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/transforms/labels.hpp>
#include <mlr/model/sufficient_statistics.hpp>
#include <mlr/online/streams/schema.hpp>

// Completes the state of a stream that was saved in format version 1.
namespace mlr::detail::storage {

/// Format version 1 has no `first_value`, but any fitted value shows the scale of a column.
template <Scalar T>
void infer_first_values(Schema& schema, const std::vector<InputRange<T>>& ranges) {
  for (ColumnSchema& column : schema.columns) {
    const auto range = std::ranges::find(ranges, column.name, &InputRange<T>::name);
    column.first_value =
        range != ranges.end() ? static_cast<double>(range->highest) : missing<double>;
  }
}

/// The name of a `level` in format version 1, where long integers have 15 digits and an exponent.
template <Scalar T>
std::string format_version1_level(std::string_view level) {
  std::string name;
  while (!level.empty()) {
    const auto digit_count =
        static_cast<std::size_t>(std::ranges::find_if_not(level, is_digit) - level.begin());
    const std::string_view part = level.substr(0, std::max<std::size_t>(digit_count, 1));
    const T value = parse_number_label<T>(part);
    const bool is_number = digit_count > 0 && format_number_label<T>(value) == part;
    name += is_number ? format_number(static_cast<double>(value), 15) : std::string(part);
    level.remove_prefix(part.size());
  }
  return name;
}

/// Replaces the `names` from a file by those of the same `levels` of the variable.
/// A name that stood for several levels stays, and `schema` records them.
template <Scalar T>
void upgrade_level_names(const std::vector<std::string>& levels, std::vector<std::string>& names,
                         Schema& schema) {
  if (intersect_labels(names, levels).size() == names.size()) return;
  std::multimap<std::string, std::string_view> levels_by_name;
  for (const std::string& level : levels)
    levels_by_name.emplace(format_version1_level<T>(level), level);
  for (std::string& name : names) {
    auto [first, last] = levels_by_name.equal_range(name);
    if (std::distance(first, last) == 1) {
      name = first->second;
      continue;
    }
    for (; first != last; ++first) schema.merged_levels.emplace(first->second, name);
  }
}

}  // namespace mlr::detail::storage
