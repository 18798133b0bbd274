#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include <mlr/core/matrix.hpp>
#include <mlr/covariance/operator.hpp>
#include <mlr/design/transforms/column_statistics.hpp>

namespace mlr::detail {

/// Modified Gram-Schmidt with selective reorthogonalization (Daniel, Gragg, Kaufman and Stewart
/// 1976), on the first `length` entries of each vector. Any further entries undergo the same steps,
/// so a linear function of each input vector becomes that of each basis vector.
template <Scalar Real>
class OrthonormalSet {
 public:
  explicit OrthonormalSet(std::size_t length) : length_(length) {}

  std::size_t size() const { return vectors_.size(); }
  const std::vector<Real>& operator[](std::size_t k) const { return vectors_[k]; }

  Real dot(const Real* a, const Real* b) const {
    return sum_terms<Real>(length_, [&](std::size_t i) { return a[i] * b[i]; });
  }

  /// Removes the components of `v` along the set, and returns the norm of the remainder.
  Real orthogonalize(std::vector<Real>& v) const {
    const Real initial_squared_norm = dot(v.data(), v.data());
    subtract_projections(v);
    if (16 * dot(v.data(), v.data()) < initial_squared_norm) subtract_projections(v);
    return std::sqrt(dot(v.data(), v.data()));
  }

  /// Adds the normalized remainder of `v` and returns true, unless its norm is at most `tolerance`.
  bool add(std::vector<Real> v, Real tolerance = 0) {
    const Real norm = size() < length_ ? orthogonalize(v) : 0;
    if (norm <= tolerance) return false;
    for (Real& entry : v) entry /= norm;
    vectors_.push_back(std::move(v));
    return true;
  }

  void add_axis(std::size_t axis, Real tolerance) {
    std::vector<Real> unit(length_);
    unit[axis] = 1;
    add(std::move(unit), tolerance);
  }

  /// The vectors from `first` on, each of whose next entry after `length` is its estimate.
  Restriction<Real> to_restriction(std::size_t first = 0) const {
    Restriction<Real> restriction(length_, size() - first);
    for (std::size_t k = first; k < size(); ++k)
      restriction.set(k - first, vectors_[k].data(), vectors_[k][length_]);
    return restriction;
  }

 private:
  void subtract_projections(std::vector<Real>& v) const {
    for (const std::vector<Real>& basis_vector : vectors_) {
      const Real overlap = dot(v.data(), basis_vector.data());
      for (std::size_t i = 0; overlap != 0 && i < v.size(); ++i) v[i] -= overlap * basis_vector[i];
    }
  }

  std::size_t length_;
  std::vector<std::vector<Real>> vectors_;
};

/// The hypothesis that the quantities with these whitened `directions` and `estimates` (zeros if
/// null) are zero. A direction that depends on the earlier ones to within rounding is left out.
template <Scalar Real>
Restriction<Real> orthonormalize(const Matrix<Real>& directions, const Real* estimates = nullptr) {
  const std::size_t length = to_size(directions.rows());
  OrthonormalSet<Real> basis(length);
  for (std::size_t k = 0; k < to_size(directions.cols()); ++k) {
    const Real* const column = directions.data() + k * length;
    std::vector<Real> entries(length + 1, estimates != nullptr ? estimates[k] : 0);
    std::copy_n(column, length, entries.data());
    basis.add(std::move(entries), 64 * epsilon<Real> * std::sqrt(basis.dot(column, column)));
  }
  return basis.to_restriction();
}

}  // namespace mlr::detail
