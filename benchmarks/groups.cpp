// 100,000 groups of 20 rows, with errors and p-values, beside a loop over split() in R.

#include <cstddef>
#include <cstdio>
#include <vector>

#include <mlr/groups/lm_by.hpp>

#include "harness.hpp"
#include "script_peers.hpp"

namespace bench::groups {

inline const Suite suite("groups", [] {
  constexpr mlr::Index count = 100'000;
  constexpr mlr::Index groups_in_r = 5000;
  const Problem problem(20 * count, 3);
  std::vector<double> id(20 * count);
  // As in a panel that is sorted by time, a group's rows lie far apart.
  for (std::size_t row = 0; row < id.size(); ++row) id[row] = static_cast<double>(row % count);
  const mlr::DataFrame data = problem.frame().add("id", id);
  const auto fit = [&](const mlr::LmOptions& options) {
    return [&, options] {
      const mlr::GroupFits fits = mlr::lm_by("y ~ x1 + x2 + x3", data, "id", options);
      return fits.to_frame().numbers("std_error").head(4 * groups_in_r).sum();
    };
  };
  const auto times =
      time_jobs({fit({}), fit({.threads = 1}), fit({.covariance = mlr::Covariance::hc1})}, 2);
  std::fprintf(stderr, "with HC1 errors: %s\n", format_duration(times[2].seconds).c_str());
  Timing r = ScriptPeers(data.filter(data.numbers("id").array() < groups_in_r))
                 .r("",
                    "sum(sapply(split(d, d$id), function(g) "
                    "coef(summary(lm(y ~ x1 + x2 + x3, g)))[, 2]))",
                    1);
  r.seconds *= static_cast<double>(count) / groups_in_r;
  const char* const peer = "R split and lm, timed on 5% of the groups";
  report_ratio("lm_by, 100000 groups of 20 x 3", peer, r, times[0], 50);
  report_ratio("lm_by, 100000 groups of 20 x 3, one thread", peer, r, times[1], 50);
});

}  // namespace bench::groups
