#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/code_table.hpp>
#include <mlr/core/config.hpp>

namespace mlr::detail {

/// Distinct strings in order of insertion. Small sets, the usual case, are searched linearly; large
/// ones get a hash table.
class OrderedSet {
 public:
  std::optional<std::size_t> find(std::string_view key) const;

  /// The index of `key`, which is appended if it is new.
  std::size_t insert(std::string_view key);

  /// Replaces `key` by the empty string (a tombstone), so that the other keys keep their indices.
  void erase(std::string_view key) {
    if (const std::optional<std::size_t> index = find(key)) keys_[*index].clear();
  }

  std::size_t size() const { return keys_.size(); }
  std::vector<std::string> keys() && { return std::move(keys_); }

 private:
  static constexpr std::size_t max_scanned_count = 16;

  std::vector<std::string> keys_;
  CodeTable table_;
  std::size_t hashed_count_ = 0;
};

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/core/impl/ordered_set.ipp>
#endif
