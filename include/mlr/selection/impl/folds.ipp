#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include <mlr/core/error.hpp>
#include <mlr/core/random_stream.hpp>
#include <mlr/core/text.hpp>
#include <mlr/selection/folds.hpp>

namespace mlr::detail {

MLR_DECL RowKeys draw_folds(std::size_t count, std::size_t folds, std::uint64_t seed) {
  if (folds < 2 || folds > count) {
    throw_error<FitError>({"folds is ", folds, ", but it must be at least 2 and at most the ",
                           count, " fitted rows or clusters"});
  }
  RowKeys fold_of(count);
  for (std::size_t i = 0; i < count; ++i) fold_of[i] = static_cast<std::uint32_t>(i % folds);
  // The folds of a seed are part of the release, so this engine must stay. The standard fixes its
  // output.
  std::mt19937_64 engine(seed);
  shuffle_values<std::uint32_t>(fold_of, fold_of.data(), [&](std::size_t n) {
    return static_cast<std::size_t>(engine() % n);
  });
  return fold_of;
}

MLR_DECL RowKeys draw_cluster_folds(const RowPartition& clusters, std::size_t folds,
                                    std::uint64_t seed) {
  const RowKeys fold_of_cluster =
      draw_folds(clusters.count(), (std::min)(folds, clusters.count()), seed);
  RowKeys fold_of = clusters.group_of_row;
  for (std::uint32_t& key : fold_of) key = fold_of_cluster[key];
  return fold_of;
}

MLR_DECL RowKeys select_assigned_folds(const RowSet& kept,
                                       const std::vector<std::size_t>& assignment) {
  if (assignment.size() != kept.frame_rows()) {
    throw_error<DataError>({"the assignment has ", assignment.size(),
                            " folds, but needs one for each of the frame's ", kept.frame_rows(),
                            " rows"});
  }
  RowKeys fold_of;
  for (const std::size_t row : kept.to_vector()) {
    if (assignment[row] >= assignment.size()) {
      throw_error<DataError>(
          {"row ", row + 1, " is assigned to fold ", assignment[row], "; number the folds from 0"});
    }
    fold_of.push_back(static_cast<std::uint32_t>(assignment[row]));
  }
  if (std::ranges::count(fold_of, fold_of.front()) == std::ssize(fold_of)) {
    throw DataError("the assignment puts every fitted row in one fold; it needs at least two");
  }
  return fold_of;
}

}  // namespace mlr::detail
