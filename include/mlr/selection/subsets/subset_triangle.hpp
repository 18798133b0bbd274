#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <mlr/solver/factorization/solution.hpp>

namespace mlr::detail {

/// The factor U'DU of the Gram matrix of the undecided columns and then the response, after the
/// included columns have been regressed out. U is unit upper triangular. Including the first column
/// discards its row. Excluding it adds its row to the others by square-root-free Givens rotations
/// (Gentleman 1973, "Least squares computations by Givens transformations without square roots"),
/// which are as stable as QR.
template <Scalar Real>
class SubsetTriangle {
 public:
  SubsetTriangle() = default;

  /// U is the transposed inverse of the solution's W.
  explicit SubsetTriangle(const Solution<Real>& solution) {
    resize(solution.size + 1);
    for (std::size_t j = 0; j < end_; ++j) {
      const SolvedColumn<Real>& column = solution.columns[j];
      const Real pivot = column.aliased() ? 0 : column.pivot;
      diagonal_[j] = {j, j < solution.size ? pivot : solution.rss,
                      epsilon<Real> * epsilon<Real> * column.sum_of_squares};
      for (std::size_t i = 0; i < j; ++i) {
        Real sum = solution.inverse_factor_at(j, i);
        for (std::size_t k = i + 1; k < j; ++k) sum += solution.inverse_factor_at(j, k) * row(i)[k];
        row(i)[j] = -sum;
      }
    }
  }

  /// The number of undecided columns. Positions count from the first of them.
  std::size_t size() const { return end_ - first_ - 1; }
  std::size_t column(std::size_t position) const { return diagonal_[first_ + position].column; }
  Real first_pivot() const { return diagonal_[first_].pivot; }

  /// The RSS if every undecided column were included: a lower bound for the branch.
  Real rss_bound() const { return diagonal_[end_ - 1].pivot; }

  /// The RSS if only the first `count` were included.
  Real rss(std::size_t count) const {
    Real sum = rss_bound();
    for (std::size_t i = first_ + count; i + 1 < end_; ++i) {
      sum += diagonal_[i].pivot * row(i)[end_ - 1] * row(i)[end_ - 1];
    }
    return sum;
  }

  void include_first() { ++first_; }

  void exclude_first() {
    ++first_;
    add_row(row(first_ - 1), diagonal_[first_ - 1].pivot, first_);
  }

  void assign(const SubsetTriangle& other) {
    resize(other.size() + 1);
    for (std::size_t i = 0; i < end_; ++i) {
      diagonal_[i] = other.diagonal_[other.first_ + i];
      const Real* const from = other.row(other.first_ + i) + other.first_;
      std::copy(from + i + 1, from + end_, row(i) + i + 1);
    }
  }

  /// Becomes `other` with its undecided columns in the order of `positions`.
  void assign(const SubsetTriangle& other, std::span<const std::size_t> positions) {
    resize(other.size() + 1);
    const auto source = [&](std::size_t j) {
      return other.first_ + (j + 1 < end_ ? positions[j] : j);
    };
    std::fill_n(row(0), end_ * end_, Real{0});
    for (std::size_t j = 0; j < end_; ++j) {
      diagonal_[j] = other.diagonal_[source(j)];
      diagonal_[j].pivot = 0;
    }
    Real* const incoming = row(end_);
    for (std::size_t i = other.end_; i-- > other.first_;) {
      for (std::size_t j = 0; j < end_; ++j) {
        incoming[j] = source(j) > i ? other.row(i)[source(j)] : source(j) == i ? 1 : 0;
      }
      add_row(incoming, other.diagonal_[i].pivot, 0);
    }
  }

  /// For each undecided column, the increase in the bound without it, b_j^2 / (X'X)^-1_jj. It is
  /// only a heuristic for ordering, and is inaccurate where columns are aliased.
  void write_importance(std::vector<Real>& importance, std::vector<Real>& scratch) const {
    importance.resize(size());
    for (std::size_t j = first_; j + 1 < end_; ++j) {
      scratch.assign(end_, 0);  // Row j of the inverse of U.
      scratch[j] = 1;
      Real variance = 0;
      for (std::size_t k = j; k + 1 < end_; ++k) {
        if (diagonal_[k].pivot <= diagonal_[k].negligible) continue;
        const Real factor = scratch[k];
        variance += factor * factor / diagonal_[k].pivot;
        const Real* const upper = row(k);
        for (std::size_t c = k + 1; c < end_; ++c) scratch[c] -= factor * upper[c];
      }
      const Real increase = quotient(scratch[end_ - 1] * scratch[end_ - 1], variance);
      importance[j - first_] = is_finite(increase) ? increase : 0;
    }
  }

 private:
  struct Diagonal {
    std::size_t column;
    Real pivot;
    Real negligible;  ///< A pivot that is only the rounding of the column.
  };

  Real* row(std::size_t i) { return upper_.data() + i * end_; }
  const Real* row(std::size_t i) const { return upper_.data() + i * end_; }

  void resize(std::size_t columns) {
    first_ = 0;
    end_ = columns;
    if (diagonal_.size() >= columns) return;
    diagonal_.resize(columns);
    upper_.resize((columns + 1) * columns);  // One row is spare.
  }

  /// Adds the row x with weight w. For each i from `from`, with c = d_i / d_i' and s = w x_i /
  /// d_i':
  ///
  ///   d_i' = d_i + w x_i^2,   w' = c w,   x_k' = x_k - x_i u_ik,   u_ik' = c u_ik + s x_k
  void add_row(Real* incoming, Real weight, std::size_t from) {
    for (std::size_t i = from; i < end_ && weight > 0; ++i) {
      const Real entry = incoming[i];
      const Real pivot = diagonal_[i].pivot + weight * entry * entry;
      if (entry == 0 || pivot <= diagonal_[i].negligible) continue;
      const Real c_bar = diagonal_[i].pivot / pivot;
      const Real s_bar = weight * entry / pivot;
      diagonal_[i].pivot = pivot;
      weight *= c_bar;
      Real* const upper = row(i);
      for (std::size_t k = i + 1; k < end_; ++k) {
        const Real x = incoming[k];
        const Real u = upper[k];
        incoming[k] = x - entry * u;
        upper[k] = c_bar * u + s_bar * x;
      }
    }
  }

  std::size_t first_ = 0;
  std::size_t end_ = 1;
  std::vector<Diagonal> diagonal_;
  std::vector<Real> upper_;
};

}  // namespace mlr::detail
