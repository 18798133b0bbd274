// The summary and the diagnostics of a large fit, beside R's. Neither side's fit is timed.

#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include <mlr/diagnostics.hpp>

#include "harness.hpp"
#include "script_peers.hpp"

namespace bench::influence {

inline void time_other_diagnostics(const mlr::LinearModel& m) {
  const std::vector<std::pair<const char*, Job>> jobs{
      {"dfbetas", [&] { return mlr::dfbetas(m)(5, 1); }},
      {"outlier_test", [&] { return mlr::outlier_test(m).rows[0].p_value; }},
      {"vif", [&] { return mlr::vif(m)[0].value; }},
      {"condition_number", [&] { return mlr::condition_number(m); }},
      {"anderson_darling", [&] { return mlr::anderson_darling(m).statistic; }},
      {"jarque_bera", [&] { return mlr::jarque_bera(m).statistic; }},
      {"breusch_pagan", [&] { return mlr::breusch_pagan(m).statistic; }},
      {"white_test", [&] { return mlr::white_test(m).statistic; }},
      {"durbin_watson", [&] { return mlr::durbin_watson(m).p_value; }},
      {"breusch_godfrey", [&] { return mlr::breusch_godfrey(m).statistic; }},
      {"reset_test", [&] { return mlr::reset_test(m).statistic; }},
      {"check_conditions", [&] { return mlr::check_conditions(m).normality.size; }}};
  for (const auto& [name, job] : jobs) {
    std::fprintf(stderr, "%s: %s\n", name, format_duration(time_jobs({job}, 3)[0].seconds).c_str());
  }
}

inline const Suite suite("influence", [] {
  const Problem problem(1'000'000, 20);
  const mlr::DataFrame data = problem.frame();
  const mlr::LinearModel m = mlr::lm("y ~ .", data);
  const auto own = time_jobs({[&] {
                                const mlr::Summary summary = m.summary();
                                do_not_optimize(mlr::to_string(summary));
                                return summary.sigma;
                              },
                              [&] { return mlr::influence(m).cooks_distance[5]; }},
                             20);
  const ScriptPeers peers(data);
  const std::string fit = "m <- lm(y ~ ., d)";
  report_ratio("Printed summary, " + problem.shape(), "R summary.lm",
               peers.r(fit, "{ s <- summary(m); capture.output(s); s$sigma }"), own[0], 10);
  report_ratio("Influence, " + problem.shape(), "R lm.influence",
               peers.r(fit,
                       "{ i <- lm.influence(m, do.coef = FALSE); rstandard(m, i); rstudent(m, i); "
                       "dffits(m, i); cooks.distance(m, i)[[6]] }"),
               own[1], 10);
  if (!quick) time_other_diagnostics(m);
});

}  // namespace bench::influence
