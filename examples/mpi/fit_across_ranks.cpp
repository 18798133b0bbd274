// Each rank simulates the patients of its own clinics, and all ranks fit one model to them all.
// Run it on two or more ranks: mpiexec -n 4 fit_across_ranks

#include <cstdlib>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include <mlr/mpi.hpp>

namespace {

mlr::DataFrame simulate_patients(int rank) {
  constexpr int clinics = 20;
  constexpr int patients = 500;
  std::mt19937_64 random(static_cast<unsigned>(rank));
  std::normal_distribution<double> normal;
  std::vector<double> dose;
  std::vector<double> response;
  std::vector<int> clinic;
  for (int c = 0; c < clinics; ++c) {
    const double clinic_effect = normal(random);
    for (int p = 0; p < patients; ++p) {
      dose.push_back(5 + normal(random));
      response.push_back(2 * dose.back() + rank + clinic_effect + normal(random));
      clinic.push_back(rank * clinics + c);
    }
  }
  mlr::DataFrame rows;
  rows.add("response", response).add("dose", dose).add("clinic", clinic);
  return rows.add("region",
                  std::vector<std::string>(dose.size(), rank % 2 == 0 ? "north" : "south"));
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int status = EXIT_SUCCESS;
  try {
    const mlr::LinearFit fit =
        mlr::lm_mpi("response ~ scale(dose) + region", simulate_patients(rank), MPI_COMM_WORLD,
                    {.cluster = "clinic"});
    if (rank == 0) std::cout << fit.summary();
  } catch (const std::exception& error) {
    if (rank == 0) std::cerr << error.what() << '\n';  // Every rank has the same error.
    status = EXIT_FAILURE;
  }
  MPI_Finalize();
  return status;
}
