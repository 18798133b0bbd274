#pragma once

#include <cstddef>
#include <vector>

#include <mlr/core/matrix.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/serializer.hpp>

namespace mlr::detail {

/// A leverage this close to 1 counts as 1: the residual is then only rounding error.
template <Scalar Real>
inline constexpr Real leverage_margin = 1e-9;

/// A row or cluster of leverage 1. Under HC2 and HC3 its term of the meat is 0 / 0.
template <Scalar Real>
struct UnitLeverage {
  std::size_t row = 0;            ///< The row, or the last row of the cluster.
  std::vector<Real> direction{};  ///< The whitened unit vector whose variance is unknown.

  friend void serialize(Serializer& archive, UnitLeverage& value) {
    archive(value.row, value.direction);
  }
};

/// A sum of outer products of whitened scores, and the terms that it had to omit.
template <Scalar Real>
struct Meat {
  Matrix<Real> matrix{};
  std::vector<UnitLeverage<Real>> unit_leverages{};
  std::size_t cluster_count = 0;  ///< G, if the scores were summed by cluster.

  static Meat make_zero(std::size_t rank) {
    return {Matrix<Real>::Zero(to_index(rank), to_index(rank))};
  }

  /// Adds `factor` times a meat of the same rank. A negative term is that of an intersection of
  /// clusterings, whose unit leverages are among theirs already.
  void add(const Meat& other, Real factor = 1) {
    for (Index i = 0; i < matrix.size(); ++i) matrix.data()[i] += factor * other.matrix.data()[i];
    if (factor < 0) return;
    for (const UnitLeverage<Real>& omitted : other.unit_leverages)
      unit_leverages.push_back(omitted);
  }

  friend void serialize(Serializer& archive, Meat& meat) {
    Index rank = meat.matrix.rows();
    archive(rank, meat.unit_leverages);
    meat.matrix.resize(rank, rank);
    for (Index i = 0; i < meat.matrix.size(); ++i) archive(meat.matrix.data()[i]);
  }
};

}  // namespace mlr::detail
