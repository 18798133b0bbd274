#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/code_table.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/level_code.hpp>

namespace mlr::detail {

/// Distinct labels, with codes in order of first appearance.
class LabelSet {
 public:
  LabelSet();

  std::size_t size() const { return starts_.size() - 1; }

  std::string_view operator[](std::size_t code) const {
    return {characters_.data() + starts_[code], starts_[code + 1] - starts_[code]};
  }

  /// Whether a search is likely to be fast without `prefetch_label`.
  bool fits_in_cache() const { return size() <= 32768; }

  /// Prefetches the slot of a label that will soon be searched for.
  MLR_INLINE void prefetch_label(std::string_view label) const {
    table_.prefetch_slot(hash_text(label));
  }

  /// The label's code, or `missing_code`.
  LevelCode find(std::string_view label) const {
    return table_.find(hash_text(label), [&](LevelCode code) { return has_label(code, label); });
  }

  /// Throws DataError if the code would overflow `LevelCode`.
  LevelCode find_or_add(std::string_view label);

  /// False if the label was there already.
  bool add(std::string_view label) {
    const std::size_t before = size();
    find_or_add(label);
    return size() > before;
  }

  /// The labels that `codes` use, sorted; `codes` are renumbered to match.
  std::vector<std::string> make_sorted_levels(std::span<LevelCode> codes) const;

 private:
  bool has_label(LevelCode code, std::string_view label) const {
    return (*this)[static_cast<std::size_t>(code)] == label;
  }

  std::string characters_;
  std::vector<std::size_t> starts_;  ///< Of each label in `characters_`, and then its size.
  CodeTable table_;
};

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/data/impl/label_set.ipp>
#endif
