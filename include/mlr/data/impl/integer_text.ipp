#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/integer_text.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL std::string strip_leading_zeros(std::string_view text) {
  if (!is_integer_text(text)) return std::string(text);
  const std::size_t first = text.find_first_not_of("-0");
  if (first == std::string_view::npos) return "0";
  return concat({text.front() == '-' ? "-" : "", text.substr(first)});
}

MLR_DECL std::strong_ordering compare_decimals(std::string_view a, std::string_view b) {
  if (a.starts_with('-')) std::swap(a, b);
  for (std::string_view* text : {&a, &b})
    text->remove_prefix((std::min)(text->find_first_not_of("-0"), text->size()));
  const auto integer_digits = [](std::string_view text) {
    return (std::min)(text.find('.'), text.size());
  };
  const std::strong_ordering by_length = integer_digits(a) <=> integer_digits(b);
  return std::is_neq(by_length) ? by_length : a <=> b;
}

}  // namespace mlr::detail
