#pragma once

#include <type_traits>

#include <mpi.h>

#include <mlr/online/streams/distributed_fit.hpp>

namespace mlr {
namespace detail {

/// All of the library's calls to MPI.
class MpiCollectives final : public Collectives {
 public:
  explicit MpiCollectives(MPI_Comm communicator) : communicator_(communicator) {
    int is_initialized = 0;
    int is_finalized = 0;
    MPI_Initialized(&is_initialized);
    MPI_Finalized(&is_finalized);
    if (is_initialized == 0 || is_finalized != 0)
      throw FitError("call lm_mpi between MPI_Init and MPI_Finalize");
    if (communicator == MPI_COMM_NULL) throw FitError("the communicator is MPI_COMM_NULL");
    int is_intercommunicator = 0;
    check_status(MPI_Comm_test_inter(communicator, &is_intercommunicator));
    if (is_intercommunicator != 0) {
      throw FitError(
          "the communicator is an intercommunicator; join its groups with MPI_Intercomm_merge");
    }
    check_status(MPI_Comm_rank(communicator, &rank));
    check_status(MPI_Comm_size(communicator, &size));
  }

 private:
  int all_reduce_min(int value) override {
    check_status(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MIN, communicator_));
    return value;
  }

  void broadcast(void* bytes, int count, int root) override {
    check_status(MPI_Bcast(bytes, count, MPI_BYTE, root, communicator_));
  }

  MPI_Comm communicator_;
};

}  // namespace detail

/// Fits the rows of all ranks, as `lm` would fit them in the order of the ranks. `own_rows` may be
/// empty, and `options.method` must be automatic.
///
/// Every rank of the intracommunicator `communicator` must call it, with the same formula and
/// options apart from `threads`; a difference is a FitError. Each rank gets the same fit, or throws
/// the same error.
template <Scalar T>
BasicLinearFit<T> lm_mpi(const std::type_identity_t<BasicFormula<T>>& formula,
                         const BasicDataFrame<T>& own_rows, MPI_Comm communicator,
                         const LmOptions& options = {}) {
  detail::MpiCollectives collectives(communicator);
  return detail::fit_distributed(formula, own_rows, collectives, options);
}

}  // namespace mlr
