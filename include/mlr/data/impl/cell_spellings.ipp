#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/cell_spellings.hpp>
#include <mlr/data/cell_text.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL std::string_view CellSpellings::search(std::size_t row) const {
  const auto found = std::ranges::lower_bound(entries_, row, {}, &Entry::row);
  if (found == entries_.end() || found->row != row) return {};
  return text(static_cast<std::size_t>(found - entries_.begin()));
}

MLR_NOINLINE MLR_DECL void CellSpellings::add(std::size_t row, std::string_view spelling) {
  assert(!spelling.empty() && (empty() || row > entries_.back().row));
  append_text(characters_, spelling);
  entries_.push_back({row, characters_.size()});
}

MLR_NOINLINE MLR_DECL void CellSpellings::add_integer(std::size_t row, bool negative,
                                                      std::uint64_t magnitude) {
  NumberBuffer digits;
  add(row, {digits.data(), write_integer(digits.data(), negative, magnitude)});
}

MLR_NOINLINE MLR_DECL void CellSpellings::append(const CellSpellings& other,
                                                 std::size_t first_row) {
  for (std::size_t i = 0; i < other.size(); ++i) add(first_row + other.row(i), other.text(i));
}

MLR_NOINLINE MLR_DECL CellSpellings CellSpellings::take(std::span<const std::size_t> rows) const {
  CellSpellings taken;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (const std::string_view spelling = find(rows[i]); !spelling.empty()) taken.add(i, spelling);
  }
  return taken;
}

MLR_NOINLINE MLR_DECL void CellSpellings::add_time(std::size_t row, double time) {
  std::array<char, 350> digits;  // Enough for any double in fixed notation.
  char* const first = digits.data();
  add(row,
      {first, std::to_chars(first, first + digits.size(), time, std::chars_format::fixed).ptr});
}

}  // namespace mlr::detail
