#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/moved_from.hpp>
#include <mlr/model/linear_fit.hpp>

namespace mlr {
namespace detail {

template <Scalar T>
class RowScorer;

}  // namespace detail

/// Scores one row at a time, with no allocation and no look-up of names. It keeps what it needs of
/// the fit alive. It has scratch space, so give each thread its own copy.
template <Scalar T>
class BasicBoundPredictor {
 public:
  using Real = Working<T>;

  /// `inputs` names the columns that the formula's right side reads, in the order in which their
  /// values will be passed. Throws DataError if one of those is not among them.
  BasicBoundPredictor(const BasicLinearFit<T>& fit, const std::vector<std::string>& inputs);
  // Without this, {"a", "b"} could be read as a pair of iterators.
  BasicBoundPredictor(const BasicLinearFit<T>& fit, std::initializer_list<std::string> inputs);

  BasicBoundPredictor(const BasicBoundPredictor& other);
  MLR_NOINLINE BasicBoundPredictor(BasicBoundPredictor&&) noexcept = default;
  BasicBoundPredictor& operator=(const BasicBoundPredictor& other) {
    return *this = BasicBoundPredictor(other);
  }
  MLR_NOINLINE BasicBoundPredictor& operator=(BasicBoundPredictor&&) noexcept = default;
  MLR_NOINLINE ~BasicBoundPredictor() = default;

  /// The number that stands for a `label` of a text `input`. A logical input is 0 or 1. Throws
  /// DataError for a label that the model was not fitted to.
  T code(std::string_view input, std::string_view label) const;

  /// As `predict` would give it: NaN if an input is NaN or the row is not estimable. Throws
  /// DataError unless `row` has one value for each input, and a code for each text input.
  T operator()(std::span<const T> row) {
    if (row.size() == size_ && !slopes_.empty()) {
      const Real value = sum_inputs(row.data());
      if (detail::is_finite(value)) return static_cast<T>(value);
    }
    return encode_and_score(row);
  }

  template <std::convertible_to<T>... Values>
  T operator()(Values... values) {
    const std::array<T, sizeof...(Values)> row{static_cast<T>(values)...};
    return (*this)(std::span<const T>(row));
  }

 private:
  detail::RowScorer<T>& scorer() const;
  T encode_and_score(std::span<const T> row);

  /// y = y_0 + sum_j b_j (x_j - c_j), for a model that is linear in its inputs. The centres c are
  /// the solver's shifts, so that large means do not cancel.
  Real sum_inputs(const T* row) const {
    const Real* const centers = centers_.data();
    const Real* const slopes = slopes_.data();
    std::array<Real, 4> sums{};
    std::size_t j = 0;
    for (; j + sums.size() <= size_; j += sums.size()) {
      MLR_UNROLL
      for (std::size_t k = 0; k < sums.size(); ++k)
        sums[k] += (row[j + k] - centers[j + k]) * slopes[j + k];
    }
    Real sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    for (; j < size_; ++j) sum += (row[j] - centers[j]) * slopes[j];
    return sum + value_at_center_;
  }

  detail::MoveGuard<> move_guard_;
  std::unique_ptr<detail::RowScorer<T>> scorer_;
  std::size_t size_;
  std::vector<Real> centers_;
  std::vector<Real> slopes_;  ///< Empty unless the model is linear in its inputs.
  Real value_at_center_ = 0;
};

using BoundPredictor = BasicBoundPredictor<double>;

}  // namespace mlr

#include <mlr/model/impl/bound_predictor.hpp>
