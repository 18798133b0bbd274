// The four diagnostic panels of a large fit, beside R's plot of an lm on a null device.

#include <cstdio>
#include <string>
#include <string_view>

#include <mlr/plot.hpp>

#include "harness.hpp"
#include "script_peers.hpp"

namespace bench::plots {

/// The first point to be labelled is the row with the largest residual.
double find_first_labelled_row(const std::string& svg) {
  constexpr std::string_view before_label = R"(paint-order="stroke">)";
  return std::stod(svg.substr(svg.find(before_label) + before_label.size(), 20));
}

inline const Suite suite("plots", [] {
  if (quick) return;  // R takes most of a minute.
  const Problem problem(1'000'000, 20);
  const mlr::DataFrame data = problem.frame();
  const mlr::LinearModel model = mlr::lm("y ~ .", data);
  std::string svg;
  const auto own = time_jobs({[&] {
    svg = mlr::diagnostic_plots(model);
    return find_first_labelled_row(svg);
  }});
  std::fprintf(stderr, "%zu kB of SVG in %s\n", svg.size() / 1000,
               format_duration(own[0].seconds).c_str());
  const Timing r = ScriptPeers(data).r("m <- lm(y ~ ., d); pdf(NULL); par(mfrow = c(2, 2))",
                                       "{ plot(m); which.max(abs(residuals(m))) }", 1);
  report_ratio("Diagnostic plots, " + problem.shape(), "R plot.lm", r, own[0], 10);
});

}  // namespace bench::plots
