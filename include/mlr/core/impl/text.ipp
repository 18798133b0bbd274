#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <charconv>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/core/text.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL void append_text(std::string& out, std::string_view text) { out += text; }

MLR_NOINLINE MLR_DECL void append_item(std::vector<std::string>& items, std::string_view item) {
  items.emplace_back(item);
}

MLR_DECL void TextPart::append_to(std::string& out) const {
  constexpr std::size_t max_quoted_bytes = 120;
  if (text_ == &count_tag) return append_text(out, std::to_string(size_));
  const std::size_t size = size_ & ~quoted_flag;
  if (size == size_) return append_text(out, {text_, size});
  std::size_t end = (std::min)(size, max_quoted_bytes);
  while (end > 0 && end < size && is_continuation(text_[end])) --end;
  append_text(out, "'");
  append_text(out, {text_, end});
  append_text(out, end < size ? "...'" : "'");
}

MLR_DECL std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

MLR_NOINLINE MLR_DECL std::size_t find_index(std::span<const std::string> names,
                                             std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
}

MLR_NOINLINE MLR_DECL std::string concat(std::initializer_list<TextPart> parts) {
  std::string text;
  for (const TextPart& part : parts) part.append_to(text);
  return text;
}

MLR_NOINLINE MLR_DECL std::string quote_text(std::string_view text) {
  return concat({Quoted{text}});
}

MLR_NOINLINE MLR_DECL std::string join(std::span<const std::string> parts,
                                       std::string_view separator) {
  std::string joined;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) append_text(joined, separator);
    append_text(joined, parts[i]);
  }
  return joined;
}

MLR_COLD MLR_DECL std::string join_first_items(std::size_t count, std::size_t max_count,
                                               FunctionRef<std::string(std::size_t)> item) {
  std::string list;
  for (std::size_t i = 0; i < (std::min)(count, max_count); ++i)
    append_text(list, concat({i > 0 ? ", " : "", item(i)}));
  if (count > max_count) append_text(list, ", ...");
  return list;
}

inline constexpr std::size_t max_compared_length = 64;

/// The optimal string alignment distance (restricted Damerau-Levenshtein), ignoring ASCII case: the
/// insertions, deletions, substitutions and adjacent transpositions that turn `a` into `b`.
MLR_COLD inline std::size_t compute_edit_distance(std::string_view a, std::string_view b) {
  assert(b.size() <= max_compared_length);
  std::array<std::size_t, max_compared_length + 1> older{};
  auto previous = older;
  auto current = older;
  for (std::size_t j = 0; j <= b.size(); ++j) current[j] = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older = previous;
    previous = current;
    current[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = to_lower(a[i - 1]) == to_lower(b[j - 1]) ? 0 : 1;
      current[j] = (std::min)({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        current[j] = (std::min)(current[j], older[j - 2] + 1);
      }
    }
  }
  return current[b.size()];
}

MLR_COLD MLR_DECL std::string suggest_name(std::string_view name,
                                           std::span<const std::string> known) {
  constexpr std::size_t max_listed_count = 12;
  const std::string* nearest = nullptr;
  std::size_t min_distance = (name.size() + 2) / 3 + 1;
  for (const std::string& candidate : known) {
    if ((std::max)(name.size(), candidate.size()) > max_compared_length) continue;
    const std::size_t distance = compute_edit_distance(name, candidate);
    if (distance < min_distance && distance < name.size()) {
      min_distance = distance;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return concat({"; did you mean ", Quoted{*nearest}, "?"});
  if (known.empty()) return "";
  const auto choice = [&](std::size_t i) { return quote_text(known[i]); };
  return concat({"; the choices are ", join_first_items(known.size(), max_listed_count, choice)});
}

}  // namespace mlr::detail
