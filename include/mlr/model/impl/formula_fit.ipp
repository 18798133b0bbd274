#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/model/formula_fit.hpp>

namespace mlr::detail {

MLR_DECL Index find_coefficient(std::span<const std::string> names, std::string_view name) {
  const auto remove_spaces = [](std::string text) {
    std::erase(text, ' ');
    return text;
  };
  for (const bool ignores_spaces : {false, true}) {
    const std::string key = ignores_spaces ? remove_spaces(std::string(name)) : "";
    std::optional<Index> found;
    for (std::size_t j = 0; j < names.size(); ++j) {
      if (ignores_spaces ? remove_spaces(names[j]) != key : names[j] != name) continue;
      if (found) {
        throw_error<FitError>({"several coefficients are named ", Quoted{name},
                               "; rename a column or a level, or use an index"});
      }
      found = to_index(j);
    }
    if (found) return *found;
  }
  throw_error<FitError>({"there is no coefficient ", Quoted{name}, suggest_name(name, names)});
}

}  // namespace mlr::detail
