#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <mlr/core/access.hpp>
#include <mlr/core/config.hpp>
#include <mlr/online/streams/streaming_lm.hpp>

namespace mlr {
namespace detail {

/// `frame` as a stream with this schema must read it; see Schema::ignores_spellings.
template <Scalar T>
BasicDataFrame<T> conform_spellings(const Schema& schema, BasicDataFrame<T> frame) {
  if (!schema.ignores_spellings) return frame;
  std::vector<BasicColumn<T>> columns = frame.columns();
  for (BasicColumn<T>& column : columns) column = Access::with_shared_spellings(column, nullptr);
  return {frame.names(), std::move(columns)};
}

template <Scalar T>
void add_frame(StreamAccumulator<T>& accumulator, const BasicDataFrame<T>& frame) {
  const Schema& schema = accumulator.data().schema;
  if (schema.ignores_spellings) return accumulator.add({conform_spellings(schema, frame)});
  accumulator.add({frame});
}

template <Scalar T>
StreamData<T> copy_stream_data(const BasicStreamState<T>& state) {
  const StreamData<T>* const data = Access::stream_data(state);
  return data != nullptr ? *data : StreamData<T>();
}

template <Scalar T>
BasicStreamState<T> make_stream_state(StreamData<T> data) {
  return Access::make<BasicStreamState<T>>(std::make_shared<const StreamData<T>>(std::move(data)));
}

}  // namespace detail

template <Scalar T>
BasicStreamingLm<T>::BasicStreamingLm(BasicFormula<T> formula, LmOptions options,
                                      const State& state)
    : accumulator_(std::move(formula), std::move(options), detail::copy_stream_data(state)) {
  if (!detail::is_robust(accumulator_.options())) return;
  throw FitError(
      "robust and clustered errors need a second pass over the rows, which a stream does not "
      "keep; use lm or lm_csv");
}

template <Scalar T>
BasicStreamingLm<T>::BasicStreamingLm(const BasicStreamingLm& other)
    : accumulator_(other.accumulator()), buffer_(other.buffer_) {}

template <Scalar T>
BasicStreamingLm<T>::BasicStreamingLm(BasicStreamingLm&& other) noexcept = default;

template <Scalar T>
BasicStreamingLm<T>& BasicStreamingLm<T>::operator=(const BasicStreamingLm& other) {
  *this = BasicStreamingLm(other);
  return *this;
}

template <Scalar T>
BasicStreamingLm<T>& BasicStreamingLm<T>::operator=(BasicStreamingLm&& other) noexcept = default;

template <Scalar T>
BasicStreamingLm<T>::~BasicStreamingLm() = default;

template <Scalar T>
BasicStreamingLm<T>& BasicStreamingLm<T>::add(const BasicDataFrame<T>& frame) {
  move_guard_.check("stream");
  if (frame.rows() == 0) return *this;
  flush_and_reset();
  detail::add_frame(accumulator_, frame);
  return *this;
}

template <Scalar T>
BasicStreamingLm<T>& BasicStreamingLm<T>::add_row(std::span<const BasicCell<T>> row) {
  move_guard_.check("stream");
  if (row.empty()) throw DataError("a row needs at least one cell");
  const bool matches_buffer = buffer_.matches(row);
  if (!matches_buffer || buffer_.is_full()) flush();
  if (matches_buffer && validator_ && validator_->is_valid(row)) {
    buffer_.push(row);
  } else {
    validate_and_buffer(row, matches_buffer);
  }
  return *this;
}

template <Scalar T>
BasicStreamingLm<T>& BasicStreamingLm<T>::merge(const BasicStreamingLm& other) {
  if (formula().to_string() != other.formula().to_string()) {
    throw FitError(detail::concat(
        {"streams of different formulas cannot be merged: ", detail::quote_text(formula().text()),
         " and ", detail::quote_text(other.formula().text())}));
  }
  if (options().weights != other.options().weights || options().subset != other.options().subset) {
    throw FitError("streams with different weights or subsets cannot be merged");
  }
  flush_and_reset();
  accumulator_.merge(*detail::Access::stream_data(other.state()));
  return *this;
}

template <Scalar T>
BasicLinearFit<T> BasicStreamingLm<T>::fit() const {
  const auto statistics = buffer_.rows() == 0 ? accumulator().compute_statistics()
                                              : copy_flushed().compute_statistics();
  return detail::solve_statistics(statistics);
}

template <Scalar T>
BasicStreamState<T> BasicStreamingLm<T>::state() const {
  return detail::make_stream_state(buffer_.rows() == 0 ? accumulator().data()
                                                       : copy_flushed().data());
}

template <Scalar T>
detail::StreamAccumulator<T> BasicStreamingLm<T>::copy_flushed() const {
  detail::StreamAccumulator<T> copy = accumulator();
  detail::add_frame(copy, buffer_.to_frame());
  return copy;
}

template <Scalar T>
void BasicStreamingLm<T>::flush() {
  if (buffer_.rows() > 0) detail::add_frame(accumulator_, buffer_.to_frame());
  buffer_.clear();
}

template <Scalar T>
void BasicStreamingLm<T>::flush_and_reset() {
  flush();
  buffer_ = {};
}

template <Scalar T>
void BasicStreamingLm<T>::validate_and_buffer(std::span<const BasicCell<T>> row,
                                              bool matches_buffer) {
  // Enough rows to amortize the cost of a batch, and few enough to stay in the cache.
  constexpr std::size_t buffered_cells = 1 << 16;
  constexpr std::size_t min_capacity = 1000;
  constexpr std::size_t max_capacity = 4000;
  const BasicDataFrame<T> frame =
      detail::conform_spellings(accumulator_.data().schema, detail::RowBuffer<T>::make_frame(row));
  accumulator_.validate_batch({frame, rows()}, [&](detail::OpenDesign<T>& design,
                                                   const detail::Schema& schema) {
    auto validator = std::make_unique<detail::RowValidator<T>>(std::move(design.learned), frame);
    if (matches_buffer) {
      buffer_.push(row);
    } else {
      detail::RowBuffer<T> buffer(
          row, schema.columns,
          std::clamp(buffered_cells / schema.columns.size(), min_capacity, max_capacity));
      buffer.push(row);
      buffer_ = std::move(buffer);
    }
    validator_ = std::move(validator);
  });
}

MLR_INSTANTIATE(STREAMS, class BasicStreamingLm<double>);

}  // namespace mlr
