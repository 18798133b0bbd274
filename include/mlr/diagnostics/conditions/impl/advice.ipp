#pragma once

#include <string>
#include <vector>

#include <mlr/core/tree.hpp>
#include <mlr/diagnostics/conditions/advice.hpp>

namespace mlr::detail {

MLR_DECL std::string list_remedies(std::vector<std::string> remedies) {
  std::erase(remedies, "");
  if (remedies.size() > 1) remedies.back().insert(0, "or ");
  std::string sentence = join(remedies, ", ") + '.';
  sentence.front() = static_cast<char>(sentence.front() - 'a' + 'A');
  return sentence;
}

MLR_DECL bool has_function_or_power(const Expression& expression) {
  return has_node(expression, [](const Expression& node) {
    return (node.kind == Expression::Kind::call && node.text != "I") || is_power(node);
  });
}

}  // namespace mlr::detail
