#include <sstream>
#include <string>

#include <mlr/mpi.hpp>

#include "support/column_cases.hpp"

namespace mlr::test {
namespace {

/// Distributes the rows of CSV text round-robin. Each rank reads its own, as from its own file.
DataFrame read_round_robin(const std::string& text) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  std::istringstream in = open_rows(text);
  std::string local;
  std::getline(in, local);
  int row = 0;
  for (std::string line; std::getline(in, line); ++row) {
    if (row % size == rank) local += ';' + line;
  }
  return frame_of(local);
}

}  // namespace

// Clustered errors are those of R's sandwich::vcovCL.
TEST_CASE("identifiers stay exact across ranks") {
  const DataFrame local =
      read_round_robin(make_keyed_rows({"007", "1234567890123456001", "1234567890123456002"}));
  check_near(lm_mpi("y ~ factor(id)", local, MPI_COMM_WORLD).coefficients(), {2, 1.5, 3.5});
  for (const char* key : {"id", "interaction(id, x > 0)"}) {
    check_near(lm_mpi("y ~ x", local, MPI_COMM_WORLD, {.cluster = key}).std_errors(),
               {0.599606825071, 0.114410767345});
  }
  const DataFrame padded = read_round_robin("y,x,id;1,1,01067;3,2,1067;2,3,5;5,4,5");
  check_throws<DataError>([&] { lm_mpi("y ~ factor(id)", padded, MPI_COMM_WORLD); },
                          {"'01067'", "'1067'"});
  check_throws<DataError>([&] { lm_mpi("y ~ x", padded, MPI_COMM_WORLD, {.cluster = "id"}); },
                          {"'01067'", "'1067'"});
}

TEST_CASE("ranks may read one column as dates and as timestamps, or as labels and as missing") {
  const DataFrame local = read_round_robin(
      "y,d,r;1,2020-01-01,EU;3,2020-01-02 00:00:00,N/A;2,2020-01-03,EU;5,2020-01-04 00:00:00,N/A");
  check_near(lm_mpi("y ~ d", local, MPI_COMM_WORLD).predict(frame_of("d;2020-01-03")), {3.3}, 1e-9);
  check_near(lm_mpi("y ~ r", local, MPI_COMM_WORLD).coefficients(), {1.5, 2.5});
}

}  // namespace mlr::test
