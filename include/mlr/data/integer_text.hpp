#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <string>
#include <string_view>

#include <mlr/core/config.hpp>
#include <mlr/core/text.hpp>

// Integers of any length, held as their text.
namespace mlr::detail {

/// Whether `text` is digits, after a minus sign or none.
constexpr bool is_integer_text(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && std::ranges::all_of(text, [](char c) { return is_digit(c); });
}

/// Whether `text` is an integer such as 01067 or -007.
constexpr bool has_leading_zeros(std::string_view text) {
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  return text.size() > first + 1 && text[first] == '0' && is_integer_text(text);
}

/// An integer without leading zeros, and zero without a sign. Other text is unchanged.
std::string strip_leading_zeros(std::string_view text);

/// The order of two non-zero decimals of the same sign. They may have leading zeros.
std::strong_ordering compare_decimals(std::string_view a, std::string_view b);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/data/impl/integer_text.ipp>
#endif
