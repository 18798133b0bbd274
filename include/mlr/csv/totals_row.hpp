#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/text.hpp>

// Detection of a last row of totals, which would otherwise be read as an observation.
namespace mlr::detail::csv {

MLR_NOINLINE inline bool matches_total_label(std::string_view text) {
  if (text.ends_with(':')) text.remove_suffix(1);
  static constexpr std::array<std::string_view, 4> labels = {"total", "totals", "grand total",
                                                             "sum"};
  return std::ranges::any_of(
      labels, [text](std::string_view label) { return equal_ignoring_case(text, label); });
}

/// The same after a filter that is cheap enough for every cell.
inline bool is_total_label(std::string_view text) {
  if (text.size() < 3 || text.size() > 12) return false;
  const char initial = to_lower(text[0]);
  return (initial == 't' || initial == 's' || initial == 'g') && matches_total_label(text);
}

/// The cells that say "Total" or the like in a range of rows.
struct TotalLabelCount {
  std::size_t count = 0;
  bool in_last_row = false;

  /// Extends the range by a non-empty one.
  void append(const TotalLabelCount& later) { *this = {count + later.count, later.in_last_row}; }

  /// Where other rows say it too, it is an ordinary label.
  bool is_totals_row() const { return in_last_row && count == 1; }
};

}  // namespace mlr::detail::csv
