#include <cstddef>
#include <string>
#include <vector>

#include <mlr/json.hpp>
#include <mlr/lm.hpp>
#include <mlr/online.hpp>

#include "support/column_cases.hpp"

// Expected values are those of R's lm, predict and sandwich::vcovCL.
namespace mlr::test {
namespace {

const std::string option_rows =
    "y,x,z,g,h;1,1,2,a,u;3,2,1,b,u;2,3,5,a,v;5,4,3,b,u;4,5,8,c,v;7,6,4,c,v";
const std::vector<double> inverse_square_fit = {0.0664780763791, 1.0367436743674};

}  // namespace

TEST_CASE("weights may be an expression") {
  const DataFrame frame = frame_of(option_rows);
  const LmOptions options{.weights = "1/x^2"};
  const LinearModel model = lm("y ~ x", frame, options);
  check_near(model.coefficients(), inverse_square_fit);
  check_contains(printed(model.summary()), {"weights = 1/x^2)"});
  check_near(fit_csv_rows("y ~ x", option_rows, options).coefficients(), inverse_square_fit);
  check_near(StreamingLm("y ~ x", options).add(frame).fit().coefficients(), inverse_square_fit);
  const Prediction prediction = fit_from_json(to_json(lm_fit("y ~ x", frame, options)))
                                    .predict(frame_of("x;2"), {Interval::prediction});
  CHECK(prediction.upper[0] == Near{4.1992881555});
  CHECK(lm("y ~ x", frame, {.weights = "z/mean(z)"}).sigma() == Near{1.13202832205});
  CHECK(fit_csv_rows("y ~ x", option_rows, {.weights = "z/mean(z)"}).sigma() ==
        Near{1.13202832205});

  Formula formula("y ~ x");
  formula.define("inverse", [](double x) { return 1 / x; });
  const std::string saved = to_json(lm_fit(formula, frame, {.weights = "inverse(x^2)"}));
  check_throws<DataError>([&] { fit_from_json(saved); }, {"your own function 'inverse'"});
}

TEST_CASE("the name of a column comes before an expression") {
  DataFrame frame = frame_of(option_rows);
  const Vector<double> weights = frame.numbers("x").array().square().inverse();
  for (const char* name : {"x - 1", "case weight"}) {
    frame.add(name, weights);
    check_near(lm("y ~ x", frame, {.weights = name}).coefficients(), inverse_square_fit);
  }
}

TEST_CASE("an error names an invalid weight or key") {
  const DataFrame frame = frame_of(option_rows);
  check_throws<DataError>([&] { lm("y ~ x", frame, {.weights = "1/(x - 1)"}); },
                          {"infinite in row 1"});
  check_throws<DataError>([&] { lm("y ~ x", frame, {.weights = "3 - x"}); },
                          {"'3 - x' is -1 in row 4"});
  check_throws<DataError>([&] { lm("y ~ x", frame, {.weights = "1/x^"}); },
                          {"no column '1/x^'", "As an expression"});
  check_throws<FormulaError>([&] { lm("y ~ x", frame, {.weights = "x > 1"}); },
                             {"must be numeric"});
  check_throws<DataError>([&] { lm("y ~ x", frame, {.cluster = "interaction(g, k)"}); },
                          {"no column 'k'"});
  for (const char* key : {"x + z", "g:h", "x * z * y"})
    check_throws<FormulaError>([&] { lm("y ~ x", frame, {.cluster = key}); },
                               {"interaction(a, b)"});
  CHECK(lm_by("y ~ 1", frame, "I(x + z)").groups.rows() == 5);
  StreamingLm stream("y ~ x", {.weights = "3 - x"});
  stream.add_row({{"y", 1}, {"x", 1}});
  check_throws<DataError>([&] { stream.add_row({{"y", 1}, {"x", 4}}); }, {"is -1 in row 2"});
}

TEST_CASE("clusters and groups may be expressions") {
  const DataFrame frame = frame_of(option_rows);
  struct Case {
    const char* key;
    std::vector<double> errors;
    std::size_t group_count;
  };
  for (const Case& test : {Case{"interaction(g, h)", {0.7324427125738, 0.0813312652556}, 4},
                           Case{"z > median(z)", {0.894427191, 0.085183542}, 2},
                           Case{"cut(z, c(0, 3, 9))", {0.894427191, 0.085183542}, 2},
                           Case{"(x + 1) %/% 2", {0.599606825071, 0.114410767345}, 3}}) {
    CAPTURE(test.key);
    const LmOptions options{.cluster = test.key};
    const LinearFit fit = lm_fit("y ~ x", frame, options);
    check_near(fit.std_errors(), test.errors, 1e-8);
    check_near(lm_fit(fit_from_json(to_json(fit)), frame).std_errors(), test.errors, 1e-8);
    check_near(fit_in_batches("y ~ x", {frame.take({0, 1, 2}), frame.take({3, 4, 5})}, options)
                   .std_errors(),
               test.errors, 1e-8);
    CHECK(lm_by("y ~ x", frame, test.key).groups.rows() == test.group_count);
  }
  CHECK(lm("y ~ x", frame_of(option_rows + ";9,9,9,a,NA"), {.cluster = "interaction(g, h)"})
            .dropped_as_missing() == 1);
}

TEST_CASE("an ambiguous key gives the error that a formula gives") {
  const std::string text = make_keyed_rows({"Acme", "acme", "Bolt"});
  const DataFrame frame = frame_of(text);
  const auto check_refused = [](auto action) {
    check_throws<DataError>(action, {"cannot be used as it is", "'Acme'", "'acme'", "factor(id)"});
  };
  check_refused([&] { lm("y ~ x", frame, {.cluster = "id"}); });
  check_refused(
      [&] { lm("y ~ x", frame, {.cluster = "x", .second_cluster = "interaction(id, x)"}); });
  check_refused([&] { lm_by("y ~ x", frame, "id"); });
  check_refused([&] { lm_by("y ~ 1", frame, "x", {.cluster = "id"}); });
  check_refused([&] { fit_csv_rows("y ~ x", text, {.cluster = "id"}); });
  check_near(lm("y ~ x", frame, {.cluster = "factor(id)"}).std_errors(),
             {0.599606825071, 0.114410767345});
  CHECK(lm_by("y ~ x", frame, "factor(id)").groups.rows() == 3);
}

}  // namespace mlr::test
