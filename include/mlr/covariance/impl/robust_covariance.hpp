#pragma once

#include <array>
#include <cstddef>
#include <string>

#include <mlr/covariance/cluster_keys.hpp>
#include <mlr/covariance/cluster_sums.hpp>
#include <mlr/covariance/leverage_adjustment.hpp>
#include <mlr/covariance/robust_covariance.hpp>

namespace mlr::detail {

template <Scalar T>
Sandwich<Working<T>> compute_sandwich(const RowSource<Working<T>>& rows,
                                      const DesignRows<T>& design_rows,
                                      const ScoreFunction<Working<T>>& scores,
                                      const SandwichOptions& options) {
  std::array<RowPartition, 3> partitions;  // By Clustering.
  if (!options.cluster.empty()) partitions[0] = find_clusters(design_rows, options.cluster);
  if (!options.second_cluster.empty()) {
    partitions[1] = find_clusters(design_rows, options.second_cluster);
    partitions[2] = partitions[0].intersect(partitions[1]);
  }
  const auto for_each_batch = [&](auto visit) { visit(rows, [](std::size_t row) { return row; }); };
  const auto get_row_name = [&](std::size_t row) {
    return design_rows.data().row_name(design_rows.original_row(row));
  };
  const auto compute_meat = [&](Clustering clustering) {
    const RowPartition& clusters = partitions[static_cast<std::size_t>(clustering)];
    if (options.leverage_power() == 0) return compute_cluster_meat(rows, scores, clusters);
    return compute_adjusted_cluster_meat(rows, scores, clusters, options.leverage_power());
  };
  return SandwichBuilder<Working<T>>({Communicator(), for_each_batch, get_row_name, compute_meat},
                                     scores, options)
      .build();
}

MLR_INSTANTIATE(COVARIANCE, Sandwich<double> compute_sandwich(const RowSource<double>&,
                                                              const DesignRows<double>&,
                                                              const ScoreFunction<double>&,
                                                              const SandwichOptions&));

}  // namespace mlr::detail
