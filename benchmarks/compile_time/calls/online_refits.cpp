// The calls of <mlr/online.hpp> for windows, groups and resampling.

#include <ostream>
#include <span>
#include <vector>

#include <mlr/online.hpp>

#include "print_each.hpp"

namespace calls {

double call_windows(const mlr::DataFrame& data, std::span<const double> x,
                    std::vector<mlr::DataFrame>& frames) {
  frames[0] = mlr::rolling_lm("y ~ x", data, {.window = 50}).to_frame();
  mlr::RollingLm rolling(2, {.decay = 0.99});
  rolling.update(x, 1);
  rolling.update({1, 2}, 3, 0.5);
  if (rolling.status() != mlr::FitStatus::ok) return 0;
  return rolling.coefficients()[0] + rolling.std_errors()[0] + rolling.t_values()[0] +
         rolling.p_values()[0] + rolling.vcov()(0, 0) + rolling.confint()(0, 0) + rolling.sigma() +
         rolling.r_squared() + rolling.adjusted_r_squared() + rolling.f_test().p_value;
}

double call_groups_and_resampling(const mlr::DataFrame& data, const mlr::LinearModel& model,
                                  std::vector<mlr::DataFrame>& frames) {
  frames[0] = mlr::lm_by("y ~ x", data, "g").to_frame();
  frames[1] = mlr::lm_by("y ~ x", data, {"g", "h"}).to_frame();
  const mlr::Bootstrap replicates = mlr::bootstrap(model, {.scheme = mlr::Resampling::wild});
  frames[2] = replicates.to_frame(0.9);
  frames[3] = mlr::permutation_test(model, {.terms = {"x"}}).to_frame();
  return replicates.valid_replicates().empty()
             ? 0
             : replicates.std_errors()[0] + replicates.confint()(0, 0);
}

void print_refits(std::ostream& out, mlr::Format format, const mlr::RollingFit& rolling,
                  const mlr::GroupFits& groups, const mlr::Bootstrap& bootstrap,
                  const mlr::PermutationTest& test) {
  print_each(out, format, rolling, groups, bootstrap, test);
}

}  // namespace calls
