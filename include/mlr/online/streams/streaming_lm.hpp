#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>

#include <mlr/core/moved_from.hpp>
#include <mlr/model/linear_fit.hpp>
#include <mlr/online/streams/cell.hpp>
#include <mlr/online/streams/row_buffer.hpp>
#include <mlr/online/streams/row_validator.hpp>
#include <mlr/online/streams/stream_accumulator.hpp>
#include <mlr/online/streams/stream_state.hpp>

namespace mlr {

/// Fits rows as they arrive, in memory that does not grow with their number. The result is that of
/// `lm` on all of them. A call that throws leaves the stream as it was.
template <Scalar T>
class BasicStreamingLm {
 public:
  using State = BasicStreamState<T>;

  /// `state` resumes the stream that it was taken from. Throws FormulaError if `formula` has no
  /// response; FitError if `options` ask for robust errors or for a `method` other than automatic;
  /// DataError if `state` is of another formula, weights or subset.
  explicit BasicStreamingLm(BasicFormula<T> formula, LmOptions options = {},
                            const State& state = {});

  BasicStreamingLm(const BasicStreamingLm& other);
  BasicStreamingLm(BasicStreamingLm&& other) noexcept;
  BasicStreamingLm& operator=(const BasicStreamingLm& other);
  BasicStreamingLm& operator=(BasicStreamingLm&& other) noexcept;
  ~BasicStreamingLm();

  const BasicFormula<T>& formula() const { return accumulator().formula(); }
  const LmOptions& options() const { return accumulator().options(); }

  /// The number of rows added, whether or not they are fitted.
  std::size_t rows() const { return accumulator().data().sums.rows_read + buffer_.rows(); }

  /// Adds every row of `frame`, whose columns are found by name. Throws DataError for an invalid
  /// value or a column whose type has changed, FormulaError for an absent column, and FitError if a
  /// transform must learn from all rows.
  BasicStreamingLm& add(const BasicDataFrame<T>& frame);

  /// Adds one row of at least one cell, and throws as `add` does. It is fastest if the cells are in
  /// the same order in every row.
  BasicStreamingLm& add_row(std::span<const BasicCell<T>> row);
  BasicStreamingLm& add_row(std::initializer_list<BasicCell<T>> row) {
    return add_row(std::span(row.begin(), row.size()));
  }

  /// Adds the rows of `other`. Throws FitError unless it has the same formula, weights and subset,
  /// and DataError if a column has another type or time unit there.
  BasicStreamingLm& merge(const BasicStreamingLm& other);

  /// The fit of the rows so far; more may be added afterwards. Throws DataError if no row is fitted
  /// or a factor has one level, and FitError if fewer than six digits would be correct.
  BasicLinearFit<T> fit() const;

  /// A checkpoint, for the constructor.
  State state() const;

 private:
  const detail::StreamAccumulator<T>& accumulator() const {
    move_guard_.check("stream");
    return accumulator_;
  }

  /// A copy of the accumulator that includes the buffered rows.
  detail::StreamAccumulator<T> copy_flushed() const;
  void flush();
  /// Also discards the buffer's column types, which are guesses where every cell was missing.
  void flush_and_reset();
  void validate_and_buffer(std::span<const BasicCell<T>> row, bool matches_buffer);

  detail::MoveGuard<> move_guard_;
  detail::StreamAccumulator<T> accumulator_;
  detail::RowBuffer<T> buffer_;
  std::unique_ptr<detail::RowValidator<T>> validator_;  ///< For rows that match `buffer_`.
};

using StreamingLm = BasicStreamingLm<double>;

}  // namespace mlr

#include <mlr/online/streams/impl/streaming_lm.hpp>
