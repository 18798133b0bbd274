#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include <mlr/core/function_ref.hpp>
#include <mlr/core/matrix.hpp>
#include <mlr/solver/kernels/combine.hpp>
#include <mlr/solver/kernels/cross.hpp>
#include <mlr/solver/numbers/buffer.hpp>

// Every meat is a sum of outer products u u' of summed scores. It is accumulated over raw columns
// in double-words, and whitened once at the end.
namespace mlr::detail {

template <Scalar Real>
using SymmetricEntries =
    std::type_identity_t<FunctionRef<DoubleWord<Real>(std::size_t, std::size_t)>>;

/// B G B' in double-words. B is `whitening`, `rank` by `size` and row-major, and G is the symmetric
/// matrix with entries `products(i, j)`.
template <Scalar Real>
Matrix<Real> whiten(SymmetricEntries<Real> products, std::size_t size,
                    const NumberArray<Real>& whitening, std::size_t rank, InstructionSet set) {
  using Words = NumberArray<DoubleWord<Real>>;
  Words factors;
  factors.assign_zeros(rank * size);
  std::copy_n(whitening.data().hi, rank * size, factors.data().hi);
  const std::size_t stride = round_up(size, widest_vector);
  Words source;
  Words target;
  source.assign_zeros(size * stride);
  const auto multiply_by_factors = [&](std::size_t columns) {
    target.assign_zeros(rank * stride);
    dispatch(set, CombineKernel<DoubleWord<Real>>{target.data(), rank, source.data(), size, stride,
                                                  round_up(columns, widest_vector), factors.data(),
                                                  size});
  };
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) source.set(i * stride + j, products(i, j));
  }
  multiply_by_factors(size);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < rank; ++j) source.set(i * stride + j, target[j * stride + i]);
  }
  multiply_by_factors(rank);
  Matrix<Real> meat(to_index(rank), to_index(rank));
  for (std::size_t i = 0; i < rank; ++i) {
    for (std::size_t j = 0; j < rank; ++j)
      meat(to_index(i), to_index(j)) = target[i * stride + j].hi;
  }
  return meat;
}

/// Sums u u' over vectors u of `size` entries, which it buffers into tiles.
template <Scalar Real>
class ScoreProducts {
 public:
  ScoreProducts(std::size_t size, InstructionSet set) : size_(size), set_(set) {
    tile_.assign_zeros(round_up(size, block_side) * tile_stride);
    norms_.resize(round_up(size, block_side));
    sums_.assign_zeros(block_storage(size));
  }

  void add(const Real* row) {
    for (std::size_t j = 0; j < size_; ++j) tile_.set(j * tile_stride + rows_, row[j]);
    if (++rows_ == tile_rows) flush();
  }

  /// The sum of the products of columns i and j. Call `flush` first.
  DoubleWord<Real> operator()(std::size_t i, std::size_t j) const {
    const DoubleWord<Real> sum = sums_[block_position((std::min)(i, j), (std::max)(i, j))];
    return {sum.hi, sum.lo};
  }

  void flush() {
    const std::size_t padded = round_up(rows_, widest_vector);
    for (std::size_t j = 0; j < size_; ++j) {
      std::fill_n(tile_.data().hi + j * tile_stride + rows_, padded - rows_, Real{0});
    }
    dispatch(set_, CrossKernel<DoubleWord<Real>>{
                       tile_.data().hi, padded, size_, 0, sums_.data(), norms_.data(), {}});
    rows_ = 0;
  }

 private:
  std::size_t size_;
  InstructionSet set_;
  std::size_t rows_ = 0;
  NumberArray<Real> tile_;
  Buffer<Real> norms_;
  NumberArray<DoubleWord<Real>> sums_;
};

}  // namespace mlr::detail
