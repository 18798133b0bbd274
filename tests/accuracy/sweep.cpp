// Fits seeded hard problems by every route, against 100-digit arithmetic, and fails if a fit has
// the wrong rank or too few digits. It prints the table of docs/numerics.md. `sweep SEED...` fits
// only those problems. With R on the PATH, `sweep tables` prints the two tables of digits instead.

#include <cstdint>
#include <cstdio>
#include <future>
#include <set>
#include <string>

#include "accuracy/route_runner.hpp"
#include "accuracy/tables.hpp"

namespace {

using namespace mlr::test::accuracy;

struct Batch {
  Shape shape;
  std::uint64_t problem_count;
};

using Seeds = std::set<std::string>;

bool is_selected(std::uint64_t seed, const Seeds& seeds) {
  return seeds.empty() || seeds.contains(std::to_string(seed));
}

RouteRunner run_random_problems(const Seeds& seeds) {
  RouteRunner runner;
  for (const Batch& batch : {Batch{{24, 3}, 2000},
                             {{200, 6}, 1500},
                             {{2000, 2}, 1000},
                             {{2000, 4}, 600},
                             {{300, 13}, 400},
                             {{300, 25}, 200},
                             {{40'000, 3}, 80},
                             {{6000, 26}, 30},
                             {{260'000, 3}, 20},
                             {{800, 3, 130}, 40},
                             {{200, 4, 5}, 300}}) {
    for (std::uint64_t problem = 0; problem < batch.problem_count; ++problem) {
      const std::uint64_t seed = problem + 7919 * batch.problem_count;
      if (!is_selected(seed, seeds)) continue;
      runner.fit_all_routes<double>(draw_problem_spec<double>(batch.shape, seed));
      if (problem < batch.problem_count / 4)
        runner.fit_all_routes<float>(draw_problem_spec<float>(batch.shape, seed));
    }
  }
  return runner;
}

/// The reference takes half a minute for each, so they are few, and all hard.
RouteRunner run_wide_problems(const Seeds& seeds) {
  RouteRunner runner;
  for (const ProblemSpec& spec : {ProblemSpec{.shape = {600, 512}, .seed = 1, .condition = 1e11},
                                  ProblemSpec{.shape = {600, 520},
                                              .seed = 2,
                                              .mean = 30,
                                              .noise = 1e-8,
                                              .weighting = Weighting::mild}}) {
    if (is_selected(spec.seed, seeds)) runner.fit_all_routes<double>(spec);
  }
  return runner;
}

void print_results(const RouteRunner& runner) {
  for (const std::string& failure : runner.failures) std::printf("%s\n", failure.c_str());
  std::printf(
      "| Route | Fits | With aliased columns | Perfect | Refused | Wrong rank | Too few digits |\n"
      "|---|--:|--:|--:|--:|--:|--:|\n");
  for (const auto& [route, counts] : runner.routes) {
    std::printf("| %s | %d | %d | %d | %d | %d | %d |\n", route.c_str(), counts.fits,
                counts.aliased, counts.perfect, counts.refused, counts.wrong_rank,
                counts.too_few_digits);
  }
}

}  // namespace

int main(int count, char** arguments) {
  const Seeds words(arguments + 1, arguments + count);
  if (words.contains("tables")) {
    print_tables();
    return 0;
  }
  std::future<RouteRunner> pending = std::async(std::launch::async, run_wide_problems, words);
  RouteRunner runner = run_random_problems(words);
  RouteRunner wide = pending.get();
  runner.routes.merge(wide.routes);
  runner.failures.insert(runner.failures.end(), wide.failures.begin(), wide.failures.end());
  print_results(runner);
  return runner.failures.empty() ? 0 : 1;
}
