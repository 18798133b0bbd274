// The calls of <mlr/mpi.hpp> for a fit across ranks.

#include <mlr/mpi.hpp>

namespace calls {

mlr::LinearFit fit_ranks(const mlr::DataFrame& own_rows) {
  return mlr::lm_mpi("y ~ x", own_rows, MPI_COMM_WORLD, {.cluster = "firm"});
}

}  // namespace calls
