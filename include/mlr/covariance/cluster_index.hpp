#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/serializer.hpp>

namespace mlr {

/// The maximum count of numbers kept for all clusters together, when their rows come in batches.
inline constexpr std::size_t max_cluster_numbers = 500'000'000;

namespace detail {

/// A cluster, identified by text that is the same in every batch and process.
struct ClusterEntry {
  std::string key{};     ///< The length and the text of each part, without leading zeros.
  std::string padded{};  ///< The parts that have leading zeros, as they are spelled.
  std::size_t last_row = 0;

  /// Appends the `get_key_text` of one key column.
  void append_key(std::string_view text, bool is_number);

  friend void serialize(Serializer& archive, ClusterEntry& entry) {
    archive(entry.key, entry.padded, entry.last_row);
  }
};

/// Numbers the clusters of many batches in order of first appearance.
class ClusterIndex {
 public:
  ClusterIndex() = default;

  /// `name` is that of the key, for messages. The caller keeps `width` numbers for each cluster.
  ClusterIndex(std::string name, std::size_t width) : name_(std::move(name)), width_(width) {}

  std::size_t size() const { return entries_.size(); }
  const ClusterEntry& operator[](std::size_t cluster) const { return entries_[cluster]; }

  /// Also updates the cluster's last row. Throws DataError if one integer has two spellings, and
  /// FitError past `max_cluster_numbers`.
  std::size_t find_or_add(const ClusterEntry& entry);

  /// The receiver can only list the entries.
  friend void serialize(Serializer& archive, ClusterIndex& index) { archive(index.entries_); }

 private:
  std::string name_;
  std::size_t width_ = 0;
  std::vector<ClusterEntry> entries_;
  std::unordered_map<std::string, std::size_t> cluster_of_key_;
};

}  // namespace detail
}  // namespace mlr

#if !defined(MLR_COMPILED)
#include <mlr/covariance/impl/cluster_index.ipp>
#endif
