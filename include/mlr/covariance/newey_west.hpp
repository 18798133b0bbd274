#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <mlr/covariance/score_function.hpp>

namespace mlr::detail {

/// The meat of Newey and West (1987), "A simple, positive semi-definite, heteroskedasticity and
/// autocorrelation consistent covariance matrix". With Bartlett's weights and the lag L,
///
///   M = sum_{|j| <= L} (1 - |j| / (L + 1)) sum_i s_i s_{i-j}'
///     = 1 / (L + 1) sum_t u_t u_t',   u_t = s_{t-L} + ... + s_t,
///
/// since two rows j apart lie in L + 1 - j common windows. The second form, used here, takes one
/// outer product for each row whatever the lag.
template <Scalar Real>
class ScoreWindows {
 public:
  ScoreWindows(const ScoreFunction<Real>& scores, std::size_t lag)
      : scores_(scores),
        stride_(round_up(scores.raw_size(), widest_vector)),
        ones_(lag + 1, 1),
        ring_((lag + 1) * stride_, 0),
        sum_(stride_),
        products_(scores.raw_size(), scores.options().instruction_set) {}

  /// Moves the window over `rows`, which follow the earlier ones, and adds u_t u_t' at each.
  void add_rows(const RowSource<Real>& rows) {
    scores_.accumulate(
        rows, [&](std::size_t) { return advance(); }, [&](std::size_t) { add_window(); });
  }

  /// Only moves the window.
  void skip_rows(const RowSource<Real>& rows) {
    scores_.accumulate(rows, [&](std::size_t) { return advance(); }, [](std::size_t) {});
  }

  /// The raw scores of the window's rows, oldest first.
  std::vector<Real> get_scores() const {
    std::vector<Real> values;
    for (std::size_t row = row_count_ - (std::min)(row_count_, length()); row < row_count_; ++row) {
      const Real* const slot = ring_.data() + row % length() * stride_;
      values.insert(values.end(), slot, slot + scores_.raw_size());
    }
    return values;
  }

  /// Moves the window over the result of another's `get_scores`, and adds nothing.
  void skip_scores(const std::vector<Real>& values) {
    for (std::size_t offset = 0; offset < values.size(); offset += scores_.raw_size())
      std::copy_n(values.data() + offset, scores_.raw_size(), advance());
  }

  /// Adds the L windows that extend past the last row of the series.
  void add_trailing_windows() {
    for (std::size_t i = 1; i < length(); ++i) {
      advance();
      add_window();
    }
  }

  /// (L + 1) M.
  Matrix<Real> compute_products() {
    products_.flush();
    return scores_.whiten_products(products_);
  }

 private:
  std::size_t length() const { return ones_.size(); }

  /// Moves the window by one row, and returns that row's zeroed slot.
  Real* advance() {
    Real* const slot = ring_.data() + row_count_++ % length() * stride_;
    std::fill_n(slot, stride_, Real{0});
    return slot;
  }

  /// Recomputes u_t: a running sum would keep the rounding error of an outlier that has left.
  void add_window() {
    std::ranges::fill(sum_, Real{0});
    dispatch(scores_.options().instruction_set,
             CombineKernel<Real>{
                 {sum_.data()}, 1, {ring_.data()}, length(), stride_, stride_, {ones_.data()}, 0});
    products_.add(sum_.data());
  }

  const ScoreFunction<Real>& scores_;
  std::size_t stride_;
  std::size_t row_count_ = 0;
  std::vector<Real> ones_;
  std::vector<Real> ring_;
  std::vector<Real> sum_;
  ScoreProducts<Real> products_;
};

}  // namespace mlr::detail
