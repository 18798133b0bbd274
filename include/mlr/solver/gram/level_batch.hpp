#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>

#include <mlr/solver/gram/column_map.hpp>
#include <mlr/solver/gram/gram_matrix.hpp>
#include <mlr/solver/gram/recode.hpp>
#include <mlr/solver/kernels/combine.hpp>

namespace mlr::detail {

/// A few levels of a Gram matrix's diagonal block, laid out for kernels: their rows of B and their
/// entries of N^-1, in the notation of Absorption.
template <Scalar Real>
class LevelBatch {
 public:
  using Word = DoubleWord<Real>;

  /// `columns` are outside the block, and `scaling` is theirs. The arguments must outlive this.
  MLR_COLD LevelBatch(const GramMatrix<Real>& raw, const ColumnMap<Real>& columns,
                      const Scaling<Real>& scaling, InstructionSet set)
      : raw_(raw),
        columns_(columns),
        scaling_(scaling),
        set_(set),
        size_(columns.size()),
        stride_(round_up(size_, widest_vector)) {
    indices_.resize(size_);
    for (std::size_t j = 0; j < size_; ++j) {
      indices_[j] = is_copy(columns[j], raw.scaling, scaling.scales[j])
                        ? raw.diagonal().index_outside(columns[j][0].source)
                        : no_index;
    }
    by_level_.assign_zeros(capacity * stride_);
    by_column_.assign_zeros(size_ * capacity);
  }

  std::size_t count() const { return count_; }
  bool is_full() const { return count_ == capacity; }
  std::size_t level(std::size_t i) const { return levels_[i]; }
  void clear() { count_ = 0; }

  /// The level must have a row.
  void add(std::size_t level, std::size_t raw_column) {
    assert(!is_full() && raw_.diagonal().holds(raw_column));
    const SplitPointer<const Real> sums = raw_.level_sums(raw_column);
    const auto with_level = [&](std::size_t source) { return raw_(source, raw_column); };
    for (std::size_t j = 0; j < size_; ++j) {
      Word sum;
      if (const std::size_t index = indices_[j]; index != no_index) {
        sum.hi = sums.hi[index];
        sum.lo = sums.lo[index];
      } else {
        sum = combine_entries(columns_[j], raw_.scaling, scaling_.scales[j], with_level);
      }
      by_level_.set(count_ * stride_ + j, sum);
      by_column_.set(j * capacity + count_, sum);
    }
    inverse_weights_[count_] = Word(1) / with_level(raw_column);
    levels_[count_++] = level;
  }

  /// Subtracts B' N^-1 B from `products`, an upper triangle with padded rows, and writes each
  /// level's row of N^-1 B to its row of `means`.
  MLR_NOINLINE void update_schur_complement(SplitPointer<Real> products, Real* means) {
    results_.assign_zeros(count_ * stride_);
    for (std::size_t i = 0; i < count_; ++i) {
      const Word factor = -inverse_weights_[i];
      const SplitPointer<Real> negated_means = results_.data() + i * stride_;
      dispatch(set_, CombineKernel<Word>{negated_means,
                                         1,
                                         by_level_.data() + i * stride_,
                                         1,
                                         stride_,
                                         stride_,
                                         {&factor.hi, &factor.lo},
                                         0});
      for (std::size_t j = 0; j < size_; ++j) {
        means[levels_[i] * size_ + j] = 0 - negated_means.hi[j];
      }
    }
    for (std::size_t j = 0; j < size_; j += widest_vector) {
      dispatch(set_, CombineKernel<Word>{products + (j * stride_ + j),
                                         (std::min)(widest_vector, size_ - j), results_.data() + j,
                                         count_, stride_, stride_ - j,
                                         by_column_.data() + j * capacity, capacity});
    }
  }

  /// Applies each row of a lower triangle, whose rows are `stride` apart, to each level's sums.
  MLR_NOINLINE void combine(SplitPointer<const Real> weights, std::size_t stride) {
    results_.assign_zeros(size_ * capacity);
    for (std::size_t k = 0; k < size_; ++k) {
      dispatch(set_, CombineKernel<Word>{results_.data() + k * capacity, 1, by_column_.data(),
                                         k + 1, capacity, capacity, weights + k * stride, 0});
    }
  }

  /// The results of `combine`.
  Word combined_sum(std::size_t row, std::size_t i) const { return results_[row * capacity + i]; }

  MLR_NOINLINE Word combined_mean(std::size_t row, std::size_t i) const {
    return combined_sum(row, i) * inverse_weights_[i];
  }

 private:
  static constexpr std::size_t capacity = level_batch_size;
  static constexpr std::size_t no_index = ~std::size_t{0};
  static_assert(capacity % widest_vector == 0);

  const GramMatrix<Real>& raw_;
  const ColumnMap<Real>& columns_;
  const Scaling<Real>& scaling_;
  InstructionSet set_;
  std::size_t size_;
  std::size_t stride_;
  /// The index among a level's sums of each column that is a copy of a raw one.
  Buffer<std::size_t> indices_;
  std::size_t count_ = 0;
  std::array<std::size_t, capacity> levels_{};
  std::array<Word, capacity> inverse_weights_{};
  NumberArray<Word> by_level_;
  NumberArray<Word> by_column_;
  NumberArray<Word> results_;
};

}  // namespace mlr::detail
