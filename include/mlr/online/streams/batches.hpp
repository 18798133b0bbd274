#pragma once

#include <cstddef>

#include <mlr/core/communicator.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/data/data_frame.hpp>

namespace mlr::detail {

template <Scalar T>
struct RowBatch {
  const BasicDataFrame<T>& frame;
  std::size_t row_offset = 0;  ///< The number of rows that this process read before it.
};

template <Scalar T>
using BatchVisitor = FunctionRef<void(const RowBatch<T>&)>;

/// Rows that come one frame at a time, in one process or in several.
template <Scalar T>
class Batches : public Communicator {
 public:
  virtual ~Batches() = default;

  /// Makes one pass over the rows of this process.
  virtual void for_each(BatchVisitor<T> visit) = 0;
};

/// One frame, or none if it is null.
template <Scalar T>
class OneBatch : public Batches<T> {
 public:
  explicit OneBatch(const BasicDataFrame<T>* frame = nullptr, std::size_t row_offset = 0)
      : frame_(frame), row_offset_(row_offset) {}

  void for_each(BatchVisitor<T> visit) override {
    if (frame_ != nullptr) visit({*frame_, row_offset_});
  }

 private:
  const BasicDataFrame<T>* frame_;
  std::size_t row_offset_;
};

}  // namespace mlr::detail
