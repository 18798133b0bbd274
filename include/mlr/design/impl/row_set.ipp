#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/indices.hpp>
#include <mlr/design/row_set.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL RowSet::RowSet(std::size_t frame_rows, Bitmap bits)
    : frame_rows_(frame_rows) {
  assert(bits.size() == (frame_rows + 63) / 64);
  for (const std::uint64_t word : bits) size_ += static_cast<std::size_t>(std::popcount(word));
  if (is_all()) return;
  bits_.swap(bits);
  ranks_ = std::vector<std::size_t>(bits_.size() + 1);
  for (std::size_t i = 0; i < bits_.size(); ++i)
    ranks_[i + 1] = ranks_[i] + static_cast<std::size_t>(std::popcount(bits_[i]));
}

MLR_NOINLINE MLR_DECL RowSet::Bitmap RowSet::bitmap() const {
  if (!is_all()) return bits_;
  Bitmap bits((frame_rows_ + 63) / 64, ~std::uint64_t{0});
  if (frame_rows_ % 64 != 0) bits.back() >>= 64 - frame_rows_ % 64;
  return bits;
}

MLR_DECL std::vector<std::size_t> RowSet::to_vector() const {
  if (is_all()) return make_indices(size_);
  std::vector<std::size_t> rows(size_);
  if (size_ > 0) write_rows(0, size_, rows.data());
  return rows;
}

MLR_NOINLINE MLR_DECL RowBlock RowSet::get_segment(std::size_t index, RowIndices& indices) const {
  const std::size_t first = index * tile_rows;
  const std::size_t end = (std::min)(first + tile_rows, frame_rows_);
  const std::size_t count = is_all() ? end - first : ranks_[(end + 63) / 64] - ranks_[first / 64];
  if (count == end - first || count == 0) return {first, count};
  return block(ranks_[first / 64], count, indices);
}

MLR_NOINLINE MLR_DECL void RowSet::write_rows(std::size_t first, std::size_t count,
                                              std::size_t* rows) const {
  assert(count > 0 && first + count <= size_);
  auto word =
      static_cast<std::size_t>(std::ranges::upper_bound(ranks_, first) - ranks_.begin() - 1);
  std::uint64_t bits = bits_[word];
  for (std::size_t rank = ranks_[word]; rank < first; ++rank) bits &= bits - 1;
  for (std::size_t i = 0; i < count; ++i, bits &= bits - 1) {
    while (bits == 0) bits = bits_[++word];
    rows[i] = 64 * word + static_cast<std::size_t>(std::countr_zero(bits));
  }
}

}  // namespace mlr::detail
