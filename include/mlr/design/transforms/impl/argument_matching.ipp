#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/text.hpp>
#include <mlr/design/transforms/argument_matching.hpp>
#include <mlr/formula/position.hpp>

namespace mlr::detail {

/// Removes the first word of `words`, and returns it.
MLR_NOINLINE MLR_DECL std::string_view pop_word(std::string_view& words) {
  const std::string_view word = words.substr(0, words.find(' '));
  words.remove_prefix((std::min)(word.size() + 1, words.size()));
  return word;
}

MLR_COLD MLR_DECL std::vector<std::string> split_words(std::string_view words) {
  std::vector<std::string> list(static_cast<std::size_t>(std::ranges::count(words, ' ')) + 1);
  for (std::string& word : list) append_text(word, pop_word(words));
  return list;
}

MLR_COLD MLR_DECL bool contains_word(std::string_view words, std::string_view word) {
  while (!words.empty()) {
    if (pop_word(words) == word) return true;
  }
  return false;
}

/// The index of the parameter `name`, or else of the only one that starts with it, or else
/// `parameters.size()`.
MLR_COLD MLR_DECL std::size_t find_parameter(std::span<const std::string> parameters,
                                             std::string_view name) {
  std::size_t prefix_match = 0;
  std::size_t prefix_match_count = 0;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (!parameters[i].starts_with(name)) continue;
    if (parameters[i].size() == name.size()) return i;
    prefix_match = i;
    ++prefix_match_count;
  }
  return prefix_match_count == 1 ? prefix_match : parameters.size();
}

MLR_COLD MLR_DECL std::vector<std::string> match_arguments(std::string_view text,
                                                           const Expression& call,
                                                           std::string_view signature) {
  const std::vector<std::string> parameters = split_words(signature);
  std::array<bool, 32> is_matched{};
  assert(parameters.size() <= is_matched.size());
  std::vector<std::string> matches(call.arguments.size());
  for (const bool by_name : {true, false}) {
    std::size_t p = 0;
    for (std::size_t i = 0; i < matches.size(); ++i) {
      const std::string& name = call.arguments[i].argument_name;
      if (name.empty() == by_name) continue;
      if (by_name) p = find_parameter(parameters, name);
      while (!by_name && p < parameters.size() && is_matched[p]) ++p;
      const std::size_t position = call.arguments[i].position;
      if (p == parameters.size()) {
        throw_formula_error(text, position,
                            by_name ? concat({call.text, "() has no argument ", Quoted{name},
                                              suggest_name(name, parameters)})
                                    : concat({"too many arguments for ", call.text, "(",
                                              join(parameters, ", "), ")"}));
      }
      if (is_matched[p]) {
        throw_formula_error(text, position,
                            concat({"the argument ", Quoted{parameters[p]}, " is given twice"}));
      }
      is_matched[p] = parameters[p] != variadic_parameter;
      matches[i] = parameters[p];
    }
  }
  return matches;
}

}  // namespace mlr::detail
