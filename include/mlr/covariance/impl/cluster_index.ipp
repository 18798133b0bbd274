#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <mlr/core/error.hpp>
#include <mlr/core/text.hpp>
#include <mlr/covariance/cluster_index.hpp>
#include <mlr/data/integer_text.hpp>
#include <mlr/data/keys.hpp>

namespace mlr::detail {

MLR_DECL void ClusterEntry::append_key(std::string_view text, bool is_number) {
  std::string stripped;
  if (is_number && has_leading_zeros(text)) {
    padded.append(padded.empty() ? "" : ", ") += text;
    stripped = strip_leading_zeros(text);
    text = stripped;
  }
  const auto size = static_cast<std::uint32_t>(text.size());
  key.append(reinterpret_cast<const char*>(&size), sizeof size) += text;
}

MLR_DECL std::size_t ClusterIndex::find_or_add(const ClusterEntry& entry) {
  const auto [found, is_new] = cluster_of_key_.try_emplace(entry.key, size());
  if (is_new) {
    if ((size() + 1) * width_ > max_cluster_numbers) {
      throw_error<FitError>({size() + 1, " clusters of ", width_,
                             " numbers each exceed max_cluster_numbers (", max_cluster_numbers,
                             "); use larger clusters, or HC1"});
    }
    entries_.push_back(entry);
  }
  ClusterEntry& known = entries_[found->second];
  if (known.padded != entry.padded) {
    throw_two_spellings(name_,
                        known.padded.empty() ? strip_leading_zeros(entry.padded) : known.padded,
                        entry.padded.empty() ? strip_leading_zeros(known.padded) : entry.padded);
  }
  known.last_row = entry.last_row;
  return found->second;
}

}  // namespace mlr::detail
