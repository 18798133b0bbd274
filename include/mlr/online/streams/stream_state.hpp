#pragma once

#include <memory>
#include <utility>

#include <mlr/core/access.hpp>
#include <mlr/core/scalar.hpp>

namespace mlr {
namespace detail {

template <Scalar T>
struct StreamData;

}  // namespace detail

/// An immutable checkpoint of a stream: its levels and sums, but none of its rows. A default or
/// moved-from state is that of a new stream.
template <Scalar T>
class BasicStreamState {
 public:
  BasicStreamState() = default;

 private:
  friend struct detail::Access;

  explicit BasicStreamState(std::shared_ptr<const detail::StreamData<T>> data)
      : data_(std::move(data)) {}

  /// Null for a new stream.
  const detail::StreamData<T>* stream_data() const { return data_.get(); }

  std::shared_ptr<const detail::StreamData<T>> data_;
};

using StreamState = BasicStreamState<double>;

}  // namespace mlr
