#pragma once

// Fitting rows that are spread over the ranks of an MPI communicator.

#include <mlr/lm.hpp>
#include <mlr/online/streams/lm_mpi.hpp>
