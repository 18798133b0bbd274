#pragma once

#include <cstddef>
#include <span>

#include <mlr/groups/stored_rows.hpp>
#include <mlr/model/fit_rows.hpp>
#include <mlr/solver/tuning.hpp>

namespace mlr::detail {

/// Fits one selection of a design's rows after another, as `lm` would, reusing its memory. Each
/// thread needs its own.
template <Scalar T>
class Refitter {
 public:
  using Real = Working<T>;

  /// The rows and the spec must outlive this.
  Refitter(const StoredRows<Real>& rows, const BasicDesignSpec<T>& spec, const LmOptions& options)
      : selection_(rows),

        model_(make_model_columns(spec, spec.coding(), options)),
        options_(to_solver_options(options)) {
    options_.threads = 1;
  }

  /// The result lasts until the next call. Throws as `lm` does if the rows cannot be fitted.
  const Estimates<T>& fit(std::span<const std::size_t> rows) {
    selection_.indices = rows;
    const FitStatus status = solver_.solve(selection_, selection_, model_, options_, small_fit_cost,
                                           estimates_.solution_storage());
    if (!is_solved(status)) throw_fit_status(status);
    estimates_.update_estimates(options_.instruction_set);
    return estimates_;
  }

 private:
  struct ReusedEstimates : Estimates<T> {
    using Estimates<T>::solution_storage;
    using Estimates<T>::update_estimates;
  };

  SelectedRows<Real> selection_;
  ModelColumns<Real> model_;
  SolverOptions options_;
  Solver<Real> solver_;
  ReusedEstimates estimates_;
};

}  // namespace mlr::detail
