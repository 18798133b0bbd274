// A little of everything, for run.sh to build under flags that would be too costly for all tests.

#include <atomic>
#include <chrono>
#include <iomanip>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

#include <mlr/diagnostics.hpp>
#include <mlr/json.hpp>
#include <mlr/ols.hpp>
#include <mlr/online.hpp>
#include <mlr/plot.hpp>
#include <mlr/selection.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"
#include "support/synthetic_problem.hpp"

namespace mlr::test {
namespace {

/// Reads, fits and prints through every entry header.
std::string whole_session(std::ostringstream out = {}) {
  const DataFrame cars = read_csv(project_file("examples/data/mtcars.csv"));
  const LinearModel m = lm("mpg ~ wt + I(hp * 1000.5) + factor(cyl)", cars);
  out << m.summary();
  out << m.equation();
  out << fit_from_json(to_json(m)).summary();
  out << anova(m);
  out << linear_hypothesis(m, "wt = -2.5");
  out << step("mpg ~ wt + qsec + drat", cars);
  out << lm_csv("mpg ~ cut(wt, 3)", project_file("examples/data/mtcars.csv")).summary();
  return out.str() + diagnostic_plots(m);
}

struct GermanNumbers : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

std::locale german_locale() {
#if defined(MLR_HAS_GERMAN_LOCALE)
  return std::locale("de_DE.UTF-8");  // Having a name, it becomes C's locale too.
#else
  return {std::locale::classic(), new GermanNumbers};
#endif
}

void check_extreme_scales() {
  for (const std::string scale : {"1e-200", "1e200", "1e-300"}) {
    CAPTURE(scale);
    const std::vector<std::string> around{"I(y * ", ") ~ I(x * ", ")"};
    const LinearModel m = lm(detail::join(around, scale), frame_a());
    CHECK(m.coefficients()[1] == Near{36.0 / 35});
    CHECK(m.p_values()[1] == Near{0.01724548, 1e-6});
    CHECK(lm("y ~ I(x * " + scale + ")", frame_a()).p_values()[1] == Near{0.01724548, 1e-6});
  }
}

/// Long enough for several threads.
DataFrame long_planted_frame(const SyntheticProblem& synthetic) {
  DataFrame frame;
  frame.add("y", synthetic.y).add("x", Vector<double>(synthetic.x.col(1)));
  return frame;
}

}  // namespace

TEST_CASE("any build solves hard problems on matrices") {
  for (const SyntheticShape& shape : {SyntheticShape{},
                                      {.rows = 600, .spread = 8, .noise = 2, .shared = 1 << 26},
                                      {.rows = 600, .spread = 64, .noise = 64, .mean = 1e12},
                                      {.rows = 600, .columns = 26, .noise = 1 << 18}}) {
    const SyntheticProblem synthetic(shape);
    for (const InstructionSet set : runnable_instruction_sets()) {
      const auto fit = ols(synthetic.x, synthetic.y, {.instruction_set = set});
      CHECK(fit.coefficients()[1] == Near{synthetic.coefficients[1], 1e-11});
      CHECK(fit.sigma() == Near{synthetic.sigma, 1e-11});
    }
  }
  SyntheticProblem spoilt({});
  spoilt.x(50, 2) = na;
  CHECK(ols(spoilt.x, spoilt.y).status() == FitStatus::not_finite);
  check_extreme_scales();
}

TEST_CASE("any build sees missing and undefined values") {
  const DataFrame gaps = frame_of("y,x,z,u;1,1,2,7;3,2,1,4;2,NA,5,1");
  const LinearModel saturated = lm("y ~ x + z + u", gaps);
  check_near(saturated.coefficients(), {-1, 2, na, na});
  check_near(saturated.p_values(), {na, na, na, na});
  check_contains(printed(saturated.summary()), {"NaN", "1 observation deleted"});
  check_near(lm("y ~ x", frame_a()).predict(frame_of("x,i;1,1;NA,2;3,3")), {1.095238, na, 3.152381},
             1e-6);
  CHECK(is_missing(lm("y ~ x", frame_of("y,x;2,1;2,2;2,3;2,4")).r_squared()));
  check_throws<DataError>([] { lm("y ~ log(x - 2)", frame_a()); }, {"log(x - 2)", "row 1"});
  check_throws<DataError>([] { lm("y ~ I(1/(x - 2))", frame_a()); }, {"row 2"});
  check_near(Vector<double>(rolling_lm("y ~ x", frame_a(), {.window = 3}).coefficients.col(1)),
             {na, na, 0.5, 1, 1, 1});
  const LinearModel lone = lm("y ~ x + g", frame_of("y,x,g;1,1,a;3,2,a;2,3,a;5,4,a;9,5,b"));
  CHECK(is_missing(influence(lone).standardized[4]));
}

TEST_CASE("any build prints R's numbers") {
  check_contains(printed(lm("mpg ~ wt", mtcars()).summary()),
                 {"-4.5432 -2.3647 -0.1252  1.4096  6.8727 \n",
                  "(Intercept)  37.2851     1.8776  19.858  < 2e-16 ***\n",
                  "wt           -5.3445     0.5591  -9.559 1.29e-10 ***\n",
                  "F-statistic: 91.38 on 1 and 30 DF,  p-value: 1.294e-10\n"});
}

#if defined(__SSE2__)
TEST_CASE("flushing tiny numbers to zero changes no result") {
  constexpr unsigned flush_results_and_operands = 0x8040;
  const std::string usual = whole_session();
  const unsigned before = _mm_getcsr();
  _mm_setcsr(before | flush_results_and_operands);
  CHECK(whole_session() == usual);
  check_extreme_scales();
  _mm_setcsr(before);
}
#endif

TEST_CASE("neither the global locale nor a stream's flags change the output") {
  const std::string usual = whole_session();
  const std::locale before = std::locale::global(german_locale());
  CHECK(printed(1234.5) == "1.234,5");
  CHECK(whole_session() == usual);
  std::locale::global(before);

  std::ostringstream out;
  out << std::hex << std::showpos << std::uppercase << std::scientific << std::setprecision(2)
      << std::left << std::setfill('*') << std::setw(2000);
  CHECK(whole_session(std::move(out)) == usual);
}

TEST_CASE("an error on a worker thread reaches the caller, and leaves the arguments usable") {
  const SyntheticProblem synthetic({.rows = 120'000, .columns = 2});
  const DataFrame frame = long_planted_frame(synthetic);
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> failing = true;
  std::size_t calls = 0;
  Formula formula("y ~ same(x)");
  formula.define("same", [&](double x) {
    if (!failing) return x;
    if (std::this_thread::get_id() != caller) throw std::domain_error("a worker's");
    // On a busy machine the caller would otherwise finish before any worker is scheduled.
    if (++calls % 1024 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return x;
  });
  const auto fit_until_a_worker_takes_part = [&] {
    for (int attempt = 0; attempt < 100; ++attempt) lm(formula, frame, {.threads = 4});
  };
  CHECK_THROWS_WITH_AS(fit_until_a_worker_takes_part(), "a worker's", std::domain_error);
  failing = false;
  CHECK(frame.numbers("y") == synthetic.y);
  check_near(lm(formula, frame, {.threads = 4}).coefficients(), synthetic.coefficients);
}

TEST_CASE("threads fit at once, and share a frame and a model") {
  const SyntheticProblem synthetic({.rows = 120'000, .columns = 2});
  const DataFrame frame = long_planted_frame(synthetic);
  const Formula formula("mpg ~ poly(wt, 2) + factor(cyl)");
  const auto use = [&](const LinearModel& model) {
    return printed(model.predict(mtcars(), {.interval = Interval::prediction}).upper[3]) +
           printed(model.summary()) + printed(drop1(model)) + printed(model.vcov()(1, 2)) +
           printed(influence(model).cooks_distance[5]) + printed(lm(formula, mtcars()).summary());
  };
  const LinearModel shared = lm(formula, mtcars());
  std::vector<std::string> texts(6);
  std::vector<double> sigmas(texts.size());
  std::vector<std::thread> threads;
  threads.reserve(texts.size());
  for (std::size_t k = 0; k < texts.size(); ++k) {
    threads.emplace_back([&, k] {
      texts[k] = use(shared);
      sigmas[k] = lm("y ~ x", frame, {.threads = 3}).sigma();
    });
  }
  for (std::thread& thread : threads) thread.join();
  const std::string alone = use(lm(formula, mtcars()));
  for (const std::string& text : texts) CHECK(text == alone);
  for (const double sigma : sigmas) CHECK(sigma == Near{synthetic.sigma});
}

}  // namespace mlr::test
