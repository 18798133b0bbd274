#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/cells.hpp>
#include <mlr/csv/dates.hpp>
#include <mlr/csv/numbers.hpp>

// Classification of one label. csv/numeric_labels.hpp combines those of a column.
namespace mlr::detail::csv {

enum class LabelKind : std::uint8_t {
  text,
  missing,
  number,
  quantity,  ///< Numbers with a short affix or symbols between them: 12 kg, 3.5O, 1Fam, 1:05:00.
  bound,     ///< <0.1, 2+, 3 or more.
  range,     ///< 18-24, (0,10], 1990/91.
  date,
  near_date  ///< An impossible date, or a period such as 1964-01 or 2024Q1.
};

struct LabelShape {
  LabelKind kind = LabelKind::text;
  /// A number that is whole, or the whole number at which a range or an open upper class starts.
  std::optional<int> integer{};
  /// A quantity in lower case, with # for each number and no plural s: "#kg", "#:#:#".
  std::string unit{};
  /// Whether that unit is too short to be a name.
  bool is_symbol = false;
};

MLR_NOINLINE inline bool contains_any(std::string_view text,
                                      std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [text](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

/// A label split into its unsigned numbers and the text around them.
class LabelTokens {
 public:
  explicit LabelTokens(std::string_view label) : label_(label) {
    std::string_view rest = label;
    if (!remove_prefix(rest, minus_sign)) remove_prefix(rest, "-");
    remove_currency(rest);
    for (;; ++count_) {
      const std::string_view gap(rest.begin(), std::ranges::find_if(rest, is_digit));
      gaps_[count_] = trim_blanks(gap);
      rest.remove_prefix(gap.size());
      if (rest.empty() || count_ == numbers_.size()) break;
      numbers_[count_] = remove_number(rest);
    }
    if (!rest.empty()) count_ = 0;  // So many numbers make an identifier.
  }

  MLR_NOINLINE LabelShape classify() const {
    if (count_ == 0 || (count_ == 1 && !has_mark_ && is_letter(label_[0]))) return {};
    if (is_period()) return {LabelKind::near_date};
    const std::optional<int> start = parse_digits(numbers_[0]);
    if (is_range()) return {LabelKind::range, start};
    if (count_ == 1 && contains_any(prefix(), {"<", "\xE2\x89\xA4"})) return {LabelKind::bound};
    if (count_ == 1 && is_lower_bound()) return {LabelKind::bound, start};
    return is_name() ? LabelShape() : describe_quantity();
  }

 private:
  static constexpr std::size_t max_unit_bytes = 10;

  std::string_view prefix() const { return gaps_[0]; }
  std::string_view suffix() const { return gaps_[count_]; }
  std::span<const std::string_view> inner_gaps() const { return {&gaps_[1], count_ - 1}; }

  /// Removes digits, with any decimal marks, thousands separators and exponent among them.
  std::string_view remove_number(std::string_view& text) {
    const std::string_view start = text;
    for (std::string_view rest = text; remove_digits(rest) > 0;) {
      has_mark_ = has_mark_ || text.starts_with('.') || text.starts_with(',');
      text = rest;
      if (const std::string_view space = match_space(rest); !space.empty()) {
        rest.remove_prefix(space.size());
        if (std::string_view group = rest; remove_digits(group) == 3) continue;
        break;
      }
      const bool continues =
          remove_prefix(rest, ".") || remove_prefix(rest, ",") ||
          (has_mark_ && (remove_prefix(rest, "e-") || remove_prefix(rest, "E-")));
      if (!continues) break;
    }
    return start.substr(0, start.size() - text.size());
  }

  /// 1964-01, Q1 2024, 2024-W05, 20240131_1030, Wed 31 Jan 2024. Not Mar-2018, which is a name.
  bool is_period() const {
    if (count_ < 2) return false;
    std::size_t word_count = 0;
    std::string_view word;
    bool has_month = false;
    for (std::string_view rest = label_; !rest.empty();) {
      const std::string_view letters(rest.begin(), std::ranges::find_if_not(rest, is_letter));
      rest.remove_prefix((std::max)(letters.size(), std::size_t{1}));
      if (letters.empty()) continue;
      word = letters;
      ++word_count;
      has_month = has_month || parse_month(word).has_value();
    }
    if (has_month) return std::ranges::any_of(numbers_, is_year);
    if (word_count > 1) return false;
    if (numbers_[0].size() == 8 && is_year(numbers_[0].substr(0, 4)))
      return numbers_[1].size() == 4 || numbers_[1].size() == 6;
    const bool year_first = is_year(numbers_[0]);
    const std::string_view part = numbers_[year_first ? 1 : 0];
    if ((!year_first && !is_year(numbers_[1])) || part.size() > 2) return false;
    if (word_count == 1) return word.size() == 1 && is_one_of(to_lower(word[0]), "hmqstw");
    const int month = parse_digits(part).value_or(0);
    const bool is_next_year = year_first && month == (*parse_digits(numbers_[0]) + 1) % 100;
    return count_ == 2 && month >= 1 && month <= 12 && !is_next_year;
  }

  /// Also true of identifiers such as 10-001 and 1_2, which are labels just as ranges are.
  bool is_range() const {
    // Two parentheses are an accountant's minus sign.
    const bool has_brackets = (label_.starts_with('[') && contains_any(label_, {",", ";"})) ||
                              (label_.starts_with('(') && label_.ends_with(']'));
    if (has_brackets || (count_ == 2 && is_year(numbers_[0]) && gaps_[1] == "/")) return true;
    return std::ranges::any_of(inner_gaps(), [](std::string_view gap) {
      return contains_any(gap, {"-", "\xE2\x80\x93", "to", "<", ">", "~", "_"}) &&
             !gap.starts_with('^');
    });
  }

  bool is_lower_bound() const {
    return contains_any(prefix(), {">", "\xE2\x89\xA5"}) || suffix().starts_with('+') ||
           contains_any(suffix(), {"more", "over", "plus"});
  }

  /// Group 2, 1. No, 2-door, 1st, 1990s, 4x4, or a number within a long text.
  bool is_name() const {
    const auto is_long = [](std::string_view gap) { return gap.size() > max_unit_bytes; };
    if (std::ranges::any_of(gaps_, is_long)) return true;
    if (has_mark_ || std::ranges::count(inner_gaps(), ":") > 0) return false;
    if (std::ranges::any_of(prefix(), [](char c) { return is_letter(c) || !is_ascii(c); }))
      return true;
    const std::string_view end = suffix();
    if (count_ > 1)
      return end.empty() && std::ranges::any_of(gaps_[1], is_letter) && !has_exponent_unit();
    if (end.find_first_of(".-_):") == 0 && std::ranges::any_of(end, is_letter)) return true;
    return end == "st" || end == "nd" || end == "rd" || end == "th" ||
           (is_year(numbers_[0]) && numbers_[0].ends_with('0') && (end == "s" || end == "'s"));
  }

  /// 85 m2, 3 cm3.
  bool has_exponent_unit() const {
    return gaps_[1].ends_with('m') && (numbers_[1] == "2" || numbers_[1] == "3");
  }

  LabelShape describe_quantity() const {
    LabelShape shape{LabelKind::quantity};
    for (std::size_t i = 0; i <= count_; ++i) {
      if (i > 0) append_text(shape.unit, "#");
      append_text(shape.unit, gaps_[i]);
    }
    for (char& c : shape.unit) c = to_lower(c);
    shape.is_symbol =
        std::ranges::none_of(shape.unit, is_letter) ||
        (prefix().empty() && (count_ == 1 ? suffix().size() <= 2 : has_mark_ || gaps_[1] == ":"));
    if (suffix().size() > 2 && shape.unit.ends_with('s')) shape.unit.pop_back();
    return shape;
  }

  std::string_view label_;
  std::array<std::string_view, 8> numbers_{};
  std::array<std::string_view, 9> gaps_{};  // Before each number, and after the last.
  std::size_t count_ = 0;
  bool has_mark_ = false;
};

MLR_INLINE LabelShape classify_label(std::string_view label) {
  if (is_missing_number(label)) return {LabelKind::missing};
  // Most labels are one word, perhaps numbered, and need no parsing.
  const auto is_word_character = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
  if (is_letter(label[0]) && std::ranges::all_of(label, is_word_character)) return {};
  if (const std::optional<DateText> date = parse_date(label))
    return {date->is_valid() ? LabelKind::date : LabelKind::near_date};
  if (NumberText(label).is_number()) return {LabelKind::number, parse_digits(label)};
  return LabelTokens(label).classify();
}

}  // namespace mlr::detail::csv
