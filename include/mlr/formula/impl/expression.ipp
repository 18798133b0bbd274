#pragma once

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/tree.hpp>
#include <mlr/formula/expression.hpp>

namespace mlr::detail {

template <>
MLR_DECL Expression copy_without_arguments(const Expression& node) {
  // The binding stops compiling if a member is added.
  const auto& [kind, text, number, arguments, argument_name, position, package] = node;
  return {kind, text, number, {}, argument_name, position, package};
}

MLR_NOINLINE MLR_DECL bool has_dot(const Expression& expression) {
  return has_node(expression, is_dot);
}

}  // namespace mlr::detail
