#include <string>

#include <mlr/plot.hpp>

#include "support/column_cases.hpp"

namespace mlr::test {
namespace {

/// A model of three rows, whose `t` are these.
template <Scalar T = double>
BasicLinearModel<T> fit_times(const std::string& a, const std::string& b, const std::string& c) {
  return lm("y ~ t", read_rows<T>("y,t;1," + a + ";3," + b + ";2," + c));
}

}  // namespace

TEST_CASE("an axis of times has ticks at round calendar values") {
  const auto model = fit_times("2020-01-10", "2020-03-01", "2020-06-24");
  check_contains(fit_plot(model, "t"), {">2020-03<", ">2020-05<"});
  check_contains(residual_predictor_plot(model, "t"), {">2020-03<", ">2020-05<"});
  check_contains(fit_plot(fit_times("1931-05-01", "1970-01-01", "2020-06-24"), "t"),
                 {">1940<", ">2000<"});
  check_contains(fit_plot(fit_times("2020-01-01", "2020-01-02", "2020-01-03"), "t"),
                 {">2020-01-02<"});
  check_contains(fit_plot(fit_times<float>("2020-01-01 10:00:00", "2020-01-01 10:00:10",
                                           "2020-01-01 10:00:50"),
                          "t"),
                 {">2020-01-01 10:00:30<"});
}

TEST_CASE("an axis of times shows numbers where the calendar has no ticks") {
  DataFrame frame = frame_of("y,t;1,1e9;3,2e9;2,4e9");
  frame.set("t", frame["t"].with_time_unit(TimeUnit::days));
  check_contains(fit_plot(lm("y ~ t", frame), "t"), {"e9<"});
}

}  // namespace mlr::test
