#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/code_table.hpp>
#include <mlr/core/level_code.hpp>
#include <mlr/core/prefetch.hpp>
#include <mlr/core/text.hpp>
#include <mlr/csv/cells.hpp>
#include <mlr/csv/errors.hpp>
#include <mlr/csv/numbers.hpp>
#include <mlr/csv/numeric_labels.hpp>
#include <mlr/csv/unicode_normalization.hpp>
#include <mlr/data/label_set.hpp>

namespace mlr::detail::csv {

/// A normalised form of a label, as a view of `key`. It ignores the case of Latin-1
/// letters, the composition of accents, full-width forms, no-break spaces, spaces around the label
/// and a final full stop.
inline std::string_view fold_label(std::string_view text, std::string& key,
                                   bool is_composed = false) {
  std::string_view label = text;
  key.resize(label.size());
  std::size_t size = 0;
  while (!label.empty()) {
    char c = label[0];
    std::size_t length = 1;
    if (!is_ascii(c)) {
      if (!is_composed && starts_with_combining(label))
        return fold_label(compose_text(text), key, true);
      if (const std::string_view space = match_space(label); !space.empty()) {
        c = ' ';
        length = space.size();
      } else if (label.starts_with("\xEF\xBC") || label.starts_with("\xEF\xBD")) {
        c = static_cast<char>((label[2] & 0x3F) + (label[1] == '\xBC' ? 0x20 : 0x60));
        length = 3;
      } else if (size > 0 && key[size - 1] == '\xC3' && c != '\x97' && c != '\x9F') {
        c = static_cast<char>(c | 0x20);  // The multiplication sign and sharp s are not capitals.
      }
    }
    key[size++] = to_lower(c);
    label.remove_prefix(length);
  }
  std::string_view folded = trim_blanks({key.data(), size});
  if (folded.size() > 1 && folded.ends_with('.')) folded.remove_suffix(1);
  return folded;
}

/// The distinct labels of a column, with the lines and counts that `find_doubt` needs.
class Labels {
 public:
  const LabelSet& set() const { return set_; }

  LevelCode find_or_add(std::string_view label, std::size_t line) {
    const LevelCode code = set_.find_or_add(label);
    if (set_.size() > lines_.size()) lines_.push_back(line);
    return code;
  }

  /// Counts the cells that have these codes.
  void count(std::span<const LevelCode> codes) {
    cell_counts_.resize(set_.size());
    for (const LevelCode code : codes) {
      if (code != missing_code) ++cell_counts_[static_cast<std::size_t>(code)];
    }
  }

  /// Why the labels may be invalid numbers or dates, or have near duplicates; else empty.
  MLR_COLD std::string find_doubt() {
    if (near_duplicate_message_.empty())
      near_duplicate_message_ = find_near_duplicate(numeric_.size());
    numeric_.add_new(set_);
    const std::optional<std::size_t> number = numeric_.find_invalid_number(cell_counts_);
    const std::optional<std::size_t> code =
        number ? number : numeric_.find_invalid_date(cell_counts_);
    if (!code) return near_duplicate_message_;
    return concat({describe(*code),
                   number ? " is not a plain number" : " is not a valid date such as 2024-01-31",
                   "; correct it, or list it in CsvOptions::missing"});
  }

 private:
  std::string describe(std::size_t code) const { return describe_cell(set_[code], lines_[code]); }

  /// Describes a label, from `first` on, that is an earlier one in another spelling; else empty.
  MLR_NOINLINE std::string find_near_duplicate(std::size_t first) {
    std::string key;
    std::string other_key;
    std::vector<std::uint32_t> hashes(set_.size() - first);
    for (std::size_t i = 0; i < hashes.size(); ++i) {
      hashes[i] = hash_text(fold_label(set_[first + i], key));
    }
    folded_labels_.reserve(set_.size());
    for (std::size_t i = 0; i < hashes.size(); ++i) {
      if (i + prefetch_steps < hashes.size())
        folded_labels_.prefetch_slot(hashes[i + prefetch_steps]);
      const std::size_t added = first + i;
      const auto earlier = static_cast<std::size_t>(folded_labels_.find_or_add(
          hashes[i], static_cast<LevelCode>(added), [&](LevelCode other) {
            return fold_label(set_[static_cast<std::size_t>(other)], other_key) ==
                   fold_label(set_[added], key);
          }));
      if (earlier == added) continue;
      const bool is_equivalent = compose_text(set_[added]) == compose_text(set_[earlier]);
      return concat({describe(added), " differs from ", describe(earlier), " only in ",
                     is_equivalent ? "its Unicode normalisation (composed or decomposed accents)"
                                   : "letter case, spacing or a full stop",
                     "; spell them alike"});
    }
    return "";
  }

  LabelSet set_;
  std::vector<std::size_t> lines_;  // The first line of each label.
  std::vector<std::size_t> cell_counts_;
  NumericLabels numeric_;  // Of the labels that `find_doubt` has examined.
  CodeTable folded_labels_;
  std::string near_duplicate_message_;
};

}  // namespace mlr::detail::csv
