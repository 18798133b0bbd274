#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>

#include <mlr/core/matrix.hpp>
#include <mlr/solver/gram/column_map.hpp>
#include <mlr/solver/numbers/buffer.hpp>
#include <mlr/solver/rows/tile.hpp>

namespace mlr::detail {

/// Numbers in the caller's memory, at any strides.
template <Scalar T>
struct StridedView {
  const T* data = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  Index row_step = 1;
  Index column_step = 0;

  const T* at(std::size_t row, std::size_t column) const {
    return data + to_index(row) * row_step + to_index(column) * column_step;
  }
};

template <Scalar T>
struct ConstantColumn {
  std::size_t column = 0;
  T value = 0;  ///< 0 if there is no such column.

  std::optional<std::size_t> index() const {
    return value != 0 ? std::optional(column) : std::nullopt;
  }
  std::optional<std::size_t> ones() const { return value == 1 ? index() : std::nullopt; }
};

/// The first column that has one non-zero value in every row of non-zero weight.
template <Scalar T>
MLR_INLINE ConstantColumn<T> find_constant(const StridedView<T>& x, const StridedView<T>& weights) {
  const auto is_used = [&](std::size_t row) { return !weights.data || *weights.at(row, 0) != 0; };
  std::size_t first = 0;
  while (first < x.rows && !is_used(first)) ++first;
  for (std::size_t j = 0; j < x.columns && first < x.rows; ++j) {
    const T* const column = x.at(first, j);
    if (*column == 0) continue;
    // memcmp of the column with itself, offset by one row, is faster than a loop.
    if (x.row_step == 1 && std::memcmp(column, column + 1, (x.rows - first - 1) * sizeof(T)) == 0) {
      return {j, *column};
    }
    std::size_t row = first;
    while (row < x.rows && (*x.at(row, j) == *column || !is_used(row))) ++row;
    if (row == x.rows) return {j, *column};
  }
  return {};
}

/// The rows of a matrix X, its responses and perhaps weights, as a RowSource. A fixed `Size`
/// counts X and its one response.
template <Scalar T, std::size_t Size = dynamic_size>
class MatrixRows final : public RowSource<Working<T>> {
 public:
  using Real = Working<T>;

  class Reader final : public TileReader<Real> {
   public:
    /// `source` must outlive the reads.
    void bind(const MatrixRows& source) {
      source_ = &source;
      columns_.resize(source.layout_.dense + 1);
      // A short stride lets the copies of a small matrix fit the inline storage.
      stride_ = (std::min)(source.rows(), tile_rows) + widest_vector;
      if (!is_contiguous(source.x_) || !is_contiguous(source.y_) ||
          !is_contiguous(source.weights_)) {
        copies_.resize((source.layout_.dense + 1) * stride_);
      }
    }

    MLR_INLINE Tile<Real> read(std::size_t first, std::size_t count) override {
      const MatrixRows& source = *source_;
      assert(count <= tile_rows && first + count <= source.rows());
      const std::size_t dense = Size == dynamic_size ? source.layout_.dense : Size;
      const std::size_t predictors = Size == dynamic_size ? source.x_.columns : Size - 1;
      set_pointers(source.x_, first, count, {0, predictors});
      set_pointers(source.y_, first, count, {predictors, dense - predictors});
      set_pointers(source.weights_, first, count, {dense, 1});
      return {count, {columns_.data(), dense}, {}, columns_[dense]};
    }

   private:
    static bool is_contiguous(const StridedView<T>& view) {
      return view.data == nullptr || (std::same_as<T, Real> && view.row_step == 1);
    }

    /// Points the tile columns `slots` to those of `view`, or to copies of them.
    MLR_INLINE void set_pointers(const StridedView<T>& view, std::size_t first, std::size_t count,
                                 ColumnRange slots) {
      const Real** const out = columns_.data() + slots.first;
      if (view.data == nullptr) {
        std::fill_n(out, slots.count, nullptr);
      } else if (!is_contiguous(view)) {
        copy_columns(view, first, count, slots);
      } else if constexpr (std::same_as<T, Real>) {
        const Real* const column = view.data + first;
        const Index step = view.column_step;
        for_range<Size != dynamic_size>(0, slots.count, [&](std::size_t j) MLR_INLINE_LAMBDA {
          out[j] = column + to_index(j) * step;
        });
      }
    }

    MLR_NOINLINE void copy_columns(const StridedView<T>& view, std::size_t first, std::size_t count,
                                   ColumnRange slots) {
      for (std::size_t j = 0; j < slots.count; ++j) {
        const std::size_t slot = slots.first + j;
        columns_[slot] =
            copy_column(view.at(first, j), view.row_step, count, copies_.data() + slot * stride_);
      }
    }

    static const Real* copy_column(const T* from, Index step, std::size_t count, Real* to) {
      // Groups of a fixed length become vector instructions even at -O2.
      constexpr std::size_t group = 4;
      const auto copy_groups = [&](Index stride) MLR_INLINE_LAMBDA {
        for (std::size_t i = 0; i + group <= count; i += group) {
          std::array<Real, group> values;
          MLR_UNROLL
          for (std::size_t k = 0; k < group; ++k) values[k] = from[to_index(i + k) * stride];
          std::memcpy(to + i, values.data(), sizeof values);
        }
      };
      step == 1 ? copy_groups(1) : copy_groups(step);
      for (std::size_t i = count - count % group; i < count; ++i) to[i] = from[to_index(i) * step];
      return to;
    }

    const MatrixRows* source_ = nullptr;
    std::size_t stride_ = 0;
    Buffer<const Real*, Size == dynamic_size ? dynamic_size : Size + 1> columns_;
    Buffer<Real, Size == dynamic_size ? dynamic_size : (Size + 1) * (tile_rows + widest_vector)>
        copies_;
  };

  /// A `y` without data reads as ones. The views must have equally many rows. `ones` is a column of
  /// `x` that is all ones.
  MatrixRows(StridedView<T> x, StridedView<T> y, StridedView<T> weights,
             std::optional<std::size_t> ones = {})
      : x_(x), y_(y), weights_(weights) {
    assert(Size == dynamic_size || (x.columns + 1 == Size && y.columns == 1));
    layout_.constant = ones;
    layout_.dense = x.columns + y.columns;
    layout_.weighted = weights.data != nullptr;
  }

  std::size_t rows() const override { return x_.rows; }
  const TileLayout& layout() const override { return layout_; }

  std::unique_ptr<TileReader<Real>> make_reader() const override {
    auto reader = std::make_unique<Reader>();
    reader->bind(*this);
    return reader;
  }

 private:
  StridedView<T> x_;
  StridedView<T> y_;
  StridedView<T> weights_;
  TileLayout layout_;
};

}  // namespace mlr::detail
