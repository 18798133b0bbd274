#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <mlr/diagnostics.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

namespace mlr::test {
namespace {

/// `y` has a sharp curve in x. The noise of `skewed` is right-skewed on the log scale too, and
/// grows with x.
const DataFrame& get_advice_data() {
  static const DataFrame data = [] {
    std::mt19937_64 random(1);
    const auto draw_uniform = [&] {
      return (static_cast<double>(random() >> 11U) + 0.5) * 0x1p-53;
    };
    std::map<std::string, std::vector<double>> columns;
    for (int i = 0; i < 300; ++i) {
      const double x = 1 + 4 * draw_uniform();
      const double skewed = std::exp(0.3 * x * (1 + std::pow(draw_uniform(), 4)));
      const std::map<std::string, double> row{{"x", x},
                                              {"my x", x},
                                              {"year", 1920 + 10 * x},
                                              {"z", draw_uniform()},
                                              {"w", 1 + draw_uniform()},
                                              {"y", 10 + std::exp(2 * x) + draw_uniform()},
                                              {"skewed", skewed},
                                              {"my y", skewed},
                                              {"count", std::floor(skewed) - 1},
                                              {"signed", skewed - 3},
                                              {"binary", skewed > 4 ? 1 : 0}};
      for (const auto& [name, value] : row) columns[name].push_back(value);
    }
    DataFrame frame;
    for (const auto& [name, values] : columns) frame.add(name, values);
    return frame;
  }();
  return data;
}

Conditions check_advice_model(const std::string& formula, const LmOptions& options = {}) {
  return check_conditions(lm(formula, get_advice_data(), options));
}

std::string join_advice(const Conditions& conditions) {
  std::string advice;
  for (const Condition& condition : conditions.all()) advice += condition.advice + '\n';
  return advice;
}

void check_omits(const std::string& text, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    CHECK_MESSAGE(text.find(part) == std::string::npos, "'", part, "' is in: ", text);
  }
}

}  // namespace

TEST_CASE("a suggested power fits the formula, parses, and adds a column") {
  const std::map<std::string, std::string> expected_terms{
      {"x", "I(x^2)"},
      {"z + x", "I(x^2)"},
      {"I(year - 1920)", "I((year - 1920)^2)"},
      {"I((year - 1920)/10)", "I(((year - 1920)/10)^2)"},
      {"I(-x)", "I((-x)^2)"},
      {"I(1/x)", "I((1/x)^2)"},
      {"log(x)", "I(log(x)^2)"},
      {"scale(x)", "I(scale(x)^2)"},
      {"`my x`", "I(`my x`^2)"},
      {"I(x^2)", "I(x^4)"},
      {"x + I(x^2)", "I(x^3)"},
      {"I(x^3) + x + I(x^2)", "I(x^4)"},
      {"log(x) + I(log(x)^2)", "I(log(x)^3)"},
      {"I(year - 1920) + I((year - 1920)^2)", "I((year - 1920)^3)"},
      {"x + I(2 * x)", "I(x^2)"}};
  for (const auto& entry : expected_terms) {
    const std::string formula = "y ~ " + entry.first;
    CAPTURE(formula);
    const LinearModel model = lm(formula, get_advice_data());
    check_contains(check_conditions(model).linearity.advice, {"dd " + entry.second});
    const LinearModel extended = lm(formula + " + " + entry.second, get_advice_data());
    CHECK(extended.rank() == model.rank() + 1);
    CHECK(extended.sigma() < 0.9 * model.sigma());
  }
}

TEST_CASE("advice on a curve extends the terms that the formula has") {
  const auto advise = [](const char* formula) {
    return check_advice_model(formula).linearity.advice;
  };
  check_contains(advise("y ~ poly(x, 2)"), {"Raise the degree of poly(x, 2)"});
  check_contains(advise("y ~ z + poly(x, 2, raw = TRUE)"), {"degree of poly(x, 2, raw = TRUE)"});
  check_contains(advise("y ~ ns(x, 2)"), {"Give ns(x, 2) more knots"});
  check_contains(advise("y ~ bs(x, df = 5)"), {"Give bs(x, df = 5) more knots"});
  check_contains(advise("y ~ x - 1"), {"Add an intercept"});
  check_contains(advise("I(x * z) ~ x + z"), {"an interaction"});
  check_omits(advise("y ~ x:z"), {"interaction", "I("});
}

TEST_CASE("a transform of the response is suggested only where it applies") {
  const std::map<std::string, std::string> expected_responses{{"skewed", "log(skewed)"},
                                                              {"`my y`", "log(`my y`)"},
                                                              {"I(skewed/w)", "log(skewed/w)"},
                                                              {"count", "sqrt(count)"}};
  for (const auto& entry : expected_responses) {
    const Conditions conditions = check_advice_model(entry.first + " ~ x");
    check_contains(conditions.normality.advice, {entry.second + " as the response"});
    check_contains(conditions.constant_variance.advice, {entry.second + " as the response"});
    CHECK(lm(entry.second + " ~ x", get_advice_data()).nobs() == 300);
  }
  for (const char* formula :
       {"log(skewed) ~ log(x)", "I(log10(skewed) + 1) ~ x", "sqrt(skewed) ~ x", "I(skewed^0.5) ~ x",
        "signed ~ x", "binary ~ x", "skewed ~ x + offset(z)"}) {
    INFO(std::string(formula));
    const Conditions conditions = check_advice_model(formula);
    REQUIRE(conditions.normality.verdict == Verdict::problem);
    REQUIRE(conditions.constant_variance.verdict == Verdict::problem);
    check_omits(join_advice(conditions), {"the log", "se log(", "sqrt(", "response"});
  }
}

TEST_CASE("advice squares a date, but does not take its logarithm") {
  const DataFrame data = frame_of(
      "y,d;1.1,2020-01-01;3.9,2020-01-02;9.2,2020-01-03;15.8,2020-01-04;25.1,2020-01-05;"
      "36,2020-01-06;49.2,2020-01-07");
  check_contains(check_conditions(lm("y ~ d", data)).linearity.advice, {"I(d^2)", "log(y)"});
  CHECK(lm("y ~ d + I(d^2)", data).rank() == 3);
  const std::string advice = check_conditions(lm("d ~ y", data)).linearity.advice;
  check_contains(advice, {"I(y^2)"});
  check_omits(advice, {"response"});
}

TEST_CASE("advice on variance allows for the weights and errors in use") {
  const auto advise = [](const LmOptions& options) {
    return check_advice_model("log(skewed) ~ x", options).constant_variance.advice;
  };
  check_contains(advise({}), {"Covariance::hc3", "add weights"});
  check_contains(advise({.weights = "w"}), {"revise the weights (w)"});
  check_omits(advise({.weights = "w"}), {"add weights"});
  check_contains(advise({.covariance = Covariance::hc1}), {"allow for this"});
  check_omits(advise({.covariance = Covariance::hc1}), {"hc3"});
}

}  // namespace mlr::test
