#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <mlr/core/warning.hpp>
#include <mlr/data/data_frame.hpp>
#include <mlr/model/linear_model.hpp>

namespace mlr {

/// The replicates of a bootstrap. A coefficient is NaN in those that cannot estimate it, and its
/// summaries use the others.
template <Scalar T>
struct BasicBootstrap {
  std::vector<std::string> names{};
  Vector<T> estimates{};   ///< The model's own.
  Matrix<T> replicates{};  ///< One row for each replicate.
  /// Names the coefficients that are NaN throughout, because resampling cannot vary them.
  std::vector<Warning> warnings{};

  /// For each coefficient, the number of replicates that could estimate it.
  std::vector<Index> valid_replicates() const;

  /// The standard deviation of each coefficient's replicates.
  Vector<T> std_errors() const;

  /// The lower and upper limit of each percentile interval, from R's default quantiles. Throws
  /// FitError unless `level` is in (0, 1).
  Matrix<T, Eigen::Dynamic, 2> confint(double level = 0.95) const;

  /// One row for each coefficient: term, estimate, std_error, lower, upper and replicates.
  BasicDataFrame<T> to_frame(double level = 0.95) const;
};

using Bootstrap = BasicBootstrap<double>;

enum class Resampling {
  cases,      ///< Draws rows with replacement, or whole clusters if the model has them.
  residuals,  ///< Keeps X and draws weighted residuals. It assumes that they share one variance.
  wild,       ///< Keeps X and gives each residual, or each cluster's, a random sign.
};

struct BootstrapOptions {
  Resampling scheme = Resampling::cases;
  Index replicates = 2000;  ///< At least 2.
  std::uint64_t seed = 1;
  int threads = 0;  ///< 0 means every core that the process may use. Results do not depend on it.
};

/// Refits `model` to resampled data, with its own levels and learned constants. Replicate i depends
/// only on the seed and on i.
///
/// Throws FitError for fewer than 2 replicates or a result beyond `max_result_cells`; if the model
/// has no residual degrees of freedom, or Newey-West or two-way clustered errors; and for
/// `Resampling::residuals` with any robust errors.
template <Scalar T>
BasicBootstrap<T> bootstrap(const BasicLinearModel<T>& model, const BootstrapOptions& options = {});

}  // namespace mlr

#include <mlr/resampling/impl/bootstrap.hpp>
