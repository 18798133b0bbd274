#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <mlr/core/row_groups.hpp>
#include <mlr/covariance/meat.hpp>
#include <mlr/covariance/score_function.hpp>

// The clustered meat of Liang and Zeger (1986), "Longitudinal data analysis using generalized
// linear models":
//
//   M = sum_g u_g u_g',   u_g = sum_{i in g} s_i.
namespace mlr::detail {

/// `width` running sums for each cluster. A cluster holds memory from its first use until it is
/// released, so rows that are sorted by cluster need one slot.
template <Scalar Real>
class ClusterSums {
 public:
  explicit ClusterSums(std::size_t width = 0) : width_(width) {}

  /// The sums of `cluster`, valid until a new one is used. Clusters must be numbered in order of
  /// first use.
  MLR_INLINE Real* operator[](std::size_t cluster) {
    if (cluster == offsets_.size()) {
      if (free_offsets_.empty()) {
        free_offsets_.push_back(values_.size());
        values_.resize(values_.size() + width_);
      }
      offsets_.push_back(free_offsets_.back());
      free_offsets_.pop_back();
    }
    return values_.data() + offsets_[cluster];
  }

  /// Adds u_g u_g' of a complete `cluster` to `products`, and recycles its slot.
  void release(std::size_t cluster, ScoreProducts<Real>& products) {
    free_offsets_.push_back(offsets_[cluster]);
    products.add(values_.data() + offsets_[cluster]);
    std::fill_n(values_.data() + offsets_[cluster], width_, Real{0});
  }

  friend void serialize(Serializer& archive, ClusterSums& sums) {
    archive(sums.offsets_, sums.values_);
  }

 private:
  std::size_t width_;
  std::vector<Real> values_;
  std::vector<std::size_t> offsets_;  ///< Into `values_`, by cluster.
  std::vector<std::size_t> free_offsets_;
};

/// M for `rows` that hold every row of their `clusters`.
template <Scalar Real>
Meat<Real> compute_cluster_meat(const RowSource<Real>& rows, const ScoreFunction<Real>& scores,
                                const RowPartition& clusters) {
  ScoreProducts<Real> products(scores.raw_size(), scores.options().instruction_set);
  ClusterSums<Real> sums(scores.raw_size());
  scores.accumulate(
      rows, [&](std::size_t row) { return sums[clusters.group_of_row[row]]; },
      [&](std::size_t row) {
        const std::size_t cluster = clusters.group_of_row[row];
        if (clusters.last_row[cluster] == row) sums.release(cluster, products);
      });
  products.flush();
  return {scores.whiten_products(products), {}, clusters.count()};
}

}  // namespace mlr::detail
