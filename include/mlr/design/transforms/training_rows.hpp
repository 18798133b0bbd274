#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/function_ref.hpp>
#include <mlr/design/learned_design.hpp>
#include <mlr/design/row_set.hpp>
#include <mlr/design/transforms/evaluator.hpp>
#include <mlr/design/variable_reader.hpp>

namespace mlr::detail {

/// A transform must learn from rows that a stream no longer has, or does not have yet.
class NeedsAllRows : public FitError {
 public:
  using FitError::FitError;
};

/// Receives a block of values, and returns false to stop.
template <Scalar Real>
using BlockVisitor = FunctionRef<bool(std::span<const Real>)>;

template <Scalar T>
struct TrainingRows;

/// Receives the rows of one frame, and returns false to stop.
template <Scalar T>
using TrainingVisitor = FunctionRef<bool(const TrainingRows<T>&)>;

/// The statistics of one pass over some values.
template <Scalar Real>
struct ValueSummary {
  std::size_t count = 0;
  Real lowest = 0;
  Real highest = 0;
  Real shift = 0;         ///< One of the values. It avoids cancellation if the mean is large.
  long double total = 0;  ///< Of the values less the shift.
  Real mean = 0;          ///< Set once all values have been added.

  Real sum() const { return static_cast<Real>(shift * static_cast<long double>(count) + total); }

  /// A power of two that brings distances from `center` near 1, so that squares stay in range.
  Real choose_scale(Real center) const {
    const Real max_distance = (std::max)(std::abs(highest - center), std::abs(lowest - center));
    return max_distance > 0 ? std::ldexp(Real{1}, -std::ilogb(max_distance)) : 1;
  }
};

/// Training rows that are not in one frame: the batches of a file or a stream, or the partitions of
/// several processes. Every process makes the same calls in the same order.
template <Scalar T>
class RowPool {
 public:
  using Real = Working<T>;

  /// Later rows may add levels, so their order and their contrasts are not final.
  bool provisional = false;

  virtual ~RowPool() = default;

  /// True if the rows can be read only once.
  virtual bool is_stream() const = 0;

  /// Passes this process's batches to `visitor`, until it returns false.
  virtual void visit(const TrainingRows<T>& training, TrainingVisitor<T> visitor) = 0;

  /// Each is an all-reduce of `local`, the result of this process.
  virtual long double pool_total(long double local) = 0;
  virtual ValueSummary<Real> pool_sums(const ValueSummary<Real>& local) = 0;
  virtual std::vector<Real> pool_distinct(const std::vector<Real>& local) = 0;
  virtual std::vector<std::string> pool_labels(std::vector<std::string> local) = 0;

  /// In a stream, each adds the levels that the expression `source` took in earlier rows to those
  /// of the present ones, and remembers them all. Labels stay in the order of `possible`.
  virtual void add_earlier_numbers(const std::string& source, std::vector<Real>& numbers,
                                   std::vector<std::string>& spellings) = 0;
  virtual void add_earlier_labels(const std::string& source, std::span<const std::string> possible,
                                  std::vector<std::string>& labels) = 0;

  /// As `compute_quantiles`, without storing the values.
  virtual std::vector<Real> quantiles(const TrainingRows<T>& training, const Transform<Real>& x,
                                      std::span<const Real> probabilities, Real lowest,
                                      Real highest) = 0;
};

/// The rows that one variable learns from.
template <Scalar T>
struct TrainingRows {
  Bindings<T> bindings{};
  const RowSet* rows = nullptr;    ///< As in R, these include rows outside the subset.
  const RowSet* subset = nullptr;  ///< Only in these is a value that is not finite an error.
  std::string_view variable{};
  /// If not null, the rows are there instead, and are bound to `inputs` and filtered by `design`.
  RowPool<T>* pool = nullptr;
  const LearnedDesign<T>* design = nullptr;
  const std::vector<DesignInput>* inputs = nullptr;

  bool is_stream() const { return pool != nullptr && pool->is_stream(); }
  bool is_provisional() const { return pool != nullptr && pool->provisional; }
};

/// Passes this process's rows to `visit` a frame at a time, until it returns false.
template <Scalar T>
void for_each_batch(const TrainingRows<T>& training, TrainingVisitor<T> visit) {
  if (training.pool != nullptr) return training.pool->visit(training, visit);
  visit(training);
}

/// Passes this process's finite values of `x` to `visit` in blocks that are not empty, until it
/// returns false. Throws RowError for an infinite or undefined value in `training.subset`.
template <Scalar T>
MLR_NOINLINE void for_each_block(const TrainingRows<T>& training, const Transform<Working<T>>& x,
                                 BlockVisitor<Working<T>> visit) {
  using Real = Working<T>;
  for_each_batch<T>(training, [&](const TrainingRows<T>& batch) {
    const Transform<Real>* const root = &x;
    Evaluator<T> evaluator(batch.bindings, {&root, 1}, batch.rows->size());
    RowIndices indices;
    std::array<Real, tile_rows> finite;
    for (std::size_t segment = 0; segment < batch.rows->segment_count(); ++segment) {
      const RowBlock block = batch.rows->get_segment(segment, indices);
      if (block.count == 0) continue;
      evaluator.evaluate(0, block);
      std::span<const Real> values = evaluator.values(0);
      if (!all_finite(values)) {
        std::size_t count = 0;
        for (std::size_t i = 0; i < block.count; ++i) {
          if (is_finite(values[i])) {
            finite[count++] = values[i];
          } else if (batch.subset != nullptr && batch.subset->contains(block[i]) &&
                     !evaluator.is_absent(0, i)) {
            throw_not_finite(batch.bindings, batch.variable, x, values[i], block[i]);
          }
        }
        values = {finite.data(), count};
      }
      if (!values.empty() && !visit(values)) return false;
    }
    return true;
  });
}

MLR_INSTANTIATE(TRANSFORMS, void for_each_block(const TrainingRows<double>&,
                                                const Transform<double>&, BlockVisitor<double>));

}  // namespace mlr::detail
