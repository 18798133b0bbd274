#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

#include <mlr/mpi.hpp>

#include "accuracy/quintic.hpp"
#include "support/batches.hpp"
#include "support/files.hpp"

namespace mlr::test {
namespace {

struct WorldRank {
  std::size_t rank = 0;
  std::size_t size = 0;

  WorldRank() {
    int number = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &number);
    rank = static_cast<std::size_t>(number);
    MPI_Comm_size(MPI_COMM_WORLD, &number);
    size = static_cast<std::size_t>(number);
  }

  bool is_last() const { return rank + 1 == size; }

  DataFrame get_even_slice(const DataFrame& all) const {
    return slice_rows(all, all.rows() * rank / size, all.rows() * (rank + 1) / size);
  }

  /// The first rank has a frame without columns. Any between it and the last have three rows each.
  DataFrame get_uneven_slice(const DataFrame& all) const {
    if (size == 1) return all;
    return rank == 0 ? DataFrame()
                     : slice_rows(all, 3 * rank - 3, is_last() ? all.rows() : 3 * rank);
  }
};

void check_rank_fits(const BatchCase& test_case, const DataFrame& all) {
  const LinearModel model = lm(test_case.formula, all, test_case.options);
  for (const DataFrame& local :
       {WorldRank().get_even_slice(all), WorldRank().get_uneven_slice(all)}) {
    const LinearFit fit = lm_mpi(test_case.formula, local, MPI_COMM_WORLD, test_case.options);
    double root_sigma = fit.sigma();
    MPI_Bcast(&root_sigma, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    CHECK(fit.sigma() == root_sigma);
    check_same_fit(fit, model, all);
  }
}

}  // namespace

TEST_CASE("ranks with different levels or no rows give the fit of lm") {
  DataFrame all = make_irregular_rows(240);
  for (const BatchCase& test_case : make_one_pass_cases()) check_rank_fits(test_case, all);
  for (const BatchCase& test_case : make_multi_pass_cases()) check_rank_fits(test_case, all);
  check_rank_fits({"Employed ~ ."}, read_csv(project_file("tests/fixtures/longley.csv")));
  check_rank_fits({"y ~ x + factor(round(t / 9))"}, make_irregular_rows(600));
}

TEST_CASE("ranks keep 11 digits of a raw quintic in years") {
  const accuracy::Quintic quintic;
  for (const DataFrame& local :
       {WorldRank().get_even_slice(quintic.frame), WorldRank().get_uneven_slice(quintic.frame)}) {
    quintic.check_digits(lm_mpi(accuracy::Quintic::formula, local, MPI_COMM_WORLD), "12345");
  }
}

TEST_CASE("an error on one rank is raised on all") {
  const WorldRank world;
  const DataFrame local = world.get_even_slice(make_irregular_rows(240));
  const std::string where = world.size > 1 ? "on rank " + std::to_string(world.size - 1) : "";
  const auto fit = [&](const Formula& formula, const DataFrame& on_last) {
    lm_mpi(formula, world.is_last() ? on_last : local, MPI_COMM_WORLD);
  };
  Vector<double> z = local.numbers("z");
  z[8] = -1;
  for (const char* formula : {"y ~ log(z)", "y ~ poly(log(z), 2)", "y ~ ns(log(z), df = 3)"}) {
    check_throws<DataError>([&] { fit(formula, DataFrame(local).set("z", z)); }, {where, "row 9"});
  }
  check_throws<FormulaError>([&] { fit("y ~ z", local.select({"y"})); }, {where, "no column 'z'"});
  Formula throwing("y ~ f(x)");
  throwing.define("f",
                  [&](double x) { return world.is_last() ? throw std::range_error("no") : x; });
  check_throws<FitError>([&] { fit(throwing, local); }, {where, "no"});
  check_throws<DataError>([] { lm_mpi("y ~ x", DataFrame(), MPI_COMM_WORLD); }, {"no rows"});
  check_throws<FitError>([&] { lm_mpi("y ~ x", local, MPI_COMM_NULL); }, {"MPI_COMM_NULL"});
  if (world.size > 1) {
    check_throws<FitError>([&] { fit(world.is_last() ? "y ~ x" : "y ~ z", local); },
                           {"different formulas"});
    const DataFrame relabelled = DataFrame(local).set("x", local["h"]);
    check_throws<DataError>([&] { fit("y ~ x", relabelled); }, {"'x' holds labels"});
  }
  check_rank_fits({"y ~ x"}, make_irregular_rows(40));
}

TEST_CASE("ranks that differ in any option but threads get a FitError") {
  const WorldRank world;
  if (world.size == 1) return;
  const DataFrame local = world.get_even_slice(make_irregular_rows(240));
  const auto check_rejected = [&](const char* option, const LmOptions& on_last,
                                  const LmOptions& elsewhere = {}) {
    check_throws<FitError>(
        [&] { lm_mpi("y ~ x + g", local, MPI_COMM_WORLD, world.is_last() ? on_last : elsewhere); },
        {option, "different formulas or options", "ranks 0 and " + std::to_string(world.size - 1)});
  };
  check_rejected("weights", {.weights = "w"});
  check_rejected("covariance", {.covariance = Covariance::hc1});
  check_rejected("cluster", {.cluster = "firm"});
  check_rejected("method", {.method = Method::qr});
  check_rejected("second_cluster", {.second_cluster = "firm"});
  check_rejected("lag", {.lag = -1});
  check_rejected("subset", {.subset = "x > 0"});
  check_rejected("missing", {.missing = MissingRows::refuse});
  check_rejected("tolerance", {.tolerance = 0});
  check_rejected("instruction_set", {.instruction_set = InstructionSet::portable});

  const Contrast custom = Contrast::custom(Matrix<double>::Identity(6, 5));
  std::vector<Contrast> variants(6, custom);
  variants[0].matrix(5, 4) = -1;
  variants[1].matrix = Matrix<double>::Identity(6, 2);
  variants[2].names = {"p", "q", "r", "s", "t"};
  variants[3].how_many = 2;
  variants[4].numbered = true;
  variants[5].baseline = "";
  for (const Contrast& variant : variants) {
    check_rejected("contrasts", {.contrasts = {{"g", variant}}}, {.contrasts = {{"g", custom}}});
  }

  Formula redefined("y ~ log(z)");
  if (world.is_last()) redefined.define("log", [](double z) { return z; });
  check_throws<FitError>([&] { lm_mpi(redefined, local, MPI_COMM_WORLD); }, {"defined functions"});

  check_rank_fits(
      {"y ~ x + g", {.threads = static_cast<int>(world.rank), .contrasts = {{"g", custom}}}},
      make_irregular_rows(240));
}

TEST_CASE("an intercommunicator is a FitError on every rank") {
  const WorldRank world;
  if (world.size == 1) return;
  const int group = static_cast<int>(world.rank % 2);
  MPI_Comm local = MPI_COMM_NULL;
  MPI_Comm between = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, group, 0, &local);
  MPI_Intercomm_create(local, 0, MPI_COMM_WORLD, 1 - group, 0, &between);
  check_throws<FitError>([&] { lm_mpi("y ~ x", make_irregular_rows(40), between); },
                         {"intercommunicator"});
  MPI_Comm_free(&between);
  MPI_Comm_free(&local);
}

TEST_CASE("a fit uses only its communicator") {
  const DataFrame local = make_irregular_rows(50 + WorldRank().rank);
  check_same_fit(lm_mpi("y ~ scale(x)", local, MPI_COMM_SELF), lm("y ~ scale(x)", local), local);
}

}  // namespace mlr::test
