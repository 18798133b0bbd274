#include <cstddef>
#include <exception>
#include <functional>
#include <sstream>
#include <string>
#include <vector>

#include <mlr/json.hpp>
#include <mlr/online.hpp>

#include "support/case_data.hpp"
#include "support/checks.hpp"

#if __has_include(<pthread.h>)
#include <pthread.h>

namespace mlr::test {
namespace {

/// Sanitizers multiply the size of every stack frame.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr std::size_t small_stack_bytes = std::size_t{2} << 20;
#else
constexpr std::size_t small_stack_bytes = std::size_t{128} << 10;
#endif

void run_on_small_stack(std::function<void()> action) {
  const auto start = [](void* argument) -> void* {
    CHECK_NOTHROW((*static_cast<std::function<void()>*>(argument))());
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread{};
  REQUIRE(pthread_attr_init(&attributes) == 0);
  REQUIRE(pthread_attr_setstacksize(&attributes, small_stack_bytes) == 0);
  REQUIRE(pthread_create(&thread, &attributes, start, &action) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

std::string repeat_text(const std::string& text, std::size_t count) {
  std::string repeated;
  for (std::size_t i = 0; i < count; ++i) repeated += text;
  return repeated;
}

std::string nest_around_x(const std::string& before, const std::string& after, std::size_t depth) {
  return repeat_text(before, depth) + "x" + repeat_text(after, depth);
}

/// `term` must equal x, whose slope in frame A is 36/35.
void check_term_on_every_route(const std::string& term) {
  const DataFrame frame = frame_a();
  const Formula formula = Formula("y ~ z + " + term).update(". ~ . - z");
  const LinearModel model = lm(formula, frame);
  CHECK(model.coefficients()[1] == Near{36.0 / 35});
  check_contains(printed(model.summary()), {"1.02857"});
  check_near(fit_from_json(to_json(model)).predict(frame_of("x;NA;3")), {na, 331.0 / 105});
  StreamingLm stream(formula);
  stream.add(frame.head(5)).add_row({{"y", 7.0}, {"x", 6.0}});
  CHECK(stream.fit().coefficients()[1] == Near{36.0 / 35});
  CHECK(BoundPredictor(model, {"x"})(3.0) == Near{331.0 / 105});
}

}  // namespace

TEST_CASE("formulas at the limits of depth and nesting run on a thread of 128 kB") {
  constexpr std::size_t length = max_expression_depth - 10;
  constexpr std::size_t depth = max_formula_nesting - 4;
  const std::vector<std::string> terms = {
      "I((x" + repeat_text(" + x", length - 1) + ")/" + std::to_string(length) + ")",
      "x" + repeat_text(":x", length),
      "pmin(x" + repeat_text(", x", max_basis_columns - 1) + ")",
      nest_around_x("abs(", ")", depth),
      nest_around_x("ifelse(FALSE, 0, ", ")", depth),
      nest_around_x("(", ":x * x + x)", depth),
      nest_around_x("pmax(0, ", "^1 * 1 + 0)", depth)};
  for (const std::string& term : terms) {
    INFO(term.substr(0, 40));
    run_on_small_stack([&] { check_term_on_every_route(term); });
  }
}

TEST_CASE("a hypothesis at the limit of nesting runs on a thread of 128 kB") {
  run_on_small_stack([] {
    const std::string hypothesis = nest_around_x("(", ")", max_hypothesis_depth) + " = 0";
    CHECK(linear_hypothesis(lm("y ~ x", frame_a()), hypothesis).p_value == Near{0.01724548, 1e-6});
  });
}

TEST_CASE("an error at the end of a long formula is reported on a thread of 128 kB") {
  run_on_small_stack([] {
    const std::string sum = repeat_text("x + ", max_expression_depth - 10);
    check_throws<FormulaError>([&] { lm("y ~ I(" + sum + "u)", frame_a()); }, {"no column 'u'"});
    check_throws<DataError>([&] { lm("y ~ I(log(x - 3) + " + sum + "x)", frame_a()); }, {"row 1"});
    check_throws<FormulaError>([&] { Formula("y ~ " + nest_around_x("abs(", ")", 200)); },
                               {"at most 100"});
  });
}

}  // namespace mlr::test

#endif
