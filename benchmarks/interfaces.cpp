// The sweep through the other interfaces, at a small, a long and a wide shape, beside R.

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include <mlr/diagnostics.hpp>
#include <mlr/json.hpp>
#include <mlr/online.hpp>
#include <mlr/selection.hpp>

#include "harness.hpp"
#include "script_peers.hpp"

namespace bench::interfaces {

/// A call, and the R that gives the same number from the frame `d` and its fit `m`.
struct Case {
  const char* name;
  Job own;
  const char* peer_name;
  std::string peer;
};

inline std::vector<Case> make_cases(const mlr::DataFrame& data, const mlr::LinearModel& m,
                                    const std::string& file) {
  const auto streamed = [&] {
    mlr::StreamingLm stream(m.formula());
    stream.add(data);
    return stream.fit().sigma();
  };
  return {
      {"DesignMatrix", [&] { return mlr::DesignMatrix(m.formula(), data).X()(5, 1); },
       "R model.matrix", "model.matrix(f, d)[6, 2]"},
      {"summary", [&] { return m.summary().residuals->quartiles[1]; }, "R summary",
       "quantile(summary(m)$residuals)[[2]]"},
      {"predict with intervals",
       [&] { return m.predict(data, {.interval = mlr::Interval::prediction}).upper[5]; },
       "R predict", "predict(m, d, interval = 'prediction')[6, 3]"},
      {"anova", [&] { return mlr::anova(m).rows[1].f_value; }, "R anova", "anova(m)[2, 4]"},
      {"type II tests",
       [&] { return mlr::anova(m, {.type = mlr::AnovaType::type2}).rows[1].f_value; }, "car Anova",
       "car::Anova(m)[2, 3]"},
      {"influence", [&] { return mlr::influence(m).cooks_distance[5]; }, "R cooks.distance",
       "cooks.distance(m)[[6]]"},
      {"vif", [&] { return mlr::vif(m)[1].value; }, "car vif", "car::vif(m)[[2]]"},
      {"breusch_pagan", [&] { return mlr::breusch_pagan(m).statistic; }, "lmtest",
       "lmtest::bptest(m)$statistic"},
      {"durbin_watson", [&] { return mlr::durbin_watson(m).statistic; }, "lmtest",
       "lmtest::dwtest(m)$statistic"},
      {"step",
       [&] {
         return mlr::step(m, {.direction = mlr::Direction::backward}).model.sigma() > 0 ? 1.0 : 0.0;
       },
       "leaps",
       "as.numeric(min(summary(leaps::regsubsets(f, d, nvmax = Inf, method = 'backward'))$rss) > "
       "0)"},
      {"StreamingLm", streamed, "R lm.fit on a ready matrix",
       "sqrt(sum(.lm.fit(x, d$y)$residuals^2) / m$df.residual)"},
      {"write_csv", [&] { return mlr::write_csv(data, file), 1.0; }, "fwrite",
       "{ data.table::fwrite(d, '" + file + "'); 1 }"},
      {"read_csv", [&] { return mlr::read_csv(file).numbers("y")[5]; }, "fread",
       "data.table::fread('" + file + "')$y[6]"},
      {"save and load as JSON", [&] { return mlr::fit_from_json(mlr::to_json(m)).sigma(); },
       "R serialize, without the rows", "unserialize(serialize(kept, NULL, ascii = TRUE))$sigma"},
  };
}

inline const Suite suite("interfaces", [] {
  const TemporaryDirectory directory;
  const std::string file = (directory.path() / "data.csv").string();
  for (const auto& [rows, predictors] : {std::pair{200, 3}, {200'000, 13}, {5000, 100}}) {
    const Problem problem(rows, predictors);
    const mlr::DataFrame data = problem.frame();
    const mlr::LinearModel m = mlr::lm("y ~ " + problem.terms(), data);
    const ScriptPeers peers(data);
    const std::string setup =
        "data.table::setDTthreads(0); f <- y ~ " + problem.terms() +
        "; m <- lm(f, d); x <- model.matrix(m)\n"
        "kept <- summary(m)[c('terms', 'coefficients', 'cov.unscaled', 'sigma')]";
    for (const Case& one : make_cases(data, m, file)) {
      const Timing own = time_jobs({one.own}, rows < 1000 ? 20 : 3)[0];
      report_ratio(std::string(one.name) + ", " + problem.shape(), one.peer_name,
                   peers.r(setup, one.peer, rows < 1000 ? 20 : 2), own, 1, 1e-6);
    }
  }
});

}  // namespace bench::interfaces
