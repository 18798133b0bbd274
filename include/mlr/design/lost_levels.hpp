#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/learned_design.hpp>
#include <mlr/design/row_set.hpp>
#include <mlr/design/variable_reader.hpp>

namespace mlr::detail {

/// Describes which variables are missing in those of `rows` where variable `factor` has another
/// level than `level`, those missing most often first. Empty if the subset has no such row.
template <Scalar T>
MLR_COLD std::string describe_lost_levels(Bindings<T> bindings, const LearnedDesign<T>& design,
                                          const RowSet& rows, std::size_t factor,
                                          std::size_t level) {
  using Real = Working<T>;
  constexpr std::size_t max_listed = 6;
  const auto variables = design.list_variables(/*for_fit=*/true);
  const std::size_t subset = design.variables.size() + (design.weights ? 1 : 0);
  std::vector<std::size_t> counts(variables.size());
  std::size_t lost_count = 0;
  VariableReader<T> reader(bindings, variables, rows.size());
  RowIndices indices;
  for (std::size_t segment = 0; segment < rows.segment_count(); ++segment) {
    const RowBlock block = rows.get_segment(segment, indices);
    if (block.count > 0) reader.read(block);
    for (std::size_t i = 0; i < block.count; ++i) {
      const auto value = [&](std::size_t v) { return reader.values(v)[i]; };
      if (is_missing(value(factor)) || value(factor) == static_cast<Real>(level)) continue;
      if (design.subset && !is_missing(value(subset)) && value(subset) == 0) continue;
      ++lost_count;
      for (std::size_t v = 0; v < counts.size(); ++v) counts[v] += is_missing(value(v)) ? 1U : 0U;
    }
  }
  if (lost_count == 0) return "";
  const auto missing_variable_count =
      counts.size() - static_cast<std::size_t>(std::ranges::count(counts, 0U));
  const auto describe_next = [&](std::size_t) {
    const auto largest = std::ranges::max_element(counts);
    const std::string& name = variables[static_cast<std::size_t>(largest - counts.begin())]->name;
    return concat({Quoted{name}, " in ", std::exchange(*largest, std::size_t{0})});
  };
  return concat({"Its other levels are in ", lost_count, lost_count == 1 ? " row" : " rows",
                 " that missing values removed: ",
                 join_first_items(missing_variable_count, max_listed, describe_next)});
}

}  // namespace mlr::detail
