#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <mlr/core/config.hpp>
#include <mlr/core/row_groups.hpp>
#include <mlr/design/row_set.hpp>

// The fold of each fitted row, for cross-validation.
namespace mlr::detail {

/// Assigns `count` items at random to `folds` folds whose sizes differ by at most 1. Throws
/// FitError unless 2 <= folds <= count.
RowKeys draw_folds(std::size_t count, std::size_t folds, std::uint64_t seed);

/// The same for rows, such that each cluster is in one fold.
RowKeys draw_cluster_folds(const RowPartition& clusters, std::size_t folds, std::uint64_t seed);

/// The entries of `assignment`, which has one for each row of the frame, at the `kept` rows.
RowKeys select_assigned_folds(const RowSet& kept, const std::vector<std::size_t>& assignment);

}  // namespace mlr::detail

#if !defined(MLR_COMPILED)
#include <mlr/selection/impl/folds.ipp>
#endif
