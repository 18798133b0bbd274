#pragma once

#include <mlr/core/config.hpp>
#include <mlr/covariance/sandwich_builder.hpp>
#include <mlr/design/design_rows.hpp>

namespace mlr::detail {

/// The robust covariance of an estimator whose rows are all in memory.
///
/// `scores` reads `rows`. `design_rows` has the same rows in the same order, and supplies their
/// cluster keys and names; for least squares the two are one object. Throws DataError for a missing
/// key or a single cluster, and FitError for a lag that is not below the number of rows.
template <Scalar T>
Sandwich<Working<T>> compute_sandwich(const RowSource<Working<T>>& rows,
                                      const DesignRows<T>& design_rows,
                                      const ScoreFunction<Working<T>>& scores,
                                      const SandwichOptions& options);

}  // namespace mlr::detail

#include <mlr/covariance/impl/robust_covariance.hpp>
