#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <mlr/solver/rows/tile.hpp>

namespace mlr::detail {

/// Up to `tile_rows` rows of a frame, in ascending order.
struct RowBlock {
  std::size_t first = 0;
  std::size_t count = 0;
  const std::size_t* indices = nullptr;  ///< Null if the rows are consecutive.

  std::size_t operator[](std::size_t i) const {
    return indices != nullptr ? indices[i] : first + i;
  }
};

using RowIndices = std::array<std::size_t, tile_rows>;

/// Some of a frame's rows, at two bits a row: a bitmap and the count of rows before each word.
class RowSet {
 public:
  /// One bit for each row of the frame. Different segments lie in different words.
  using Bitmap = std::vector<std::uint64_t>;

  /// Every row, which takes no memory.
  explicit RowSet(std::size_t frame_rows = 0) : frame_rows_(frame_rows), size_(frame_rows) {}

  /// The rows whose bit is set. No bit from `frame_rows` on may be.
  RowSet(std::size_t frame_rows, Bitmap bits);

  std::size_t size() const { return size_; }
  std::size_t frame_rows() const { return frame_rows_; }
  bool is_all() const { return size_ == frame_rows_; }
  bool contains(std::size_t row) const {
    return is_all() || (bits_[row / 64] >> row % 64 & 1) != 0;
  }

  Bitmap bitmap() const;

  static void remove(Bitmap& bits, std::size_t row) {
    bits[row / 64] &= ~(std::uint64_t{1} << row % 64);
  }

  /// The frame's index of the `i`th row of the set.
  std::size_t operator[](std::size_t i) const {
    std::size_t row = i;
    if (!is_all()) write_rows(i, 1, &row);
    return row;
  }

  std::vector<std::size_t> to_vector() const;

  /// `count` rows of the set from its `first`. The result may point into `indices`.
  RowBlock block(std::size_t first, std::size_t count, RowIndices& indices) const {
    if (is_all() || count == 0) return {first, count};
    write_rows(first, count, indices.data());
    const bool consecutive = indices[count - 1] - indices[0] == count - 1;
    return {indices[0], count, consecutive ? nullptr : indices.data()};
  }

  /// A segment is `tile_rows` consecutive rows of the frame, whether or not they are in the set.
  std::size_t segment_count() const { return (frame_rows_ + tile_rows - 1) / tile_rows; }

  /// The rows of the set in segment `index`. The result may point into `indices`.
  RowBlock get_segment(std::size_t index, RowIndices& indices) const;

 private:
  static_assert(tile_rows % 64 == 0);

  /// Writes the frame's indices of `count` rows of the set, from its `first`.
  void write_rows(std::size_t first, std::size_t count, std::size_t* rows) const;

  std::size_t frame_rows_ = 0;
  std::size_t size_ = 0;
  Bitmap bits_;
  std::vector<std::size_t> ranks_;  ///< The count of set bits before each word, and then in all.
};

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/design/impl/row_set.ipp>
#endif
