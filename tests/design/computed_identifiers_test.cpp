#include <cstddef>
#include <string>
#include <vector>

#include <mlr/json.hpp>
#include <mlr/lm.hpp>
#include <mlr/online.hpp>

#include "support/column_cases.hpp"

// Expressions of identifiers. Expected values are group means and row indices.
namespace mlr::test {
namespace {

const std::vector<std::string> adjacent_ids = {"1234567890123456011", "1234567890123456021",
                                               "1234567890123456031"};

}  // namespace

TEST_CASE_TEMPLATE("a computed level or key is never a rounded identifier", T, float, double) {
  const auto frame = read_rows<T>(make_keyed_rows(adjacent_ids));
  for (const std::string key : {"id %/% 10", "id - id %% 10", "abs(id)", "ifelse(x > 0, id, 0)"}) {
    CAPTURE(key);
    const auto check_refused = [](auto action) {
      check_throws<DataError>(action, {"is rounded", "interaction()"});
    };
    check_refused([&] { lm("y ~ factor(" + key + ")", frame); });
    check_refused([&] { lm("y ~ x", frame, {.cluster = key}); });
    check_refused([&] { lm_by("y ~ x", frame, key); });
  }
  CHECK(lm("y ~ x", frame, {.cluster = "as.numeric(id)"}).df_inference() == 2);
  CHECK(lm_by("y ~ x", frame, "as.numeric(id)").groups.columns()[0].text(1) == adjacent_ids[1]);
  CHECK(lm_by("y ~ x", frame, "id %% 1000").groups.rows() == 3);
}

TEST_CASE("a computed key of floats is exact unless its inputs are rounded") {
  const auto frame = read_rows<float>(make_keyed_rows({"987654311", "987654321", "987654331"}));
  CHECK(lm_by("y ~ 1", frame, "id %/% 10").groups.rows() == 3);
  CHECK(lm_by("y ~ 1", frame, "x + 987654321").groups.rows() == 6);
  check_throws<DataError>([&] { lm_by("y ~ 1", frame, "id + 1"); }, {"'id + 1'", "is rounded"});
}

TEST_CASE_TEMPLATE("long integers compare with their own statistics", T, float, double,
                   long double) {
  using Rows = std::vector<std::size_t>;
  const auto select_rows = [](const std::vector<std::string>& ids, const char* subset) {
    return lm("y ~ 1", read_rows<T>(make_keyed_rows(ids)), {.subset = subset}).row_indices();
  };
  CHECK(select_rows(adjacent_ids, "id == max(id)") == Rows{4, 5});
  CHECK(select_rows(adjacent_ids, "id > min(id)") == Rows{2, 3, 4, 5});
  CHECK(select_rows(adjacent_ids, "id %in% range(id)") == Rows{0, 1, 4, 5});
  const std::vector<std::string> amounts = {"123456789", "223456789", "323456789"};
  CHECK(select_rows(amounts, "id == median(id)") == Rows{2, 3});
  CHECK(select_rows(amounts, "id <= max(id) & id >= min(id)").size() == 6);

  const auto frame = read_rows<T>(make_keyed_rows(adjacent_ids));
  const auto fit = fit_from_json<T>(to_json(lm("y ~ I(id == max(id))", frame)));
  check_near(fit.predict(frame.take({2, 4})), {2.75, 5.5}, 1e-6);
}

TEST_CASE("the maximum of long integers is exact across batches") {
  const DataFrame frame = frame_of(make_keyed_rows(adjacent_ids));
  const std::vector<DataFrame> batches = {frame.take({0, 4, 5}), frame.take({1, 2, 3})};
  check_near(fit_in_batches("y ~ I(id == max(id))", batches).coefficients(), {2.75, 2.75});
}

TEST_CASE_TEMPLATE("a level with leading zeros is named by its number", T, float, double) {
  const auto frame = read_rows<T>(make_keyed_rows({"01", "02", "10"}));
  const auto model =
      lm("y ~ factor(id)", frame, {.contrasts = {{"factor(id)", Contrast::treatment("2")}}});
  check_near(model.coefficients(), {3.5, -1.5, 2}, 1e-6);
  CHECK(model.equation({{"factor(id)", "1"}}).intercept == Near{2, 1e-6});
  BasicBoundPredictor<T> predict(model, {"id"});
  CHECK(predict(predict.code("id", "02")) == Near{3.5, 1e-6});
}

}  // namespace mlr::test
